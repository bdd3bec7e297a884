"""A program's exit status, signals and files are its own. test_crashes.py has the crashes."""

import os
import resource
import signal
import stat
import subprocess
import sys

import pytest
from conftest import JITSCOPE

# Regions are counted as calls are, and spare these tests Numba's start.
PROLOGUE = """
import os, signal, sys, threading, time
import jitscope

for _ in range(100):
    with jitscope.region("step"):
        pass
"""

LOOP_IR = "define i32 @main() {ret i32 7}"


def no_core():
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def compare(here, source, *options):
    """Check that it ends as a plain run does, with all of its counts."""
    (here.path / "profile.jitscope").unlink(missing_ok=True)
    here.write("ending.py", source)
    here.write("script.py", PROLOGUE + (here.path / "ending.py").read_text())
    plain = here.python("script.py", status=None, preexec_fn=no_core)
    profiled = here.run(*options, "script.py", status=plain.returncode, preexec_fn=no_core)
    assert profiled.stdout == plain.stdout
    assert here.calls()["step"] == 100
    return profiled


def run_with_closed_stderr(here, *command):
    read_end, write_end = os.pipe()
    os.close(read_end)
    with open(write_end) as closed:
        return subprocess.run(command, cwd=here.path, env=here.env, stderr=closed).returncode


def test_os_exit_from_a_thread_lets_nothing_else_run(here):
    ended = compare(
        here,
        """
        def watchdog():
            fired.set()
            os._exit(1)

        # Or a busy machine could let the main thread run in a plain run too.
        sys.setswitchinterval(60)
        fired = threading.Event()
        threading.Thread(target=watchdog, daemon=True).start()
        fired.wait()
        print("still running", flush=True)
        """,
    )
    assert (ended.returncode, ended.stdout) == (1, "")
    assert "Wall time" in ended.stderr


@pytest.mark.parametrize("ending", ["os._exit(1)", "libc.abort()"])
def test_other_threads_are_halted_while_the_profile_is_saved(here, ending):
    """The other thread needs no GIL. It would exit with 5 as soon as the profile appears."""
    here.write(
        "watch.c",
        """
        #include <unistd.h>
        void watch(void) { while (access("profile.jitscope", F_OK)) ; _exit(5); }
        """,
    )
    here.execute("cc", "-shared", "-fPIC", "watch.c", "-o", "watch.so")
    ended = compare(
        here,
        f"""
        import ctypes
        libc, thread = ctypes.CDLL(None), ctypes.c_ulong()
        libc.pthread_create(ctypes.byref(thread), None, ctypes.CDLL("./watch.so").watch, None)
        {ending}
        """,
    )
    assert ended.returncode in (1, -signal.SIGABRT)


@pytest.mark.parametrize("ending", ["os.abort()", "os.kill(os.getpid(), signal.SIGTERM)"])
def test_saving_needs_no_lock_that_a_halted_thread_holds(here, ending):
    """malloc_stats holds the heap's lock while it prints, and this standard error never drains."""
    here.env["MALLOC_ARENA_MAX"] = "1"
    here.write(
        "stall.c",
        """
        #define _GNU_SOURCE
        #include <malloc.h>
        #include <pthread.h>
        #include <stdio.h>
        #include <unistd.h>
        static volatile int stalled;
        static ssize_t hang(void *_, const char *text, size_t size) { for (stalled = 1;;) pause(); }
        static void *print(void *_) { malloc_stats(); return 0; }
        void stall(void) {
          stderr = fopencookie(0, "w", (cookie_io_functions_t){.write = hang});
          setvbuf(stderr, 0, _IONBF, 0);
          pthread_t thread;
          pthread_create(&thread, 0, print, 0);
          while (!stalled) ;
        }
        """,
    )
    here.execute("cc", "-shared", "-fPIC", "stall.c", "-o", "stall.so")
    # A sample of Python's stacks that came before the ending would wait for the lock for ever,
    # and the save for the sample. docs/processes.md states that limit.
    source = f"import ctypes; ctypes.PyDLL('./stall.so').stall(); {ending}"
    compare(here, source, "--quiet", "--no-python")


