"""jitscope run notebook.ipynb."""

import json

import pytest


@pytest.fixture(autouse=True)
def keep_ipython_here(here):
    here.env["IPYTHONDIR"] = str(here.path / "ipython")


def code(source, *tags):
    lines = source.splitlines(keepends=True)
    return {"cell_type": "code", "source": lines, "metadata": {"tags": tags}, "outputs": []}


def make_notebook(*cells, language="python"):
    metadata = {"kernelspec": {"name": "any", "language": language}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4}, ensure_ascii=False)


def test_cells_run_as_in_jupyter_and_are_named(here):
    notebook = make_notebook(
        {"cell_type": "markdown", "source": ["# Not code"]},
        code("import sys, helper\nfrom numba import njit\nprint(__name__, sys.argv[1:])"),
        code(""),
        code("print('skipped')", "skip-execution"),
        code("\n\n@njit(cache=True)\ndef work():\n    return 41"),
        code("%%time\nx = 1\nprint(sys._getframe().f_code.co_filename, sys._getframe().f_lineno)"),
        code("1 / 0", "raises-exception"),
        code("import asyncio\nawait asyncio.sleep(0)\n!{sys.executable} helper.py"),
        code("work() + x"),
    )
    here.write("study/model.ipynb", notebook)
    here.write("study/helper.py", "import jitscope\nwith jitscope.region(__name__): pass")
    printed = here.run("study/model.ipynb", "argument").stdout.splitlines()
    assert printed[:2] == ["__main__ ['argument']", "model.ipynb, cell 3 3"]
    assert printed[-1].endswith(" 42")
    assert here.tree() == {"work": 1, "helper": 1, "__main__": 1}
    work = here.functions()["work"]
    assert (work["file"], work["line"]) == ("model.ipynb, cell 2", 3)
    assert (here.path / "study/model.ipynb").read_text() == notebook

    here.jitscope("study/model.ipynb")
    assert [row["cache"] for row in here.rows("compilations")] == ["hit"]


@pytest.mark.parametrize(
    ("source", "status", "said"),
    [
        ("1 / 0", 1, ["ZeroDivisionError", "a.ipynb, cell 2 failed"]),
        ("exit(5)", 5, []),
    ],
)
def test_a_failing_cell_ends_the_run_and_leaves_the_profile(here, source, status, said):
    first = code("import jitscope\nwith jitscope.region('first'): pass")
    here.write("a.ipynb", make_notebook(first, code(source), code("print('later')")))
    result = here.run("a.ipynb", status=status)
    assert result.stdout == ""
    assert all(words in result.stderr for words in said)
    assert here.tree() == {"first": 1}


OLD_CELLS = [{"cell_type": "code", "input": "print('é')"}]


@pytest.mark.parametrize(
    "contents",
    [
        make_notebook(code("if 1:\r\n    print('é')\r\n")).encode("utf-8-sig"),
        json.dumps({"nbformat": 3, "worksheets": [{"cells": OLD_CELLS}]}).encode(),
    ],
    ids=["Windows", "version 3"],
)
def test_other_ways_to_save_a_notebook(here, contents):
    (here.path / "My Notes.IPYNB").write_bytes(contents)
    assert here.run("My Notes.IPYNB").stdout == "é\n"


@pytest.mark.parametrize(
    ("contents", "reason"),
    [
        ("", "a notebook is JSON, and this is not"),
        (make_notebook(code("print(1)"))[:-9], "a notebook is JSON, and this is not"),
        ("[1, 2]", "does not have a notebook's list of cells"),
        (make_notebook(), "it has no cell with code to run"),
        (make_notebook(code("print(1)"), language="R"), "its language is R"),
        (make_notebook(code("print(1)")), "running a notebook needs IPython"),
    ],
    ids=["empty", "cut short", "other JSON", "no code", "R", "no IPython"],
)
def test_a_notebook_that_cannot_run_is_refused(here, contents, reason):
    here.write("a.ipynb", contents)
    here.write("site/IPython.py", "raise ModuleNotFoundError(\"No module named 'IPython'\")")
    here.write("profile.jitscope", "earlier")
    result = here.run("a.ipynb", status=2, env={"PYTHONPATH": "site"})
    assert reason in result.stderr
    assert result.stdout == ""
    assert (here.path / "profile.jitscope").read_text() == "earlier"
