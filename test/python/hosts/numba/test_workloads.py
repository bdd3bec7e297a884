"""Programs whose docstrings give the right answer."""

import pytest


def test_nested_delays(here):
    here.copy_programs()
    here.run("nested_delays.py")
    slept = {
        "simulate": 1.1,
        "simulate/wait": 0.7,
        "simulate/find_events": 0.4,
        "simulate/find_events/wait": 0.2,
        "simulate/find_events/recover": 0.1,
        "simulate/find_events/recover/wait": 0.1,
        "simulate/find_events/interpolate": 0.1,
        "simulate/find_events/interpolate/wait": 0.1,
    }
    assert here.tree() == dict.fromkeys(slept, 2)
    for row in here.rows("tree"):
        # A sleep is never short. How much longer it gets depends on the machine.
        assert row["total_ns"] >= slept["/".join(row["path"])] * 1e9
        assert not row["estimated"]
    here.check_times_add_up(jitted_ns=(1.1e9, here.writer_ns))


def test_recompiles(here):
    here.copy_programs()
    here.run("recompiles.py")
    expected = {"(float64[::1])": 3, "(int64[::1])": 2, "(float64[:])": 1}
    expected["(readonly float64[::1])"] = 1
    assert {row["signature"]: row["calls"] for row in here.rows("signatures")} == expected
    assert [row["signature"] for row in here.rows("compilations")] == list(expected)

    assert [row["reason"] for row in here.rows("compilations")] == [
        None,
        "values: dtype float64 -> int64",
        "values: layout C-contiguous -> strided",
        "values: access writable -> read-only",
    ]

    [total] = here.rows("functions")
    assert (total["name"], total["line"], total["calls"]) == ("total", 12, 7)
    assert total["file"] == str(here.path / "recompiles.py")
    assert total["compile_ns"] == here.rows("summary")[0]["compile_ns"]


@pytest.mark.parametrize("plain_first", [False, True])
def test_simulation_on_a_cold_and_a_warm_cache(here, plain_first):
    here.copy_programs()
    outputs = {here.python("simulation/main.py").stdout} if plain_first else set()
    for cache in ("miss", "hit"):
        outputs.add(here.run("simulation/main.py").stdout)
        assert {row["cache"] for row in here.rows("compilations")} == {cache}
        assert here.tree() == {
            "advance": 2,
            "advance/forces": 30,
            "advance/forces/force_on": 15_000,
            "advance/forces/force_on/soften": 7_500_000,
        }
        signatures = {row["name"] + row["signature"]: row for row in here.rows("signatures")}
        assert signatures["forces(float64[::1])"]["calls"] == 20
        assert signatures["forces(float32[::1])"]["calls"] == 10
        soften = here.functions()["soften"]
        assert (soften["skipped"], soften["calls"]) == ("small", 7_500_000)
    outputs.add(here.python("simulation/main.py").stdout)
    assert len(outputs) == 1


def test_other_options_do_not_share_a_cache(here):
    here.copy_programs()
    here.run("simulation/main.py")
    here.run("--min-size", "0", "simulation/main.py")
    assert here.calls()["soften"] == 7_500_000


def test_librosa(here):
    here.env["NUMBA_CACHE_DIR"] = str(here.path / "cache")
    here.profile("""
        import librosa
        import numpy as np

        clicks = librosa.clicks(times=np.arange(0, 6, 0.5), length=6 * 22050)
        tempo, beats = librosa.beat.beat_track(y=clicks)
        assert len(beats) > 5
        print(tempo.tolist(), beats.tolist())
    """)
    tracker = here.functions()["__beat_track_dp"]
    assert tracker["calls"] == 1
    assert tracker["file"].endswith("librosa/beat.py")
    assert here.warnings() == []
    here.check_times_add_up()
