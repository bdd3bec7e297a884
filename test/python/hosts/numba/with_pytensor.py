"""PyTensor needs an older Numba than the other tests have, so utils/check names this file."""

import json

LIST_OPS = """
import json
graphs = {f.name: [str(n.op) for n in f.maker.fgraph.toposort()] for f in (loss_and_gradient, predict)}
json.dump(graphs, open("ops", "w"))
for f in (loss_and_gradient, predict):
    assert all(op in pytensor.dprint(f, file="str") for op in graphs[f.name])
"""  # noqa: E501


def test_graphs_and_ops_have_their_own_names(here):
    here.copy_programs()
    here.env["PYTENSOR_FLAGS"] = f"base_compiledir={here.path}/compiled,cxx="
    here.write("script.py", (here.path / "pytensor_graphs.py").read_text() + LIST_OPS)
    outputs = set()
    for cache in ("miss", "hit"):
        outputs.add(here.run("script.py").stdout)
        ops = json.loads((here.path / "ops").read_text())
        expected = {}
        for graph, calls in {"loss_and_gradient": 1000, "predict": 200}.items():
            expected[graph] = calls
            expected |= {f"{graph}/{op}": calls * ops[graph].count(op) for op in ops[graph]}
        assert here.tree() == expected
        assert {row["cache"] for row in here.rows("compilations") if row["name"] in ops} == {cache}
        here.check_times_add_up()
    assert outputs == {here.python("script.py").stdout}
