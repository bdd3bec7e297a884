"""Importing jitscope, as every run of pytest does, harms no Numba, whatever its version."""

import pytest

PROGRAM = """
    from types import SimpleNamespace
    import jitscope
    import numba
    from numba.core.interpreter import Interpreter

    def opens():
        with open("file"):
            pass

    bytecode = SimpleNamespace(func_id=SimpleNamespace(func=opens))
    assert numba.interpret(Interpreter(), bytecode) is bytecode
"""


@pytest.mark.parametrize(
    ("method", "call"),
    [
        ("interpret(self, bytecode)", "interpret(bytecode)"),
        ("interpret(self, bytecode, flags)", "interpret(bytecode, flags=0)"),
        ("translate(self, bytecode)", "translate(bytecode)"),
    ],
)
def test_a_numba_with_other_internals(here, method, call):
    """This one has none of the modules that a region needs."""
    here.write(
        "numba/__init__.py",
        f"""
        import numba.core.interpreter
        __version__ = "9.0"
        def interpret(interpreter, bytecode):
            return interpreter.{call}
        """,
    )
    here.write("numba/core/interpreter.py", f"class Interpreter:\n  def {method}: return bytecode")
    here.python(here.write("script.py", PROGRAM))
