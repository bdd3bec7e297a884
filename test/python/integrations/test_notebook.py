"""%%jitscope, in a real Jupyter kernel."""

import pytest
from jupyter_client.manager import KernelManager


@pytest.fixture
def run_cell(here):
    manager = KernelManager(transport="ipc", ip=str(here.path / "k"))
    manager.start_kernel(cwd=here.path, env={**here.env, "IPYTHONDIR": str(here.path)})
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(timeout=120)

    def run(code, status="ok"):
        shown = []

        def collect(message):
            content = message["content"]
            shown.append(content.get("text") or content.get("data", {}).get("text/plain", ""))
            shown.extend(content.get("traceback", []))

        reply = client.execute_interactive(code, output_hook=collect, timeout=300)
        assert reply["content"]["status"] == status, "".join(shown)
        return "".join(shown)

    yield run
    client.stop_channels()
    manager.shutdown_kernel(now=True)


def test_cell_magic(run_cell):
    run_cell("""
from numba import njit

@njit
def work(n):
    return sum([i % 3 for i in range(n)])

work(5)
""")
    run_cell("%load_ext jitscope")
    shown = run_cell("%%jitscope --as p\nresult = work(9)\nresult * 1001")
    assert "9009" in shown
    assert "Wall time" in shown
    assert run_cell("[(row['name'], row['calls']) for row in p.rows()]") == "[('work', 1)]"

    shown = run_cell("%%jitscope --view tree\nwork(9)\n1 / 0", status="error")
    assert "ZeroDivisionError" in shown
    assert "work(int64)" in shown
    assert "--fast" in run_cell("%%jitscope --fast\npass", status="error")
    shown = run_cell("%%jitscope --view nope\nprint(6 * 7)", status="error")
    assert "no view is called 'nope'" in shown
    assert "42" not in shown


def test_lines_of_a_cell_that_was_profiled_before(run_cell):
    run_cell("%load_ext jitscope")
    run_cell("""
import math
from numba import njit

@njit
def work(n):
    total = 0.0
    for i in range(n):
        total += math.sin(i) * math.tan(i)
    return total
""")
    run_cell("%%jitscope\nwork(9)")
    shown = run_cell("%%jitscope --lines --view lines --as p\nwork(10_000_000)")
    assert "def work(n):" in shown
    assert "warning" not in shown
    assert "math.sin" in run_cell("p.rows('lines')[0]['source']")
    run_cell("%%jitscope --coverage --as p\nwork(9)")
    assert run_cell("[row['count'] for row in p.rows('lines', sort='line')]") == "[1, 10, 9, 1]"
