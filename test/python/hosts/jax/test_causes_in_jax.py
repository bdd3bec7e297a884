"""Why a JAX program keeps compiling, what it dispatches, and where its kernels come from."""

import re

import pytest

HEADER = """
    import jax, jax.numpy as jnp

    x = jnp.ones(8)
"""

#: By the kind of finding and the name in it: a program, and its twin.
PAIRS = {
    ("defined_again", "<lambda>"): (
        """
    for _ in range(12):
        jax.jit(lambda x: jnp.tanh(x) + 1)(x)
        """,
        """
    once = jax.jit(lambda x: jnp.tanh(x) + 1)
    for _ in range(12):
        once(x)
        """,
    ),
    ("defined_again", "step"): (
        """
    def run(x):
        def step(total, each):
            return total + jnp.tanh(each), each
        return jax.lax.scan(step, 0.0, x)

    for _ in range(12):
        run(x)
        """,
        """
    def step(total, each):
        return total + jnp.tanh(each), each

    for _ in range(12):
        jax.lax.scan(step, 0.0, x)
        """,
    ),
    ("defined_again", "passed"): (
        """
    apply = jax.jit(lambda function, x: function(x), static_argnums=0)
    for _ in range(12):
        def passed(x):
            return jnp.tanh(x)
        apply(jax.jit(passed), x)
        """,
        """
    apply = jax.jit(lambda function, x: function(x), static_argnums=0)
    def passed(x):
        return jnp.tanh(x)
    for _ in range(12):
        apply(passed, x)
        """,
    ),
    ("outside_jit", "relax"): (
        """
    def relax(x):
        for _ in range(5000):
            x = jnp.tanh(x) * 0.5
        return x

    relax(x).block_until_ready()
        """,
        """
    @jax.jit
    def relax(x):
        return jax.lax.fori_loop(0, 5000, lambda _, x: jnp.tanh(x) * 0.5, x)

    relax(x).block_until_ready()
        """,
    ),
}


def findings(here):
    return [row for row in here.rows("findings") if row["kind"] in ("defined_again", "outside_jit")]


@pytest.mark.parametrize(("kind", "name"), PAIRS)
def test_a_finding_and_its_twin(here, kind, name):
    program, twin = PAIRS[kind, name]
    here.profile(HEADER + program)
    [found] = findings(here)
    assert (found["kind"], found["name"].rpartition(".")[2]) == (kind, name)
    assert "tanh" in " ".join((HEADER + program).splitlines()[found["line"] - 1 :][:2])
    here.profile(HEADER + twin)
    assert not findings(here)


def test_different_loops_are_not_one_that_is_defined_again(here):
    loops = "".join(
        f"\n    jax.lax.scan(lambda total, each: (total + each * {n}, each), 0.0, x)"
        for n in range(6)
    )
    here.profile(HEADER + loops)
    assert not findings(here)
    assert "many_signatures" not in {row["kind"] for row in here.rows("findings")}


def test_transformations_of_a_function_are_not_copies_of_it(here):
    source = """
    def loss(x, y):
        return (jnp.tanh(x) * y).sum()

    for function in (loss, jax.vmap(loss), jax.grad(loss), jax.grad(loss, argnums=1)):
        jax.jit(function)(x, x)
    for _ in range(2):
        jax.jit(jax.value_and_grad(loss))(x, x)
    """
    here.profile(HEADER + source)
    causes = [
        r["cause"] for r in here.rows("compilations") if r["name"] == "loss" and not r["part"]
    ]
    assert causes == ["first call"] * 5 + ["the function was defined again"]


def test_the_summary_has_the_cost_of_dispatch(here):
    summary = here.profile(HEADER + PAIRS["outside_jit", "relax"][0]).stderr
    assert "Dispatching jitted calls took" in summary
    [row] = here.rows("summary")
    assert row["dispatch_ns"] == sum(each["dispatch_ns"] or 0 for each in here.rows("functions"))


def test_kernels_have_their_shapes_and_lines(here):
    source = """
    @jax.jit
    def layer(x, weights):
        product = x @ weights
        return jnp.sort(product)

    for rows in (8, 16):
        arguments = jnp.ones((rows, 64)), jnp.ones((64, 32))
        layer(*arguments).block_until_ready()
    open("hlo", "w").write(layer.lower(*arguments).compile().as_text())
    """
    here.profile(HEADER + source)
    kernels = [row for row in here.rows("tree") if row["path"][0] == "layer" and row["shapes"]]
    assert {(row["name"], row["line"], row["shapes"]) for row in kernels} >= {
        kernel
        for n in (8, 16)
        for kernel in [
            ("dot_general", 8, f"(float32[{n},64], float32[64,32]) -> float32[{n},32]"),
            ("sort", 9, f"(float32[{n},32]) -> float32[{n},32]"),
        ]
    }
    assert {row["file"].rpartition("/")[2] for row in kernels if row["file"]} == {"script.py"}
    # The signature is the instruction's name, by which XLA's own text has it.
    instructions = re.findall(r"%(\S+) = ", (here.path / "hlo").read_text())
    assert all((row["signature"] or row["name"]) in instructions for row in kernels)
