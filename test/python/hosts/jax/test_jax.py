import json
from collections import Counter

import pytest

HEADER = """
import jax, jax.numpy as jnp, jitscope
import numpy as np
"""


def profile(here, source, *options):
    here.write("part.py", source)
    return here.profile(HEADER + (here.path / "part.py").read_text(), *options)


def signatures(here, name):
    return {r["signature"]: r["calls"] for r in here.rows("signatures") if r["name"] == name}


def compilations(here, name):
    return [row for row in here.rows("compilations") if row["name"] == name]


def test_jax_steps(here):
    here.copy_programs()
    result = here.run("--python-functions", "jax_steps.py")
    assert result.stdout == here.python("jax_steps.py").stdout
    assert signatures(here, "encode") == {
        "(float32[8,64], float32[64,64])": 100,
        "(float32[256,64], float32[64,64])": 20,
    }
    assert signatures(here, "decode") == {"(float32[8,64])": 100}
    assert here.tree()["encode/tanh"] == 120
    assert here.functions()["encode"]["file"].endswith("jax_steps.py")
    here.check_times_add_up()

    first, second = compilations(here, "encode")
    assert (first["reason"], second["reason"]) == (None, "x: shape (8, 64) -> (256, 64)")
    assert list(first["phases"]) == ["trace", "lower", "compile"]
    assert 0 < sum(first["passes"].values()) <= first["phases"]["compile"]

    gaps = {(row["from"], row["to"], row["within"]): row for row in here.rows("gaps")}
    gap = gaps["encode", "decode", None]
    assert gap["count"] == 100
    assert gap["p50_ns"] > 500_000
    assert gap["python"]["host_work"] >= 100 * 490_000
    assert gap["dispatch_ns"] > 0 < gap["compile_ns"]
    assert gaps["dot_general", "tanh", "encode"]["floor_ns"] > 0

    trace = json.loads(here.jitscope("export", "--to", "chrome").stdout)["traceEvents"]
    names = Counter(event["name"] for event in trace if event.get("cat") != "python")
    assert names["encode"] == names["dispatch encode"] == names["tanh"] == 120


def test_kernels_have_the_names_of_operations_and_scopes(here):
    profile(
        here,
        """
        @jax.jit
        def inner(x):
            with jax.named_scope("squash;it"):
                return jnp.tanh(x)

        @jax.jit
        def step(x):
            return jax.lax.scan(lambda c, _: (jnp.sin(c @ x), 0), inner(x @ x), length=3)[0]

        for _ in range(4):
            step(np.ones((200, 200), "f4")).block_until_ready()
        """,
    )
    tree = here.tree()
    assert tree["step"] == tree["step/inner/squash;it/tanh"] == tree["step/while"] == 4
    assert tree["step/while/body/dot_general"] == tree["step/while/body/sin"] == 12
    # XLA has inlined it, so nothing says how often it was called.
    assert tree["step/inner"] is None
    assert here.warnings() == []
    here.check_times_add_up()


def test_each_recompilation_has_its_reason(here):
    profile(
        here,
        """
        from functools import partial

        @partial(jax.jit, static_argnames="n")
        def power(x, n):
            return x["a"] ** n

        x = np.ones(3, "f4")
        for value, n in ((x, 2), (x, 3), (x.astype("i4"), 3), (x, 2)):
            power({"a": value}, n)
        for _ in range(2):
            jax.jit(lambda y: y + 1)(x)

        @jax.jit
        def ahead(x):
            return x * 2

        big, small = (ahead.lower(np.ones(n, "f4")).compile() for n in (5, 3))
        small(x), small(x), big(np.ones(5, "f4"))
        jax.eval_shape(ahead, np.ones(9, "f4"))

        @jax.jit
        def broken(x):
            return x if x[0] else -x

        try:
            broken(x)
        except TypeError:
            pass
        """,
    )
    assert [row["reason"] for row in compilations(here, "power")] == [
        None,
        "n: static value 2 -> 3",
        "x['a']: dtype float32 -> int32",
    ]
    assert signatures(here, "power") == {
        "(float32[3], n=2)": 2,
        "(float32[3], n=3)": 1,
        "(int32[3], n=3)": 1,
    }
    assert "function" in compilations(here, "<lambda>")[1]["reason"]
    assert signatures(here, "ahead") == {"(float32[3])": 2, "(float32[5])": 1, "(float32[9])": 0}
    assert [row["part"] for row in compilations(here, "ahead")] == [None, None, "traced only"]
    assert compilations(here, "broken")[0]["error"] == "TracerBoolConversionError"


