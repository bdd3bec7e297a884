"""A function with debug=True keeps what a debugger needs, and --lines still times its lines."""

SCRIPT = r"""
    import re, time
    import numpy as np
    from numba import njit, prange

    @njit(inline="always")
    def pasted(x):
        shifted = x + 1
        return np.sin(shifted) * np.exp(-shifted) + np.tan(shifted)  # slow

    @njit(debug=True)
    def serial(values):
        total = 0.0
        for i in range(values.size):
            total += pasted(values[i])
        return total

    @njit(debug=True)
    def resumes(count):
        for step in range(count):
            yield step

    @njit(debug=True, parallel=True)
    def shared(count):
        total = 0
        for i in prange(count):
            total += i
        return total

    values = np.ones(100_000)
    print(serial(values), list(resumes(3)), shared(10))
    end = time.process_time() + 0.3
    while time.process_time() < end:
        serial(values)

    for function in (serial, resumes, shared):
        [code] = function.inspect_llvm().values()
        variables = re.findall(r'Variable\(name: "([a-z]+)[^"]*"(, arg: \d+)?.*?line: (\d+)', code)
        print(sorted(set(variables)), sorted(set(re.findall(r'DIBasicType\(name: "(\w+)"', code))))
"""


def test_variables_are_those_of_a_plain_run(here):
    result = here.profile(SCRIPT, "--lines", "--quiet")
    for name in ("values", "total", "pasted", "step", "count"):
        assert f"('{name}'," in result.stdout
    # LLVM says so on standard error if it finds debug information that it has to discard.
    assert "debug info" not in result.stderr
    assert here.warnings() == []

    rows = here.rows("lines")
    slowest = max(rows, key=lambda row: row["time_ns"])
    assert (slowest["name"], slowest["source"][-6:]) == ("pasted", "# slow")
    assert "serial/pasted" in here.tree()
