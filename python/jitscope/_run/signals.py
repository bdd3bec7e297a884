"""Keeps the program's signals and jitscope's own work out of each other's way.

Python runs a signal handler between any two steps of the main thread, ours included. If the handler
raises there, one of our `except` clauses could take the exception for a failure of ours, or our
bookkeeping could be left half done. So handlers wait while we work, as they do for a call into C.
"""

import ctypes
import os

# signal itself would import enum: 5 ms. "jitscope run" replaces _signal.signal after this import.
from _signal import (  # type: ignore[import-not-found]
    SIG_BLOCK,
    SIG_SETMASK,
    SIGPIPE,
    SIGXFSZ,
    default_int_handler,
    getsignal,
    pthread_sigmask,
    signal,
    sigpending,
    sigtimedwait,
    valid_signals,
)
from _thread import get_native_id
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from types import FrameType
from typing import Any

from jitscope._run import forks

_SIGNALS = sorted(valid_signals())
_sigaction = ctypes.PyDLL(None).sigaction
# Larger than any system's struct sigaction, whose fields do not matter here.
_Action = ctypes.c_char * 256


class _Abandoned(BaseException):
    """Unwinds our work so that a handler can run. No `except Exception` can stop it."""


class _Hold:
    def __init__(self, is_impatient: bool) -> None:
        self.is_impatient = is_impatient
        self.has_ended = False
        self.waiting: dict[int, tuple[Callable[..., Any], FrameType | None]] = {}
        #: What a handler has raised, for the program to receive when the hold ends.
        self.raised: BaseException | None = None

    def run_waiting(self) -> None:
        for number in sorted(self.waiting):
            if (waiting := self.waiting.pop(number, None)) is None:
                continue
            handler, frame = waiting
            try:
                handler(number, frame)
            except BaseException as error:
                self.raised = error


class _Gate:
    """Takes the place of one of the program's handlers during a hold."""

    def __init__(self, hold: _Hold, handler: Callable[..., Any]) -> None:
        self._hold = hold
        self.handler = handler

    def __call__(self, number: int, frame: FrameType | None) -> None:
        if self._hold.has_ended:
            self.handler(number, frame)
        else:
            self._hold.waiting[number] = self.handler, frame


_hold: _Hold | None = None


@contextmanager
def held(is_impatient: bool = False) -> Iterator[None]:
    """The program's handlers wait until the block ends. What they raise comes out of it.

    abandon_if_signalled() says what it means to be impatient.
    """
    global _hold
    if _hold or not _is_main_thread():
        yield
        return
    hold, gated = _Hold(is_impatient), []
    try:
        gated = [number for number in _SIGNALS if callable(getsignal(number))]
        for number in gated:
            _swap(number, _Gate(hold, _find_handler(number)))
        _hold = hold
        with suppress(_Abandoned):
            yield
    finally:
        _hold, hold.has_ended = None, True
        try:
            # A handler that has run meanwhile may have installed another.
            for number in [each for each in gated if isinstance(getsignal(each), _Gate)]:
                _swap(number, _find_handler(number))
        finally:
            hold.run_waiting()
        if hold.raised:
            raise hold.raised


def has_raised() -> bool:
    """For a long wait within held(), with no lock taken: run waiting handlers. Did one raise?"""
    if _hold is None or not _is_main_thread():
        return False
    hold = _hold
    hold.run_waiting()
    return hold.raised is not None


def abandon_if_signalled() -> None:
    """For long work within held(): skip to the end of the outermost one, if a handler is waiting.

    No handler may run in the middle of that work, since it could need the locks that the work has
    taken. Ctrl-C always ends the work. Any other handler does so only for an impatient hold, whose
    caller will try again: a timer that keeps firing would otherwise never let it finish.
    """
    if _hold and _hold.waiting and _is_main_thread():
        handlers = [handler for handler, _ in list(_hold.waiting.values())]
        if _hold.is_impatient or default_int_handler in handlers:
            raise _Abandoned


def drop_waiting() -> None:
    """For the program's last moment: without jitscope, it would have ended before they came."""
    if _hold:
        _hold.waiting.clear()
        _hold.raised = None


def _is_main_thread() -> bool:
    return get_native_id() == os.getpid()


def _find_handler(number: int) -> Any:
    """A gate stays behind if a handler raises just as a hold ends."""
    handler = getsignal(number)
    return handler.handler if isinstance(handler, _Gate) else handler


def _swap(number: int, handler: object) -> None:
    """Only Python's table may change. signal() also resets the system's handler and its flags."""
    action = _Action()
    _sigaction(number, None, action)
    try:
        signal(number, handler)
    except ValueError as error:
        # An embedded Python may have another main thread than the process. With a frame below
        # this one, the error comes from a handler instead.
        if error.__traceback__ and error.__traceback__.tb_next:
            raise
    finally:
        _sigaction(number, action, None)


def _forget_hold() -> None:
    """In a forked child, the thread that would have ended the hold may not exist."""
    global _hold
    if _hold:
        _hold.waiting.clear()
        _hold.has_ended, _hold = True, None


forks.register(after_in_child=_forget_hold)


@contextmanager
def blocked() -> Iterator[None]:
    """Start a thread of ours in here. It would otherwise take the signals that the program has
    blocked in all of its own threads, and is waiting for."""
    mask = pthread_sigmask(SIG_BLOCK, _SIGNALS)
    try:
        yield
    finally:
        pthread_sigmask(SIG_SETMASK, mask)


@contextmanager
def without_write_signals() -> Iterator[None]:
    """A write of ours to a closed pipe, or past the limit on file size, only fails."""
    mask = pthread_sigmask(SIG_BLOCK, (SIGPIPE, SIGXFSZ))
    try:
        # One that is pending already is the program's.
        ours = {SIGPIPE, SIGXFSZ} - sigpending()
        try:
            yield
        finally:
            while ours and sigtimedwait(ours, 0):
                pass
    finally:
        pthread_sigmask(SIG_SETMASK, mask)