def test_exit_in_native_code_leaves_the_profile(here):
    assert compare(here, "import ctypes; ctypes.CDLL(None).exit(3)").returncode == 3
    assert "ended by exit" in here.warnings()[0]


def test_os_exit_takes_and_refuses_what_it_does_in_a_plain_run(here):
    ended = compare(
        here,
        """
        import numpy
        for wrong in ("3", 3.0, 1 << 40):
            try:
                os._exit(wrong)
            except (TypeError, OverflowError) as error:
                print(repr(error), flush=True)
        with jitscope.region("later"):
            os._exit(status=numpy.int64(3))
        """,
    )
    assert ended.returncode == 3
    assert here.calls()["later"] == 1


HARMLESS = {"SIGCHLD", "SIGCONT", "SIGURG", "SIGWINCH", "SIGTSTP", "SIGTTIN", "SIGTTOU"}
FATAL = [each for each in signal.Signals if each.name not in {*HARMLESS, "SIGKILL", "SIGSTOP"}]


def test_every_fatal_signal_leaves_the_full_counts(here):
    for number in [*FATAL, signal.SIGRTMIN + 3]:
        ending = f"signal.signal({number}, signal.SIG_DFL); os.kill(os.getpid(), {number})"
        assert compare(here, ending).returncode == -number
        name = f"SIGRTMIN+{number - signal.SIGRTMIN}" if number >= signal.SIGRTMIN else number.name
        assert f"ended by {name}" in here.warnings()[0]


@pytest.mark.parametrize(
    ("ending", "status"),
    [("", 0), ("os._exit(3)", 3), ("os.kill(os.getpid(), signal.SIGTERM)", -signal.SIGTERM)],
)
def test_a_closed_standard_error_changes_nothing(here, ending, status):
    here.write("script.py", f"{PROLOGUE}signal.signal(signal.SIGPIPE, signal.SIG_DFL)\n{ending}")
    assert run_with_closed_stderr(here, JITSCOPE, "run", "script.py") == status
    assert here.calls() == {"step": 100}


def test_nor_does_it_for_ir_or_for_the_log_of_compilations(here):
    assert run_with_closed_stderr(here, JITSCOPE, "run", here.write("a.ll", LOOP_IR)) == 7
    here.write("script.py", "import numba; numba.njit(lambda: 1)()")
    assert run_with_closed_stderr(here, JITSCOPE, "run", "--log-compilations", "script.py") == 0


def test_a_limit_on_file_size_changes_nothing(here):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))

    default = "signal.signal(signal.SIGXFSZ, signal.SIG_DFL)"
    here.write("script.py", f"{PROLOGUE}{default}; sys.exit(7)")
    here.write("a.ll", LOOP_IR)
    for program in ("script.py", "a.ll"):
        said = here.run("--html=page.html", program, status=7, preexec_fn=limit).stderr
        assert "Wall time" in said
        assert said.count("File too large") == 2
    assert sorted(path.name for path in here.path.iterdir()) == ["a.ll", "script.py"]

    saving = f"{PROLOGUE}{default}\nwith jitscope.profile() as p: pass\np.save('saved')"
    assert "File too large" in here.python("-c", saving, status=1, preexec_fn=limit).stderr


def test_a_report_that_is_refused_raises_no_sigpipe(here):
    source = """
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
with jitscope.profile() as p:
    for label in range(5000):
        with jitscope.region("large", label):
            pass
p.report(top=-1)
"""
    assert "needs a whole number" in here.python("-c", PROLOGUE + source, status=1).stderr


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_signals_while_saving_do_not_lose_the_profile(here, number):
    source = """
for label in range(20_000):
    with jitscope.region("large", label):
        pass
print(flush=True)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.stdin.read(1)
"""
    here.write("script.py", PROLOGUE + source)
    process = here.start("--quiet", "script.py")
    process.stdin.write("x")
    process.stdin.flush()
    # From the moment that the file is being written.
    while process.poll() is None and not any(here.path.glob(".jitscope-*")):
        pass
    while process.poll() is None:
        process.send_signal(number)
    process.communicate()
    assert here.calls() == {"step": 100, "large": 20_000}


