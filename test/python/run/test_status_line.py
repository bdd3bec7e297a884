"""The status line, as a terminal shows it."""

import fcntl
import os
import re
import select
import signal
import struct
import subprocess
import termios
import time

import pyte
import pytest
from conftest import JITSCOPE, ROOT

ROWS, COLUMNS = 8, 60
PROFILE = ROOT / "test/fixtures/version-1.jitscope"

# Compiling "slow" lasts until standard input ends. Meanwhile the program obeys each line of that.
SCRIPT = """
    import os, sys, time
    from numba import njit
    from numba.extending import overload

    def pause(): ...

    @overload(pause)
    def _():
        for line in sys.stdin:
            exec(line)
        return lambda: None

    @njit
    def slow(x):
        pause()

    slow(1.0)
"""
COMPILING = r"jitscope: \d+:\d\d compiling slow\(float64\)$"


class Terminal:
    """A jitscope command whose output goes to an emulated terminal, and whose input is a pipe."""

    def __init__(self, here, *arguments, kind="xterm", **streams):
        self.screen = pyte.HistoryScreen(COLUMNS, ROWS, history=1000)
        self.received = b""
        self._stream = pyte.ByteStream(self.screen)
        self._end, other = os.openpty()
        fcntl.ioctl(other, termios.TIOCSWINSZ, struct.pack("4H", ROWS, COLUMNS, 0, 0))
        self.process = subprocess.Popen(
            [JITSCOPE, *arguments],
            cwd=here.path,
            env={**here.env, "TERM": kind, "NO_COLOR": "1"},
            bufsize=0,
            **{"stdin": subprocess.PIPE, "stdout": other, "stderr": other, **streams},
        )
        os.close(other)

    def send(self, line):
        self.process.stdin.write(f"{line}\n".encode())

    def _read(self):
        try:
            is_ready = select.select([self._end], [], [], 0.1)[0]
            data = os.read(self._end, 1 << 16) if is_ready else b""
        except OSError:
            return False
        self.received += data
        self._stream.feed(data)
        return True

    def wait_for(self, pattern, rows=slice(-1, None)):
        give_up = time.monotonic() + 120
        while not any(re.match(pattern, row.rstrip()) for row in self.screen.display[rows]):
            assert self._read() and time.monotonic() < give_up, self.screen.display

    def finish(self, status=0):
        """Return all that the terminal has kept, and check that it is left as it was found."""
        self.process.stdin.close()
        while self._read():
            pass
        os.close(self._end)
        assert self.process.wait() == status
        assert self.screen.margins in (None, (0, ROWS - 1))
        history = ["".join(row[x].data for x in range(COLUMNS)) for row in self.screen.history.top]
        kept = "\n".join(row.rstrip() for row in history + self.screen.display)
        assert not re.search(r"jitscope: \d+:\d\d", kept)
        return kept


def test_compiling_is_shown_apart_from_the_programs_output(here):
    terminal = Terminal(here, "run", here.write("script.py", SCRIPT))
    terminal.send(r"print(*range(10), 'unfinished', sep='\n', end='', flush=True)")
    terminal.wait_for("unfinished", rows=slice(None))
    terminal.wait_for(COMPILING)
    # The clock goes on, which draws the line again.
    terminal.wait_for(rf"(?!{re.escape(terminal.screen.display[-1][:15])}){COMPILING}")
    terminal.send(r"print(' line', *range(10), sep='\n')")
    numbers = "".join(f"{number}\n" for number in range(10))
    assert terminal.finish().startswith(f"{numbers}unfinished line\n{numbers}Wall time")


@pytest.mark.parametrize(
    ("ending", "status"),
    [("os.abort()", -signal.SIGABRT), ("os._exit(3)", 3), ("os.execlp('true', 'true')", 0)],
)
def test_a_sudden_end_gives_the_row_back(here, ending, status):
    terminal = Terminal(here, "run", here.write("script.py", SCRIPT))
    terminal.wait_for(COMPILING)
    terminal.send(ending)
    terminal.finish(status)


def test_it_is_only_for_a_terminal_that_wants_it(here):
    here.write("script.py", SCRIPT)
    terminals = [
        Terminal(here, "run", "-o1", "script.py", stdout=subprocess.PIPE),
        Terminal(here, "run", "-o2", "script.py", stderr=subprocess.PIPE),
        Terminal(here, "run", "-o3", "--quiet", "script.py"),
        Terminal(here, "run", "-o4", "script.py", kind="dumb"),
    ]
    for terminal in terminals:
        terminal.send("time.sleep(2); os._exit(0)")
    for terminal in terminals:
        terminal.finish()
        piped = terminal.process.stdout or terminal.process.stderr
        assert b"\x1b" not in terminal.received + (piped.read() if piped else b"")


def test_a_slow_read_is_shown(here):
    terminal = Terminal(here, "report", "-")
    terminal.wait_for(r"jitscope: \d+:\d\d reading standard input$")
    terminal.send(PROFILE.read_text().rstrip())
    assert terminal.finish().startswith("Wall time")


def test_a_slow_merge_is_shown(here):
    os.mkfifo(here.path / "all")
    terminal = Terminal(here, "merge", "-oall", PROFILE)
    terminal.wait_for(r"jitscope: \d+:\d\d merging 1 profile$")
    assert (here.path / "all").read_text()
    assert terminal.finish().strip() == ""


def test_interrupting_a_slow_read_gives_the_row_back(here):
    terminal = Terminal(here, "report", "-")
    terminal.wait_for("jitscope: ")
    terminal.process.terminate()
    terminal.process.wait()
    terminal.finish(-signal.SIGTERM)
