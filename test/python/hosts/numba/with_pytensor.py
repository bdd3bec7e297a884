"""PyTensor needs an older Numba than the other tests have, so utils/check names this file."""

import json

import pytest

LIST_OPS = """
import json
graphs = {f.name: [str(n.op) for n in f.maker.fgraph.toposort()] for f in (loss_and_gradient, predict)}
json.dump(graphs, open("ops", "w"))
for f in (loss_and_gradient, predict):
    assert all(op in pytensor.dprint(f, file="str") for op in graphs[f.name])
"""  # noqa: E501


MODEL = """
import numpy as np
import pytensor
import pytensor.tensor as pt

def expand(x, function):
    for power in range(2, 8):
        x = function(x) + 1 / power
    return x

x = pt.dvector("x")
waves = expand(x, pt.sin)
waves.name = "waves"
running = waves.cumsum()
running.name = "running"
squashed = expand(running[-50:], pt.tanh)
squashed.name = "squashed"
model = pytensor.function([x], squashed, mode="NUMBA", name="model")
values = np.linspace(0, 1, 100_000)
for _ in range(100):
    model(values)
"""


@pytest.fixture(autouse=True)
def own_cache(here):
    here.env["PYTENSOR_FLAGS"] = f"base_compiledir={here.path}/compiled,cxx="


def test_ops_are_traced_to_the_model_as_it_is_now(here):
    for blank_lines, cache, options in [(0, "miss", []), (3, "hit", ["--lines"])]:
        here.write("script.py", "\n" * blank_lines + MODEL)
        here.run(*options, "script.py")
        assert {r["cache"] for r in here.rows("compilations") if r["name"] == "model"} == {cache}
        rows = {(r["origins"] or "").partition(" ")[0]: r for r in here.rows("functions")}
        for variable, op, line in [
            ("waves", "Composite{...} #", 8),
            ("running", "Cum", 14),
            ("squashed", "Composite{...} #", 8),
        ]:
            row = rows[variable]
            assert row["name"].startswith(op)
            assert (row["file"], row["line"]) == (f"{here.path}/script.py", line + blank_lines)
            assert row["calls"] == 100
        assert not [row for row in here.rows("findings") if "cache=True" in row["advice"]]

    listing = here.jitscope("report", "--view", "lines").stdout.splitlines()
    slowest = max(here.rows("lines"), key=lambda row: row["time_ns"] or 0)
    assert slowest["time_ns"] > 0.8 * rows["waves"]["self_ns"]
    [call] = [i for i, line in enumerate(listing) if slowest["source"].strip()[:30] in line]
    assert "# waves script.py:11: Composite" in listing[call - 1]


def test_graphs_and_ops_have_their_own_names(here):
    here.copy_programs()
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


def test_equal_graphs_from_different_lines_have_their_own_listings(here):
    source = """
    import numpy as np, pytensor, pytensor.tensor as pt
    x = pt.dvector("x")
    rare = pytensor.function([x], pt.exp(x), mode="NUMBA", name="same")
    busy = pytensor.function([x], pt.exp(x), mode="NUMBA", name="same")
    rare(np.ones(3))
    for _ in range(500):
        busy(np.ones(100_000))
    """
    here.profile(source, "--lines")
    assert sorted(r["calls"] for r in here.rows("functions") if r["name"] == "same") == [1, 500]
    listing = here.jitscope("report", "--view", "lines").stdout
    assert "# script.py:5: Exp" in listing
