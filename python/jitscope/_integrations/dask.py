"""A worker plugin that profiles each worker of a Dask cluster."""

from __future__ import annotations

import asyncio
import os
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING, Any

from distributed import WorkerPlugin

from jitscope import _api, _hosts
from jitscope._ffi import runtime
from jitscope._ffi.errors import Error
from jitscope._ffi.messages import message
from jitscope._run import signals
from jitscope._run.session import Session

if TYPE_CHECKING:
    from typing_extensions import Unpack

_CHECKPOINT_SECONDS = 2

#: Workers may share a process with each other or the client, and it must be recorded once.
_recording: set[tuple[str, int]] = set()


@contextmanager
def profile(client: Any, **options: Unpack[_api._Options]) -> Iterator[_api.Profile]:
    """Profile a with block, here and on the workers, those that join meanwhile included.

    The options are those of jitscope.start(). The workers' part arrives when the block ends.
    """
    if client.asynchronous:
        raise Error("jitscope.dask.profile needs a client that is not asynchronous")
    name = f"jitscope-{uuid.uuid4().hex}"
    recorded = _api._begin(**options)
    assert isinstance(recorded._source, Session)
    recorded._source.follows_children = True
    _recording.add((name, os.getpid()))
    try:
        client.run_on_scheduler(_make_store(name))
        client.register_plugin(_Plugin(name, recorded._source.options), name=name)
        yield recorded
    finally:
        _finish(recorded, client, name)


def _finish(recorded: _api.Profile, client: Any, name: str) -> None:
    assert isinstance(recorded._source, Session)
    workers: list[bytes] = []
    loss = "the wait for them was interrupted"
    # On another thread, a failure cannot be mistaken for what a signal handler has raised.
    collector = ThreadPoolExecutor(1)
    try:
        with signals.blocked():
            collected = collector.submit(_collect, client, name)
        # The program's own result, or its own exception, matters more than such a failure.
        if error := collected.exception():
            loss = repr(error)
        else:
            workers, loss = collected.result(), ""
    finally:
        collector.shutdown(wait=False)
        if loss:
            recorded._source.recording.warn(message("workers_lost", loss))
        _recording.discard((name, os.getpid()))
        recorded._finish()
    recorded._merge(workers)


def _make_store(name: str) -> Callable[..., None]:
    """The scheduler's metadata would be simpler, but client.restart() clears it.

    A nested function is pickled whole, so the scheduler needs no jitscope.
    """

    def add_store(dask_scheduler: Any) -> None:
        profiles: dict[str, bytes] = {}

        def keep(key: str, contents: bytes) -> None:
            profiles[key] = contents

        dask_scheduler.handlers[name] = keep
        vars(dask_scheduler)[name] = profiles

    return add_store


def _collect(client: Any, name: str) -> list[bytes]:
    def remove_store(dask_scheduler: Any) -> list[bytes]:
        del dask_scheduler.handlers[name]
        return list(vars(dask_scheduler).pop(name).values())

    # A worker that is lost just now has left its last checkpoint.
    with suppress(OSError):
        client.unregister_worker_plugin(name)
    return list(client.run_on_scheduler(remove_store))


class _Plugin(WorkerPlugin):  # type: ignore[misc]
    """Keeps each worker's latest profile on the scheduler, where it outlasts the worker."""

    def __init__(self, name: str, options: str) -> None:
        self._name = name
        self._options = options
        self._session: Session | None = None

    async def setup(self, worker: Any) -> None:
        if (self._name, os.getpid()) in _recording:
            return
        _hosts.register_all()
        session = Session(self._options, f"Dask worker {worker.name}")
        _recording.add((self._name, os.getpid()))
        self._ended = asyncio.Event()
        self._key = uuid.uuid4().hex
        # Before any task can hold the GIL, so that the worker is missed if it is then lost.
        await self._send_checkpoint(worker, session)
        self._sending = asyncio.create_task(self._keep_sending(worker, session))
        self._session = session

    async def _keep_sending(self, worker: Any, session: Session) -> None:
        while not self._ended.is_set():
            try:
                await asyncio.wait_for(self._ended.wait(), _CHECKPOINT_SECONDS)
            except asyncio.TimeoutError:
                await self._send_checkpoint(worker, session)

    async def _send_checkpoint(self, worker: Any, session: Session) -> None:
        with suppress(OSError):
            await self._send(worker, session.recording.snapshot(runtime.CHECKPOINT))

    async def teardown(self, worker: Any) -> None:
        session, self._session = self._session, None
        if session is None:
            return
        # A checkpoint must not arrive after the whole profile.
        self._ended.set()
        await self._sending
        _recording.discard((self._name, os.getpid()))
        await self._send(worker, session.stop())

    async def _send(self, worker: Any, contents: bytes) -> None:
        await getattr(worker.scheduler, self._name)(key=self._key, contents=contents)
