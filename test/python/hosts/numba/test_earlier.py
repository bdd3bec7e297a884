"""Functions compiled before profiling starts, as in a notebook."""

PRELUDE = """
    import numpy as np
    import jitscope
    from numba import njit, objmode, prange, typed, vectorize
    from numba.experimental import jitclass
    from numba.extending import overload

    SCALE, TABLE = 2.0, np.ones(3)

    @njit(cache=True)
    def work(n):
        return sum([i % 3 for i in range(n)])

    @njit(cache=True)
    def caller(n):
        return work(n) + work(n + 1)

    def calls(profile):
        return {row["name"]: row["calls"] for row in profile.rows()}
"""


def check(here, source):
    return here.python(here.write("script.py", PRELUDE + source))


def test_seen_then_put_back_with_the_cache_untouched(here):
    source = """
    from pathlib import Path
    def read_cache():
        return {file: file.read_bytes() for file in Path("__pycache__").iterdir()}

    result, originals, cache = caller(9), dict(caller.overloads), read_cache()
    for _ in range(3):
        with jitscope.profile() as p:
            assert caller.signatures == list(originals)
            assert caller(9) == result
        assert (calls(p), p.warnings) == ({"caller": 1, "work": 2}, [])
        assert all(caller.overloads[key] is originals[key] for key in originals)
    assert p.rows("compilations") == []
    assert caller(9) == result
    assert cache.items() <= read_cache().items()
    """
    # The second time, the originals come from the cache.
    check(here, source)
    check(here, source)


def test_every_kind_of_function(here):
    source = """
    @njit("int64(float64)")
    def declared(x):
        return x * 1.25 + work(int(x))

    @njit(parallel=True)
    def spread(n):
        total = 0
        for i in prange(n):
            total += work(i)
        return total

    @njit
    def mixed(table, n):
        if n < 0:
            raise ValueError("negative", n)
        with objmode(one="int64"):
            one = 1
        table[n] = len(str(n)) + extended(n)
        return one

    def extended(n):
        pass

    @overload(extended)
    def _(n):
        return lambda n: work(n)

    @jitclass([])
    class Box:
        def __init__(self):
            pass

        def get(self):
            return 1

    table = typed.Dict([(0, 0)])
    def run():
        return declared(2.0), spread(5), Box().get(), len(table), mixed(table, 0)

    expected = run()
    with jitscope.profile() as p:
        assert run() == expected
    assert p.warnings == []
    names = ["declared", "spread", "mixed", "extended", "Box.__init__", "Box.get"]
    assert calls(p) == dict.fromkeys(names, 1) | {"work": 7}, calls(p)
    assert len(declared.signatures) == 1 and declared(2) == expected[0]
    """
    check(here, source)


def test_changed_globals_change_no_result(here):
    source = """
    scaled = njit(lambda n: work(n) * SCALE)
    @njit
    def looked_up(n):
        return TABLE[n]

    expected = scaled(5), looked_up(1)
    SCALE, TABLE[1] = 3.0, 9.0
    with jitscope.profile() as p:
        assert (scaled(5), looked_up(1)) == expected
    assert [warning.split()[0] for warning in p.warnings] == ["<lambda>(int64)", "looked_up(int64)"]
    assert calls(p)["looked_up"] is None
    """
    check(here, source)


def test_each_profile_has_its_own_options(here):
    source = """
    tiny = njit(lambda x: x + 1)
    @njit
    def outer(x):
        return tiny(x)

    outer(1)
    excluded = {"exclude": ["<lambda>"]}
    for options, count in [(excluded, None), ({"min_size": 0}, 1), (excluded, None), ({}, 1)]:
        with jitscope.profile(**options) as p:
            outer(1)
        assert calls(p) == {"outer": 1, "<lambda>": count}
    """
    check(here, source)


def test_recursion_into_code_of_the_other_kind(here):
    source = """
    @njit
    def down(x):
        if x <= 0:
            return 0
        return 1 + down(int(x) - 1)

    with jitscope.profile():
        assert down(3) == 3
    assert down(3.0) == 3
    """
    check(here, source)


def test_what_cannot_be_reached_is_named(here):
    source = """
    @vectorize(["int64(int64)"], target="parallel")
    def in_parallel(x):
        return x

    @vectorize(["int64(int64)"])
    def each(x):
        return x

    with jitscope.profile() as p:
        pass
    [warning] = p.warnings
    assert warning.endswith("are not seen: each, in_parallel")
    """
    check(here, source)


def test_no_kind_of_constant_changes(here):
    source = """
    from numba import jit
    DATA, TEXT, KIND, MESSAGE = np.array([1, 25637, 3]), b"id #1", ValueError, "old"

    @njit
    def fail():
        raise KIND("bad")

    @njit
    def complain():
        raise ValueError(MESSAGE)

    def make():
        amount = 1
        def read():
            return amount
        def change():
            nonlocal amount
            amount = 2
        return jit(forceobj=True)(read), change

    closure, change = make()
    readers = [njit(lambda i: DATA[i]), njit(lambda i: TEXT[i + 3]), lambda i: closure()]

    def run():
        outcomes = [read(1) for read in readers]
        for function in (fail, complain):
            try:
                function()
            except Exception as error:
                outcomes.append(repr(error))
        return outcomes

    expected = run()
    DATA, TEXT, KIND, MESSAGE = np.array([1, 25893, 3]), b"id #2", KeyError, "new"
    change()
    with jitscope.profile():
        assert run() == expected
    """
    check(here, source)


def test_recompile_during_a_profile_lasts(here):
    source = """
    import gc
    scaled = njit(lambda n: work(n) * SCALE)
    scaled(5), caller(5)
    gc.freeze()
    with jitscope.profile() as p:
        SCALE = 10.0
        scaled.recompile()
        assert scaled(5) == 40
        caller(5)
    assert scaled(5) == 40
    assert calls(p)["caller"] == 1
    """
    check(here, source)


def test_other_threads_never_see_half_a_table(here):
    source = """
    import sys, threading
    same = njit(["float64(float64)", "int64(int64)"])(lambda x: x)
    results, done = set(), threading.Event()

    def call():
        while not done.is_set():
            try:
                results.add(repr(same(2**60 + 1)))
            except TypeError as error:
                results.add(str(error))

    sys.setswitchinterval(1e-6)
    caller_thread = threading.Thread(target=call)
    caller_thread.start()
    for _ in range(25):
        with jitscope.profile():
            pass
    done.set()
    caller_thread.join()
    assert results == {str(2**60 + 1)}
    """
    check(here, source)


def test_old_generators_and_pointers_are_warned_of(here):
    source = """
    from numba import types
    pointers = typed.List.empty_list(types.int64(types.int64).as_type())
    pointers.append(work)
    generator = njit(lambda: (yield 1))()
    with jitscope.profile() as p:
        pass
    assert sorted(warning.split()[0] for warning in p.warnings) == ["functions", "jitted"]
    """
    check(here, source)


def test_a_later_profile_finds_new_functions_without_searching_the_heap(here):
    source = """
    import gc
    from numba import cfunc
    work(3)
    with jitscope.profile():
        pass
    gc.get_objects = None
    between = njit(lambda n: work(n))
    between(3)

    @cfunc("int64(int64)")
    def callback(n):
        return n

    with jitscope.profile() as p:
        between(3)
    assert {row["name"]: row["calls"] for row in p.rows()}["<lambda>"] == 1
    assert "callback" in " ".join(p.warnings)
    """
    check(here, source)