@pytest.mark.parametrize("name", ["/dev/stderr", "/dev/fd/2", "log"])
def test_the_file_behind_standard_error_is_not_replaced(here, name):
    here.write("script.py", "import sys, time; print('first', file=sys.stderr); time.sleep(1.2)")
    here.run("--quiet", "script.py")
    for command, mark in (
        (["run", "--quiet", "-o", name, "script.py"], '{"type":"end"}\n'),
        (["export", "--to=html", "-o", name], "</html>\n"),
    ):
        with open(here.path / "log", "w") as log:
            print("before", file=log, flush=True)
            subprocess.run([JITSCOPE, *command], cwd=here.path, stderr=log, check=True)
            print("after", file=log)
        text = (here.path / "log").read_text()
        assert text.startswith("before\n") and text.endswith(f"{mark}after\n")
        assert text.count(mark) == 1


def test_a_profile_for_standard_error_stays_out_of_the_programs_files(here):
    here.write("script.py", "import os; os.close(2); os.open('data', os.O_CREAT | os.O_WRONLY)")
    here.run("-o", "/dev/stderr", "script.py")
    assert (here.path / "data").read_text() == ""


def test_a_replaced_file_keeps_its_permissions(here):
    files = [here.path / here.write(name, "") for name in ("profile.jitscope", "page.html")]
    owner = (1, 1) if os.geteuid() == 0 else (os.geteuid(), os.getegid())
    for file in files:
        os.chown(file, *owner)
        file.chmod(0o664)
    here.run("--html=page.html", here.write("script.py", ""), umask=0o077)
    for status in map(os.stat, files):
        assert status.st_size > 0
        assert (stat.S_IMODE(status.st_mode), status.st_uid, status.st_gid) == (0o664, *owner)


@pytest.mark.parametrize("number", [signal.SIGSEGV, signal.SIGKILL])
def test_a_crash_withdraws_an_earlier_runs_page(here, number):
    here.run("--html=page.html", here.write("script.py", PROLOGUE))
    assert '"step"' in (here.path / "page.html").read_text()
    here.write("script.py", f"import os; os.kill(os.getpid(), {number})")
    here.run("--html=page.html", "script.py", status=-number, preexec_fn=no_core)
    page = (here.path / "page.html").read_text()
    assert "cut short" in page and '"step"' not in page


def test_a_killed_run_leaves_no_earlier_profile(here):
    here.run(here.write("script.py", PROLOGUE))
    # Without a checkpoint at the start, it would give up waiting before the first one.
    wait = "while '\"step\"' in open('profile.jitscope').read() and time.monotonic() < end: pass"
    here.write("script.py", f"import os, time\nend = time.monotonic() + 0.8\n{wait}\nos.kill(0, 9)")
    here.run("script.py", status=-9, start_new_session=True)
    assert "was killed" in here.warnings()[0]


def test_a_page_can_go_to_standard_output_and_outlasts_a_mistyped_module(here):
    shown = here.run("--html=/dev/stdout", here.write("script.py", PROLOGUE))
    assert shown.stdout.endswith("</html>\n") and shown.stderr.startswith("Wall time")
    here.write("page.html", "earlier")
    here.run("--html=page.html", "-m", "mistyped", status=1)
    assert (here.path / "page.html").read_text() == "earlier"


def test_a_handlers_flags_and_identity_survive(here):
    source = """
        import ctypes, jitscope, signal
        def show():
            action = (ctypes.c_char * 256)()
            ctypes.CDLL(None).sigaction(signal.SIGUSR1, None, action)
            return action.raw[:8], action.raw[136:140], signal.getsignal(signal.SIGUSR1)

        signal.signal(signal.SIGUSR1, print)
        signal.siginterrupt(signal.SIGUSR1, False)
        before = show()
        with jitscope.profile():
            assert show() == before
        assert show() == before
        """
    here.execute(sys.executable, here.write("script.py", source))
