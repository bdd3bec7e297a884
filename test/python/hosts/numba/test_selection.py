"""Which functions are probed, and what is said of the others."""

import pytest

HELPERS = """
    import numpy as np
    from numba import njit

    @njit
    def scale(x):
        return x * x + 1.0

    @njit
    def alone(x):
        return x + 1

    @njit
    def scale_all(values):
        out = np.empty_like(values)
        for i in range(values.size):
            out[i] = scale(values[i])
        return out

    print(scale_all(np.ones(100)).sum(), scale(2.0), alone(1), alone(2))
"""


def test_small_functions_are_counted_from_python_and_from_jitted_code(here):
    here.profile(HELPERS)
    functions = here.functions()
    assert here.calls() == {"scale_all": 1, "alone": 2, "scale": 101}
    assert functions["scale"]["skipped"] == functions["alone"]["skipped"] == "small"
    assert functions["scale_all"]["skipped"] is None


def test_include_and_exclude(here):
    here.profile(HELPERS, "--include", "sca?e", "--exclude", "*_all", "--exclude=alone")
    assert here.calls() == {"scale": 101, "scale_all": None, "alone": None}
    assert here.functions()["scale_all"]["skipped"] == "excluded"


def test_loop_over_a_skipped_helper_is_optimised_as_without_profiling(here):
    counting = """
    import re
    code = scale_all.inspect_llvm(scale_all.signatures[0])
    vector_multiplies = len(re.findall(r"fmul <\\d+ x double>", code))
    assert vector_multiplies
    print(vector_multiplies, len(re.findall(r"call void @NRT_(in|de)cref", code)))
    """
    here.profile(HELPERS + counting)


def test_calls_that_bypass_the_wrapper_make_the_count_unknown(here):
    here.profile("""
        from numba import njit, types

        @njit(inline="always")
        def pasted(x):
            total = 0
            for i in range(x):
                total += i % 7
            return total

        @njit
        def pointed(x):
            return x + 1

        @njit(types.int64(types.FunctionType(types.int64(types.int64))))
        def caller(function):
            return function(1) + pasted(5)

        print(pasted(3), pointed(1), caller(pointed))
    """)
    assert here.calls() == {"caller": 1, "pasted": None, "pointed": None}
    assert here.functions()["pasted"]["skipped"] == "inlined by Numba"


def test_inlined_overloads_are_unknown_under_every_signature(here):
    here.profile("""
        from numba import njit
        from numba.extending import register_jitable

        @register_jitable(inline="always")
        def helper(n):
            return sum([i % 7 for i in range(n)])

        @njit(inline="always")
        def pasted(n):
            return sum([i % 5 for i in range(n)])

        print(njit(lambda n: helper(n) + pasted(n))(9), pasted(9))
    """)
    for row in here.rows("signatures"):
        assert row["calls"] == (1 if row["name"] == "<lambda>" else None)
    assert set(here.calls()) == {"<lambda>", "helper", "pasted"}


@pytest.mark.parametrize(("terms", "options"), [(40, ""), (55, ""), (200, "forceinline=True")])
def test_long_arithmetic_helper_does_not_change_a_fastmath_sum(here, terms, options):
    polynomial = "; ".join(f"p = p * x + f(1 / {i})" for i in range(2, terms))
    here.profile(f"""
        import numpy as np
        from numba import float32 as f, njit

        @njit(fastmath=True, {options})
        def polynomial(x):
            p = x; {polynomial}
            return p

        @njit(fastmath=True)
        def total(values):
            result = f(0)
            for i in range(values.size):
                result += polynomial(values[i])
            return result

        print(total(np.linspace(0, 1, 1_000_000, dtype=np.float32)))
    """)
    assert here.functions()["polynomial"]["skipped"] == "small"


def test_blocks(here):
    here.profile(HELPERS, "--blocks", "--include=alone")
    blocks = here.rows("blocks")
    assert [row["count"] for row in blocks if row["name"] == "alone"] == [2]
    assert {0, 1} < {row["count"] for row in blocks if row["name"] == "scale_all"}
    assert here.warnings() == ["blocks were counted, which slows loops and distorts the times"]


def test_recursion_into_a_small_signature_makes_its_count_unknown(here):
    here.profile("""
        from numba import njit

        @njit
        def size(x):
            if x >= 0:
                return 1.0
            return size(0)

        print(size(-1), size(-1.0))
    """)
    [literal] = [row for row in here.rows("signatures") if "Literal" in row["signature"]]
    assert (literal["calls"], literal["skipped"]) == (None, "small")
    assert here.calls() == {"size": None}
