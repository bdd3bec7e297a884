"""jitscope.profile() and its relatives."""

import pytest

import jitscope

PRELUDE = """
    import jitscope
    from numba import njit

    @njit
    def work(n):
        return sum([i % 3 for i in range(n)])

    @njit
    def tiny(x):
        return x + 1

    @njit
    def calls_tiny(x):
        return tiny(x)

    def calls(profile):
        return {row["name"]: row["calls"] for row in profile.rows()}
"""


def check(here, source):
    here.python(here.write("script.py", PRELUDE + source))


def test_profile_save_and_load(here):
    source = """
    with jitscope.profile() as p:
        work(5)
        assert calls(p) == {"work": 1}
        work(5)
    work(5)
    assert calls(p) == {"work": 2}
    assert "work(int64)" in p.report("tree")
    assert p.rows("signatures")[0]["signature"] == "(int64)"
    p.save("saved")
    assert str(jitscope.load("saved")) == p.report()
    """
    check(here, source)
    assert sorted(path.name for path in here.path.iterdir()) == ["saved", "script.py"]


def test_profiles_repeat_and_nest(here):
    source = """
    jitscope.start(include="tiny")
    calls_tiny(1)
    with jitscope.profile(min_size=0) as inner:
        for _ in range(5000):
            calls_tiny(1)
    outer = jitscope.stop()
    assert calls(outer) == {"calls_tiny": 5001, "tiny": 5001}
    assert calls(inner) == {"calls_tiny": 5000, "tiny": 5000}
    assert inner.warnings == ["profiling had already started, so these were ignored: min-size=0"]

    with jitscope.profile() as again:
        calls_tiny(1)
    assert calls(again) == {"calls_tiny": 1, "tiny": 1}
    assert again.rows("compilations") == []
    [warning] = again.warnings
    assert warning.endswith("whose options still apply: calls_tiny, tiny")
    """
    check(here, source)


def test_profile_inside_a_profiled_run(here):
    source = """
    work(5)
    with jitscope.profile() as p:
        work(5)
    work(5.0 > 1)
    assert calls(p) == {"work": 1}
    """
    here.run(here.write("script.py", PRELUDE + source))
    assert here.calls() == {"work": 3}


def test_each_profile_warns_of_its_own_child_processes(here):
    source = """
    if __name__ == "__main__":
        import multiprocessing
        for count in (1, 0, 1):
            with jitscope.profile() as p:
                for _ in range(count):
                    (child := multiprocessing.get_context("spawn").Process()).start()
                    child.join()
            assert len(p.warnings) == count
    """
    check(here, source)


def test_exception_ends_the_profile():
    with pytest.raises(KeyError), jitscope.profile() as p:
        raise KeyError
    assert p.rows("summary") == p.rows("summary")


def test_errors_name_their_cause(tmp_path):
    with pytest.raises(jitscope.Error, match="without start"):
        jitscope.stop()
    with pytest.raises(jitscope.Error, match="min-size needs a number"):
        jitscope.start(min_size=-1)
    with jitscope.profile() as p:
        pass
    with pytest.raises(jitscope.Error, match="no view is called 'trees'"):
        p.report("trees")
    with pytest.raises(FileNotFoundError):
        p.save(tmp_path / "missing" / "profile")
    with pytest.raises(jitscope.Error, match=r"test_api\.py: not a jitscope profile"):
        jitscope.load(__file__)
