"""Which functions are probed, and what is said of the others."""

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


def test_small_functions_are_counted_only_if_every_call_was_seen(here):
    here.profile(HELPERS)
    functions = here.functions()
    assert here.calls() == {"scale_all": 1, "alone": 2, "scale": None}
    assert functions["scale"]["calls_seen"] == 1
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