def test_signatures_from_the_persistent_cache_stay_apart(here):
    here.write(
        "script.py",
        HEADER
        + """
import sys
jax.config.update("jax_compilation_cache_dir", "cache")
jax.config.update("jax_persistent_cache_min_compile_time_secs", 0)

@jax.jit
def double(x):
    return x * 2

@jax.pmap
def triple(x):
    return x * 3

for size in map(int, sys.argv[1:]):
    for _ in range(size):
        double(np.ones(size, "f4"))
triple(np.ones(1)), triple(np.ones(1))
""",
    )
    # Each of these is its process's first program, so they get one number.
    here.python("script.py", "3")
    here.run("script.py", "5")
    assert [row["cache"] for row in compilations(here, "double")] == ["miss"]
    here.run("script.py", "3", "5", "3")
    assert [row["cache"] for row in compilations(here, "double")] == ["hit", "hit"]
    assert signatures(here, "double") == {"(float32[3])": 6, "(float32[5])": 5}
    assert here.calls()["triple"] == 2


def test_jax_and_numba_share_a_profile_with_regions_and_threads(here):
    profile(
        here,
        """
        import threading
        from numba import njit

        @njit
        def total(x):
            return x.sum()

        @jax.jit
        def square(x):
            return x @ x

        def step():
            return total(np.asarray(square(np.ones((100, 100), "f4"))))

        with jitscope.region("train"):
            for _ in range(10):
                step()
        step()
        threading.Thread(target=step).start()
        for thread in threading.enumerate():
            if thread is not threading.current_thread():
                thread.join()
        """,
        "--timeline",
    )
    tree = here.tree()
    assert tree["train/square"] == tree["train/total"] == 10
    assert tree["square"] == tree["total"] == 2
    assert here.rows("summary")[0]["background_jitted_ns"] > 0
    counts = {
        (row["from"], row["to"]): row["count"] for row in here.rows("gaps") if not row["within"]
    }
    assert counts == {("square", "total"): 12, ("total", "square"): 10}

    trace = json.loads(here.jitscope("export", "--to", "chrome").stdout)["traceEvents"]
    [train] = [event for event in trace if event["name"] == "train"]
    compiling = sum(row["self_ns"] for row in here.rows("compilations"))
    assert abs(here.functions()["train"]["total_ns"] + compiling - train["dur"] * 1000) < 1000


def test_pending_work_is_waited_for_and_guesses_are_marked(here):
    profile(
        here,
        """
        @jax.jit
        def heavy(x):
            return jnp.tanh(x @ x)

        x = jnp.ones((700, 700))
        for i in range(20):
            with jitscope.region("odd" if i % 2 else "even"):
                x = heavy(x)
        """,
        "--timeline",
    )
    rows = {"/".join(row["path"]): row for row in here.rows("tree")}
    assert rows["odd/heavy"]["calls"] == rows["even/heavy"]["calls"] == 10
    assert rows["odd/heavy/tanh"]["calls"] == 10
    assert rows["odd/heavy"]["estimated"]
    gap = next(row for row in here.rows("gaps") if row["from"] == "heavy")
    assert gap["estimated"]


