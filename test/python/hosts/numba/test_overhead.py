"""Profiling leaves the code around its probes alone, and says what the probes cost."""

import shlex

SHAPE = """
    import re

    def print_shape(function):
        code = function.inspect_llvm(function.signatures[0])
        body = code[code.index("define") : code.index("\\n}")]
        # A loop's second copy takes over once its calls are tallied.
        body = "".join(b for b in body.split("\\n\\n") if ".tallied" not in b.partition(":")[0])
        print([len(re.findall(p, body)) for p in (r"call .*@NRT_", r"call .*@_ZN", "fmul", "fadd")])
"""


def test_callees_are_inlined_as_without_profiling(here):
    # The distance fits the inliner's limit only once the code generator has reduced it.
    here.profile(
        SHAPE
        + """
    import numpy as np
    from numba import njit

    @njit
    def distance(a, b):
        total = 0.0
        for axis in range(len(a)):
            total += (a[axis] - b[axis]) ** 2
        return total

    @njit
    def nearest(point, centres):
        best = np.inf
        for index in range(len(centres)):
            best = min(best, distance(point, centres[index]))
        return best

    print(nearest(np.ones(8)[::2], np.zeros((3, 4))))
    print_shape(nearest)
    """
    )
    assert here.tree() == {"nearest": 1, "nearest/distance": 3}


def test_helpers_are_small_only_if_their_time_is_bounded(here):
    small = {
        "uniform": "np.random.random()",
        "integer": "np.random.randint(0, n) + random.randrange(n)",
        "normal": "math.exp(np.random.standard_normal()) + random.gauss(0, 1)",
        "generator": "rng.random() + rng.integers(0, n)",
        "power": "1.5 ** n",
        "items": "items[n - 1] + len(items) + grid[0, n - 1] * grid.shape[0]",
        "lookup": "table[1] + table.get(n, 0) + (n in table)",
        "store": "0; table[n] = 1; items.append(n)",
        "nested": "uniform(n, rng, items, table, grid) + 1",
    }
    big = {
        "many_draws": "np.random.random(n)[0]",
        "trials": "np.random.hypergeometric(n, n, n)",
        "search": "n in items",
        "fills_row": "0; grid[0] = np.random.random()",
        "reduces": "grid.sum() * np.random.random()",
        "counts": "sum(range(n)) * np.random.randint(0, n)",
        "sleeps": "usleep(n) + np.random.random()",
        "overloaded": "math.factorial(n) * np.random.random()",
        "calls_big": "search(n, rng, items, table, grid)",
    }
    arguments = "n, rng, items, table, grid"
    helpers = "".join(
        f"@njit\ndef {name}({arguments}):\n result = {body}\n return result\n"
        for name, body in (small | big).items()
    )
    here.write(
        "script.py",
        f"""import ctypes, math, random, numpy as np
from numba import extending, njit, typed
usleep = ctypes.CDLL(None).usleep
usleep.argtypes = [ctypes.c_uint]
@extending.overload(math.factorial)
def implement(n):
    return lambda n: sum([i % 7 for i in range(n)])
{helpers}
table = typed.Dict()
table[1] = 2
for helper in ({", ".join(small | big)}):
    helper(3, np.random.default_rng(), typed.List([1, 2, 3]), table, np.ones((3, 3)))
""",
    )
    here.run("script.py")
    skipped = {name: row["skipped"] for name, row in here.functions().items()}
    assert skipped == dict.fromkeys(small, "small") | dict.fromkeys([*big, "factorial"])


def test_costly_probes_are_named_with_an_option_that_skips_them(here):
    script = """
        from numba import njit

        def make():
            @njit
            def lowest_bit(x):
                while x and not x & 1:
                    x >>= 1
                return x & 2
            return lowest_bit

        helper = make()

        @njit
        def drive(n):
            return sum([helper(1 | i) for i in range(n)])

        print(drive(5_000_000))
    """
    assert "Estimated overhead: " in here.profile(script).stderr
    [summary] = here.rows("summary")
    assert summary["overhead_ns"] == summary["probe_overhead_ns"] + summary["compile_overhead_ns"]
    assert 0 < summary["compile_overhead_ns"] < summary["compile_ns"]
    name = "make.<locals>.lowest_bit"
    assert 0 < here.functions()[name]["overhead_ns"] <= summary["probe_overhead_ns"]

    [finding] = [row for row in here.rows("findings") if row["kind"] == "probe_cost"]
    assert finding["name"] == name
    here.profile(script, *shlex.split(finding["advice"].removeprefix("Skip it with ")))
    assert here.functions()[name]["skipped"] == "excluded"


def test_start_up_imports_no_more_of_numba_than_a_plain_run(here):
    here.profile("""
        import sys, numba
        print(sorted(name for name in sys.modules if name.startswith("numba")))
    """)
