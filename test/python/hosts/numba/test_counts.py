"""Counts against an independent answer: cProfile, on the same program with the JIT off."""

import pstats
from pathlib import Path

import pytest
from conftest import ROOT

GALAXY = ROOT / "examples/galaxy"

SMALL_GALAXY = f"""
    import sys
    sys.path.append({str(GALAXY)!r})
    from main import make_disc, simulate, total_energy

    positions, velocities, masses = make_disc(60)
    simulate(positions, velocities, masses, 2)
    print(round(total_energy(positions, velocities, masses), 9))
"""


@pytest.mark.parametrize(
    ("program", "function_count"),
    [("recursion.py", 7), ("exceptions.py", 3), ("idioms.py", 5), ("galaxy.py", 10)],
)
def test_counts_equal_cprofile(here, program, function_count):
    here.copy_programs()
    here.write("galaxy.py", SMALL_GALAXY)
    plain = here.python("-m", "cProfile", "-o", "stats", program, env={"NUMBA_DISABLE_JIT": "1"})
    expected = {
        (Path(file).name, line, name): calls
        for (file, line, name), (_, calls, *_) in pstats.Stats(
            str(here.path / "stats")
        ).stats.items()
    }

    assert here.run("--min-size", "0", program).stdout == plain.stdout
    counted = {
        (Path(row["file"]).name, row["line"], row["name"].rpartition(".")[2]): row["calls"]
        for row in here.rows("functions")
    }
    assert len(counted) == function_count
    assert counted == {function: expected[function] for function in counted}
    here.check_times_add_up()
    assert here.warnings() == []
