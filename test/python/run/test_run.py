"""jitscope run must look, to the program, like plain Python."""

import shutil
import signal
import sys
from pathlib import Path

import pytest

INTROSPECT = """
    import os, sys
    import __main__
    print(sys.argv, sys.orig_argv[1:], sys.path, sys.flags, sys.stdin.read())
    print(__name__, __file__, __spec__ and __spec__.name, __package__, __main__.__dict__.keys())
    print(sorted(os.environ.items()), "numba" in sys.modules, sys._getframe().f_back is None)
"""

ONE_CALL = """
    from numba import njit

    @njit
    def work():
        return 1

    work()
"""


@pytest.mark.parametrize(
    "program",
    [
        ["tools/show.py"],
        ["tools/show.py", "-o", "x", "--quiet", "--", "two words", ""],
        ["-m", "tools.show", "--help"],
        ["-mtools.show"],
        ["tools"],
        ["spaced näme.py"],
    ],
)
def test_program_sees_what_it_would_under_python(here, program):
    for name in ("tools/show.py", "tools/__main__.py", "spaced näme.py"):
        here.write(name, INTROSPECT)
    expected = here.python(*program, input="typed").stdout
    assert here.run("-o", "out", *program, input="typed").stdout == expected
    assert here.python("-m", "jitscope", *program, input="typed").stdout == expected


@pytest.mark.parametrize("search_path", ["", "lib", "lib:"])
def test_search_path_and_sitecustomize_are_kept(here, search_path):
    here.write("lib/sitecustomize.py", "print('customised')")
    here.write("show.py", INTROSPECT)
    here.env["PYTHONPATH"] = search_path
    assert here.run("show.py").stdout == here.python("show.py").stdout


def test_interpreter_options_are_kept(here):
    here.write("show.py", INTROSPECT)
    expected = here.python("-X", "dev", "-O", "show.py").stdout
    assert here.python("-X", "dev", "-Om", "jitscope", "show.py").stdout == expected
    assert "-I" in here.python("-I", "-m", "jitscope", "show.py", status=2).stderr


def test_numba_can_still_be_configured_before_its_import(here):
    here.profile("""
        import os
        os.environ["NUMBA_BOUNDSCHECK"] = "1"
        import numba, sys
        print(numba.config.BOUNDSCHECK, vars(numba.__loader__))
    """)


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        ("raise SystemExit(7)", 7),
        ("raise ValueError('oops')", 1),
        ("raise KeyboardInterrupt", -signal.SIGINT),
        ("import os; os.chdir('/')", 0),
    ],
)
def test_any_ending_leaves_the_profile(here, ending, status):
    here.write("script.py", ONE_CALL + "    " + ending)
    expected = here.python("script.py", status=status)
    assert here.run("--quiet", "script.py", status=status).stderr == expected.stderr
    assert here.calls() == {"work": 1}


def test_exit_handlers_and_late_threads_are_included(here):
    ending = """
    import atexit, threading
    atexit.register(work)
    threading.Timer(0.1, work).start()
    """
    here.run(here.write("script.py", ONE_CALL + ending))
    assert here.calls() == {"work": 3}


def test_summary_goes_to_standard_error(here):
    result = here.run(here.write("script.py", ONE_CALL))
    assert result.stdout == ""
    assert result.stderr.startswith(here.jitscope("report", "profile.jitscope").stdout)
    assert "work" in result.stderr


def test_summary_never_goes_into_a_file_of_the_program(here):
    source = "import os; os.close(2); assert os.open('data', os.O_CREAT | os.O_WRONLY) == 2"
    here.run(here.write("script.py", source))
    assert (here.path / "data").read_text() == ""


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to run"),
        (["missing.py"], "cannot run missing.py: No such file"),
        (["--min-size", "-1", "script.py"], "needs a whole number"),
        (["--fast", "script.py"], "--fast"),
        (["--include", "[a", "script.py"], "invalid glob"),
        (["--exclude", "a;b", "script.py"], "repeat the option"),
        (["-o", "no/such/folder", "script.py"], "cannot write the profile to no/such/folder"),
        (["-o", ".", "script.py"], "Is a directory"),
        (["-o", "script.py", "script.py"], "would overwrite script.py"),
    ],
)
def test_bad_usage_stops_before_the_program_starts(here, arguments, message):
    here.write("script.py", "print('ran')")
    result = here.run(*arguments, status=2)
    assert message in result.stderr
    assert result.stdout == ""


def test_mistyped_module_leaves_an_earlier_profile(here):
    here.write("profile.jitscope", "earlier")
    assert "No module named mistyped" in here.run("-m", "mistyped", status=1).stderr
    assert (here.path / "profile.jitscope").read_text() == "earlier"


def test_failure_to_save_keeps_the_status_and_the_summary(here):
    here.write("out/placeholder", "")
    here.write("script.py", "import shutil; shutil.rmtree('out'); raise SystemExit(3)")
    result = here.run("-o", "out/p", "script.py", status=3)
    assert "cannot write the profile to out/p: No such file" in result.stderr
    assert "Wall time" in result.stderr


@pytest.mark.parametrize("has_metadata", [True, False])
@pytest.mark.parametrize("version", ["0.61.2", "0.99.0"])
def test_unsupported_numba_is_refused_before_the_program_starts(here, version, has_metadata):
    here.write("site/numba/__init__.py", f"__version__ = '{version}'")
    if has_metadata:
        here.write(f"site/numba-{version}.dist-info/METADATA", "")
    here.write("script.py", "print('ran')")
    result = here.run("script.py", status=2, env={"PYTHONPATH": "site"})
    assert f"Numba {version} is not supported. jitscope supports Numba 0.6" in result.stderr
    assert result.stdout == ""


def test_unsupported_numba_found_later_runs_unprofiled(here):
    here.write("numba/__init__.py", "__version__ = '0.61.2'")
    here.profile("import numba; print(numba.__version__)")
    [warning] = here.warnings()
    assert warning.startswith("Numba code was not profiled: Numba 0.61.2 is not supported")


@pytest.mark.parametrize("first_lines", ["#!{}", "#!/bin/sh\n'''exec' '{}' \"$0\" \"$@\"\n' '''"])
def test_command_finds_python_however_the_installer_named_it(here, first_lines):
    installed = Path(sys.executable).parent
    shutil.copytree(installed.parent / "share/jitscope", here.path / "share/jitscope")
    rest = (installed / "jitscope-python").read_text().partition("\n")[2]
    (here.path / "my env").symlink_to(installed.parent)
    python = here.path / "my env/bin/python"
    here.write("bin/jitscope-python", f"{first_lines.format(python)}\n{rest}")
    (here.path / "bin/jitscope-python").chmod(0o755)
    shutil.copy(installed / "jitscope", here.path / "bin")

    script = here.write("script.py", "import os, sys; print(sys.path, dict(os.environ))")
    profiled = here.execute("bin/jitscope", "run", script)
    assert "Wall time" in profiled.stderr
    assert (
        profiled.stdout.partition("{")[0] == here.execute(python, script).stdout.partition("{")[0]
    )
    assert "JITSCOPE_" not in profiled.stdout
    here.execute(
        "bin/jitscope", "run", here.write("a.ll", "define i32 @main() {ret i32 7}"), status=7
    )
