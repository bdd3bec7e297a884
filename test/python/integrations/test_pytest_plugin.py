"""The pytest plugin, which every run of pytest loads once jitscope is installed."""

import re

import pytest
from conftest import ROOT

BUILD = ROOT / "build"

TESTS = """
import numpy as np
import pytest
from numba import njit, vectorize

@njit
def tiny(x):
    return x + 1

@njit
def total(values):
    result = 0
    for value in values:
        result += tiny(value)
    return result

def test_unmarked():
    total(np.ones(3))

def test_nothing_jitted():
    pass

@pytest.mark.jitscope(compilations=2, signatures=1, calls={"tiny": 5})
def test_within():
    total(np.ones(5))

@pytest.mark.jitscope(calls={"tiny": 5})
def test_too_many_calls():
    print("six calls")
    total(np.ones(6))

@pytest.mark.jitscope(signatures={"total": 1}, compilations={"total": 0})
def test_recompiles():
    total(np.ones(2)), total(np.ones(2, "i4"))

@pytest.mark.jitscope(calls={"tyni": 5})
def test_misspelt():
    total(np.ones(1))

@pytest.fixture
def warm():
    return vectorize(["f8(f8)"])(lambda x: x + 1)

@pytest.mark.jitscope(calls={"*lambda*": 0})
def test_unseen(warm):
    warm(np.ones(3))

@pytest.mark.jitscope(time=3)
def test_unknown():
    pass

@pytest.mark.jitscope(compilations=0)
def test_own_failure():
    raise KeyError("its own")
"""


def run_pytest(here, *options, version="newest", status=0):
    """Any warning is an error, except that old pytest uses what newer Pythons deprecate."""
    if version == "newest":
        return here.python("-m", "pytest", "-Werror", *options, status=status).stdout
    site = BUILD / f"pytest-{version}"
    assert site.is_dir(), f"utils/check installs {site}"
    # The installed xdist needs a newer pytest.
    options = ("-p", "no:xdist", "-p", "no:xdist.looponfail", *options)
    shown = here.python("-m", "pytest", *options, env={"PYTHONPATH": str(site)}, status=status)
    assert f"pytest-{version}." in shown.stdout
    return shown.stdout


@pytest.mark.parametrize(
    ("version", "options"),
    [("newest", ""), ("newest", "--jitscope -n1"), ("6.2", "--jitscope"), ("7.2", "--jitscope")],
)
def test_budgets_hold_with_or_without_the_flag(here, version, options):
    here.write("test_it.py", TESTS)
    shown = run_pytest(here, "--strict-markers", *options.split(), version=version, status=1)
    assert "6 failed, 3 passed in" in shown
    for message in (
        "calls of tiny: 6, over the budget of 5",
        "signatures of total: 2, over the budget of 1",
        "total(int32[::1])  values: dtype float64 -> int32",
        "'tyni', and no such function ran",
        "not time",
        "cannot be counted",
        "KeyError: 'its own'",
    ):
        assert message in shown
    # Capturing is another plugin's wrapper, which old pluggy would not finish if ours raised.
    assert re.search("Captured stdout call -+\nsix calls", shown)
    summaries = shown.partition("= jitscope =")[2].partition("short test summary")[0]
    assert ("test_it.py::test_unmarked" in summaries) == bool(options)
    assert summaries.count("Wall time") == (5 if options else 0)


@pytest.mark.parametrize("version", ["newest", "6.2", "7.2"])
def test_a_project_keeps_its_own_option_of_that_name(here, version):
    here.write("conftest.py", "def pytest_addoption(parser): parser.addoption('--jitscope')")
    here.write(
        "test_it.py", "def test_it(pytestconfig): assert pytestconfig.option.jitscope == 'mine'"
    )
    shown = run_pytest(here, "--jitscope=mine", version=version)
    assert "1 passed in" in shown
    assert "= jitscope =" not in shown