def test_the_api_sees_only_its_own_calls(here):
    here.write(
        "script.py",
        HEADER
        + """
@jax.jit
def add(x):
    return x + 1

def calls(profile):
    return [(r["signature"], r["calls"]) for r in profile.rows("tree") if r["path"] == ["add"]]

x = np.ones(3, "f4")
add(x)
with jitscope.profile() as outer:
    add(x)
    with jitscope.profile() as inner:
        add(x), add(x)
    assert calls(outer) == [("(float32[3])", 3)]
    add(x)
add(x)
assert (calls(inner), calls(outer)) == ([("(float32[3])", 2)], [("(float32[3])", 4)])
with jax.profiler.trace("theirs"):
    with jitscope.profile() as blind:
        add(x)
assert "JAX's own profiler" in blind.warnings[0]
""",
    )
    here.python("script.py")


def test_the_programs_own_profiler_works_and_gives_a_warning(here):
    profile(
        here,
        """
        import glob, shutil

        @jax.jit
        def shift(x):
            return x + 1

        shift(1.0)
        with jax.profiler.trace("theirs"):
            shift(1.0).block_until_ready()
        [path] = glob.glob("theirs/**/*.xplane.pb", recursive=True)
        assert b"PjitFunction(shift)" in open(path, "rb").read()
        shutil.rmtree("theirs")
        """,
    )
    assert "the program started JAX's own profiler" in here.warnings()[0]
    shift = here.functions()["shift"]
    assert (shift["calls"], shift["calls_seen"]) == (None, 1)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        # Well above the size at which a pause is due, so that the pause comes first.
        (["--jax-trace-size=24"], "reading XLA's traces took too long"),
        (["--jax-trace-size=8", "--timeline"], "XLA's trace reached 8 MiB"),
    ],
)
def test_the_trace_is_bounded(here, options, cause):
    profile(
        here,
        """
        @jax.jit
        def shift(x):
            return x + 1

        x = jnp.ones(3)
        for _ in range(300_000):
            shift(x)
        """,
        *options,
    )
    assert any(cause in warning for warning in here.warnings())
    shift = here.functions()["shift"]
    assert shift["calls"] is None
    assert 0 < shift["calls_seen"] < 150_000


def test_namesakes_compiled_ahead_of_time_keep_their_own_calls(here):
    profile(
        here,
        """
        x = np.ones((50, 50), "f4")
        first = jax.jit(lambda x: x @ x).lower(x).compile()
        second = jax.jit(lambda x: jnp.sin(x)).lower(x).compile()

        def power(x, n):
            return x**n

        square, cube = (jax.jit(power, static_argnums=1).lower(x, n).compile() for n in (2, 3))
        for function, calls in ((second, 2), (first, 5), (cube, 3), (square, 4)):
            for _ in range(calls):
                function(x)

        @jax.jit
        def loss(w):
            return ((x[:20] @ w) ** 2).sum()

        jax.jit(jax.grad(loss))(x[:, :30])
        """,
    )
    lambdas = sorted(
        (r["line"], r["calls"]) for r in here.rows("functions") if r["name"] == "<lambda>"
    )
    assert [calls for _, calls in lambdas] == [5, 2]
    assert signatures(here, "power") == {"(float32[50,50], n=2)": 4, "(float32[50,50], n=3)": 3}
    assert not [path for path in here.tree() if path.endswith("/transpose")]


