"""Probed code must never reach a plain run, nor plain code a profiled one."""

import random
from concurrent.futures import ThreadPoolExecutor

import pytest

KERNELS = """
    import numpy as np
    from numba import cfunc, guvectorize, njit, vectorize

    @njit(cache=True)
    def callee(n):
        total = 0
        for i in range(n):
            total += i % 7
        return total

    @njit(cache=True)
    def caller(n):
        return callee(n) + callee(n + 1)
"""


def plain_cache(here):
    files = here.path.glob("__pycache__/*.nb[ic]")
    return {file.name: file.read_bytes() for file in files if ".jitscope-" not in file.name}


def test_every_kind_of_cache_is_kept_apart(here):
    source = """
    @vectorize(["int64(int64)"], cache=True)
    def each(n):
        return callee(n)

    @guvectorize(["int64[:], int64[:]"], "(n)->()", cache=True)
    def first(row, out):
        out[0] = callee(row[0])

    @cfunc("int64(int64)", cache=True)
    def callback(n):
        return callee(n)

    print(caller(9), each(np.arange(3)), first(np.ones((4, 2), int)), callback.ctypes(5))
    """
    here.write("script.py", KERNELS + source)
    output = here.run("script.py").stdout
    assert plain_cache(here) == {}
    cold = here.tree()
    assert cold["each/callee"] == 3
    assert cold["first/callee"] == 4
    assert cold["callback/callee"] == 1

    assert here.python("script.py").stdout == output
    before = plain_cache(here)
    assert before
    assert not any(b"jitscope" in contents for contents in before.values())

    assert here.run("script.py").stdout == output
    assert here.tree() == cold
    assert "miss" not in {row["cache"] for row in here.rows("compilations")}
    assert plain_cache(here) == before


def test_caller_compiled_after_profiling_is_not_cached_with_its_probed_callee(here):
    here.write("kernels.py", KERNELS)
    script = """if True:
        import jitscope
        from kernels import *
        with jitscope.profile():
            callee(3)
        print(caller(9))
    """
    output = here.python("-c", script).stdout
    assert plain_cache(here) == {}
    assert here.python("-c", "from kernels import *; print(caller(9))").stdout == output


def test_function_compiled_after_profiling_uses_the_plain_cache_again(here):
    here.write("kernels.py", KERNELS)
    here.python("-c", "import jitscope as j; j.start(); from kernels import *; j.stop(); caller(9)")
    check = "from kernels import *; caller(9); print(sum(caller.stats.cache_hits.values()))"
    assert here.python("-c", check).stdout == "1\n"


def test_profiled_caller_is_not_cached_with_its_unprobed_callee(here):
    script = """if True:
        import jitscope
        from kernels import *
        import kernels
        callee(3)
        kernels.MODULUS = 5
        with jitscope.profile() as p:
            caller(9)
        p.save("profile.jitscope")
    """
    here.write("kernels.py", KERNELS.replace("% 7", "% MODULUS") + "    MODULUS = 7")
    here.python("-c", script)
    assert here.rows("compilations")[0]["cache"] == "uncacheable"

    here.run(here.write("script.py", "from kernels import *; caller(9)"))
    assert here.tree() == {"caller": 1, "caller/callee": 2}


def test_plain_and_probed_code_never_share_a_symbol(here):
    here.write("kernels.py", KERNELS)
    script = "from kernels import *; callee(1); print(*[c.fndesc.mangled_name for c in callee.overloads.values()])"  # noqa: E501
    here.write("script.py", script)
    symbols = [
        here.python("script.py").stdout,
        here.run("script.py").stdout,
        here.run("--min-size=0", "script.py").stdout,
    ]
    assert len(set(symbols)) == 3
    assert here.rows("signatures")[0]["symbol"] == symbols[2].strip()


def test_probed_code_from_a_foreign_cache_still_runs(here):
    here.write("kernels.py", KERNELS)
    saving = """
        from kernels import caller
        from numba.core.serialize import dumps
        print(caller(9))
        [result] = caller.overloads.values()
        open("code", "wb").write(dumps(result._reduce()))
    """
    loading = """
        import pickle
        from numba.core.compiler import CompileResult
        from numba.core.registry import cpu_target
        cpu_target.target_context.refresh()
        saved = pickle.load(open("code", "rb"))
        print(CompileResult._rebuild(cpu_target.target_context, *saved).entry_point(9))
    """
    output = here.run(here.write("save.py", saving)).stdout
    assert here.python(here.write("load.py", loading)).stdout == output