def test_the_option_when_a_conftest_loads_the_plugin(here):
    here.env["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    here.write("conftest.py", "pytest_plugins = ['jitscope._integrations.pytest.plugin']")
    here.write("test_it.py", "def test_it(): pass")
    assert "No test compiled or ran jitted code." in run_pytest(here, "--jitscope")


# Each test's name says whether it should pass quietly. Its docstring is what it should say if not.
BLIND_SPOTS = """
import multiprocessing
import pytest
from numba import cfunc, njit
from numba.extending import register_jitable

budget = pytest.mark.jitscope

@njit
def helper(x):
    return x + 1

@njit
def idle(x):
    return x

@register_jitable
def idle_overload(x):
    return x

@njit
def work(x):
    return 2 * x

@njit(inline="always")
def pasted(x):
    return x

def not_jitted():
    pass

def call_work():
    return work(1)

@cfunc("i8(i8)")
def zebra(x):
    return helper(x)

# The profile's own warning names only the first twenty, so it leaves out zebra.
OTHERS = []
for number in range(21):
    def other():
        pass
    other.__qualname__ = f"other_{number}"
    OTHERS.append(cfunc("void()")(other))

@budget(calls={"zebra": 0})
def test_unseen_among_many():
    "calls of zebra cannot be counted"
    zebra.ctypes(1)

@budget(signatures={"zeb*": 0})
def test_unseen_signatures():
    "signatures of zeb* cannot be counted"

@budget(calls={"*": 0})
def test_unseen_among_all():
    "compiled before the test were not counted: other_0, other_1,"

@budget(calls={"helper": 0})
def test_called_by_the_unseen():
    "calls of helper leave out any calls from ufuncs and cfuncs"
    zebra.ctypes(1)

@budget(calls={"idle": 0, "idle_overload": 0}, compilations={"idle": 0}, signatures=1)
def test_quiet_as_it_does_not_run():
    pass

@budget(calls={"idel": 0})
def test_misspelt_zero():
    "'idel', and no jitted function has such a name"

@budget(compilations={"wrok": 1})
def test_misspelt_compilations():
    "'wrok', and no jitted function has such a name"
    work(1)

@budget(compilations={"work": 0}, calls={"work": 1})
def test_quiet_as_it_is_within():
    work(1)

@budget(calls={"not_jitted": 0})
def test_not_jitted():
    "'not_jitted', and no jitted function has such a name"
    not_jitted()

@budget(signatures={"pasted": 1})
def test_inlined():
    "signatures of pasted may be too few: inlined by Numba"
    njit(lambda: pasted(1) + pasted(1.5))()

@budget(calls={"work": 0})
def test_child():
    "checked against a profile that may be incomplete"
    child = multiprocessing.get_context("fork").Process(target=call_work)
    child.start()
    child.join()

@pytest.fixture
def pool():
    with multiprocessing.get_context("fork").Pool(1) as pool:
        yield pool

@budget(calls={"work": 0})
def test_older_pool(pool):
    "the program has other processes"
    pool.apply(call_work)

@pytest.fixture
def generator():
    return njit(lambda: (yield work(1)))()

@budget(calls={"idle": 0})
def test_partial_profile(generator):
    "may be incomplete: jitted generators made before"
    next(generator)
"""


def test_a_budget_that_cannot_see_everything_says_so(here):
    here.write("test_it.py", BLIND_SPOTS)
    # Python 3.12 warns of a fork while there are threads, such as those of the BLAS.
    shown = run_pytest(here, "-Wignore::DeprecationWarning", "--tb=short", status=1)
    _, *parts = re.split(
        r"^_+ (test_\w+) _+$", shown.partition("short test summary")[0], flags=re.M
    )
    said = dict(zip(parts[::2], parts[1::2], strict=True))
    expected = dict(re.findall(r'def (test_\w+)\(.*\):\n    "(.*)"', BLIND_SPOTS))
    assert said.keys() == expected.keys()
    for test, message in expected.items():
        assert message in said[test]
        # Only what is certain fails when warnings are not errors.
        assert ("PytestWarning" in said[test]) == ("cannot be counted" not in message)
    assert "11 failed, 2 passed in" in shown


def test_a_budget_of_zero_for_a_function_of_jax(here):
    here.write(
        "test_it.py",
        """
        import jax, pytest

        @jax.jit
        def step(x):
            return x + 1

        @pytest.mark.jitscope(compilations={"step": 0, "stpe": 0})
        def test_it():
            pass
        """,
    )
    shown = here.python("-m", "pytest").stdout
    assert "1 passed, 1 warning in" in shown
    assert "'stpe', and no jitted function has such a name" in shown