def test_pmaps_and_shard_maps_have_their_own_names(here):
    here.env["XLA_FLAGS"] = "--xla_force_host_platform_device_count=2"
    source = """
from functools import partial

@jax.pmap
def double(x):
    return x * 2

@jax.pmap
def square(x):
    return x * x

def scale(x, by): return x * by
def power(x, n): return x**n
def ahead(x): return x - 1
def later(x): return x - 2
def derived(x): return jnp.exp(x)
def sharded(x): return jnp.sin(x)

x = np.ones((2, 10), "f4")
powers = jax.pmap(power, static_broadcasted_argnums=1)
lowered = [jax.pmap(f).lower(x) for f in (ahead, later)]
mesh, rows = jax.sharding.Mesh(jax.devices(), "i"), jax.sharding.PartitionSpec("i")
shard = partial(jax.shard_map, mesh=mesh, in_specs=rows, out_specs=rows)
for function, calls in (
    (double, 3),
    (square, 5),
    (lambda x: square(x[:1]), 1),
    (jax.pmap(lambda x: x + 1), 2),
    (jax.pmap(lambda x: x + 2), 4),
    (jax.pmap(partial(scale, by=3)), 6),
    (lambda x: powers(x, 2), 7),
    (lambda x: powers(x, 3), 8),
    (lowered[1].compile(), 9),
    (lowered[0].compile(), 10),
    (jax.jit(shard(sharded)), 11),
    (shard(jnp.tan), 1),
):
    for _ in range(calls):
        function(x)
y, backward = jax.vjp(jax.pmap(derived), x)
backward(y)
"""
    here.run(here.write("script.py", HEADER + source))
    lines = (HEADER + source).splitlines()
    rows = [row for row in here.rows("functions") if (row["file"] or "").endswith("script.py")]
    # Kernels have lines too.
    rows = [row for row in rows if row["compile_ns"]]
    found = sorted((row["line"], row["name"], row["calls"]) for row in rows)
    assert [(name, calls) for _, name, calls in found] == [
        ("double", 3),
        ("square", 6),
        ("scale", 6),
        ("power", 15),
        ("ahead", 10),
        ("later", 9),
        # Forwards and backwards.
        ("derived", 2),
        ("sharded", 11),
        ("<lambda>", 2),
        ("<lambda>", 4),
    ]
    assert found[2][0] == lines.index("def scale(x, by): return x * by") + 1
    assert signatures(here, "power") == {"(float32[2,10], n=2)": 7, "(float32[2,10], n=3)": 8}

    compiled = here.rows("compilations")
    assert not {"_fun", "<unnamed function>"} & {row["name"] for row in compiled}
    assert [row["name"] for row in compiled].count("double") == 1
    reasons = {row["name"]: row["reason"] for row in compiled if row["reason"]}
    reasons.pop("derived")
    assert reasons == {"square": "x: shape (2, 10) -> (1, 10)", "power": "n: static value 2 -> 3"}
    tree = here.tree()
    # Each device runs the kernel.
    assert (tree["double/shard_map/mul"], tree["tan"]) == (6, 1)
    assert here.warnings() == []


def test_the_programs_listeners_and_our_compilations_leave_each_other_alone(here):
    profile(
        here,
        """
        from jax._src import monitoring

        def compile(name, body=lambda: None):
            def function(x):
                body()
                return x + 1

            function.__name__ = name
            try:
                jax.jit(function)(1.0)
            except LookupError:
                print(name, "failed")

        def hear(event, *values, **details):
            print(event, details)

        def fail(*values, **details):
            raise LookupError

        print(monitoring.get_scalar_listeners(), monitoring.get_event_duration_listeners())
        jax.monitoring.register_event_listener(hear)
        jax.monitoring.register_event_duration_secs_listener(hear)
        compile("before")
        compile("during", jax.monitoring.clear_event_listeners)
        compile("after")
        jax.monitoring.register_scalar_listener(fail)
        compile("never_begun")
        jax.monitoring.unregister_scalar_listener(fail)
        jax.monitoring.register_event_duration_secs_listener(fail)
        compile("cut_short")
        jax.monitoring.clear_event_listeners()
        compile("last")
        """,
    )
    assert [(row["name"], row["depth"], row["part"]) for row in here.rows("compilations")] == [
        ("before", 0, None),
        ("during", 0, None),
        ("after", 0, None),
        ("cut_short", 0, "traced only"),
        ("last", 0, None),
    ]
    assert here.tree()["last"] == 1
    assert here.warnings() == []


def test_a_signal_that_the_program_waits_for_reaches_it(here):
    here.env["OPENBLAS_NUM_THREADS"] = "1"
    here.profile(
        """
        import jax, os, signal, time
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(0.2)
        print(signal.sigwait({signal.SIGTERM}))
        """
    )