def test_ahead_of_time_module_has_no_probes(here):
    here.write("kernels.py", KERNELS)
    building = """
        from kernels import callee
        from numba.pycc import CC
        module = CC("compiled")
        module.export("run", "i8(i8)")(lambda n: callee(n))
        module.compile()
    """
    here.run(here.write("build.py", building))
    assert here.python("-c", "import compiled; print(compiled.run(9))").stdout == "22\n"


@pytest.mark.parametrize("change", ["edit", "move"])
def test_cached_code_goes_stale(here, change):
    here.write("old/script.py", KERNELS + "    callee(3)")
    here.run("old/script.py")
    if change == "edit":
        script = here.write("old/script.py", KERNELS.replace("% 7", "% 11") + "    callee(3)")
    else:
        script = (here.path / "old").rename(here.path / "new") / "script.py"
    here.run(script)
    [compilation] = here.rows("compilations")
    assert compilation["cache"] == "miss"
    assert here.functions()["callee"]["file"] == str(here.path / script)


STEPS = """
    import sys, jitscope
    from kernels import callee, caller
    from numpy import int32 as I

    for step in sys.argv[1:]:
        if step == "start":
            jitscope.start()
        elif step == "stop":
            jitscope.stop().save("profile.jitscope")
        else:
            print(eval(step))
"""


def test_any_sequence_of_runs_on_one_cache(here):
    here.write("kernels.py", KERNELS)
    here.write("steps.py", STEPS)
    results = {"callee(9)": "22", "caller(9)": "46", "callee(I(2))": "1", "caller(I(2))": "4"}
    chance = random.Random(4)
    for _ in range(14):
        before, during, after = (
            chance.sample(sorted(results), chance.randint(low, 2)) for low in (0, 1, 0)
        )
        mode = chance.choice(["plain", "run", "api", "api"])
        if mode == "api":
            output = here.python("steps.py", *before, "start", *during, "stop", *after).stdout
        else:
            before = after = []
            output = (here.run if mode == "run" else here.python)("steps.py", *during).stdout
        assert output.split() == [results[step] for step in before + during + after]
        if mode != "plain":
            callers = sum(step.startswith("caller") for step in during)
            seen = {name: count for name, count in here.calls().items() if count}
            assert seen == {"callee": len(during) + callers} | (
                {"caller": callers} if callers else {}
            )
            assert here.warnings() == []


def test_processes_writing_at_once(here):
    here.write("kernels.py", KERNELS)
    here.write("steps.py", STEPS)
    steps = ["caller(9)", "caller(I(2))"]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda step: here.run("steps.py", step), steps))
    # What losing that race leaves behind: each entry of the index leads to the other's code.
    here.run("steps.py", *steps)
    first, second, *_ = sorted(here.path.glob("__pycache__/kernels.caller*.nbc")) * 2
    contents = first.read_bytes()
    first.write_bytes(second.read_bytes())
    second.write_bytes(contents)
    assert here.run("steps.py", *steps).stdout.split() == ["46", "4"]
    assert here.calls() == {"caller": 2, "callee": 4}


def test_our_cache_never_fails_a_run_that_works_without_it(here):
    here.write(
        "script.py",
        """
        import resource, signal, sys
        from numba import njit

        @njit(cache=True)
        def count(n):
            return sum(range(n))

        if sys.argv[1:]:
            signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
            resource.setrlimit(resource.RLIMIT_FSIZE, (100, resource.RLIM_INFINITY))
        print(count(10))
        resource.setrlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        """,
    )

    def run(*arguments):
        assert here.run("script.py", *arguments).stdout == "45\n"
        [row] = here.rows("compilations")
        return row["cache"], row["reason"]

    here.python("script.py")
    assert run("no room") == ("miss", "jitscope's cache could not be written: File too large")
    assert run() == ("miss", None)
    [index] = here.path.glob("__pycache__/*.jitscope-*.nbi")
    index.write_bytes(b"")
    assert run() == ("miss", "jitscope's cache could not be read: EOFError")
    assert run() == ("hit", None)
