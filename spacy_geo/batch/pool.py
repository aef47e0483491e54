"""Worker processes on one machine. Each has a thread here that feeds it and replaces it."""

import gc
import math
import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from multiprocessing import resource_tracker
from pathlib import Path
from typing import Any

from .job import Job
from .plan import Batch, Unit
from .work import BatchError, Engine, Outcome, process

_AHEAD = 8  # batches a worker; the others go on this far while one has a long document
_THREAD_SETTINGS = (
    *("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"),
    *("VECLIB_MAXIMUM_THREADS", "RAYON_NUM_THREADS"),
)


def count_cores() -> int:
    """The cores that this process may use, also under Slurm or in a container."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    with suppress(OSError, ValueError):  # no such file, or a quota of "max"
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        return min(cores or 1, math.ceil(quota / period))
    return cores or 1


def run_pool(
    job: Job, keep_text: bool, batches: Iterable[Batch], workers: int
) -> Iterator[tuple[Batch, Outcome]]:
    """Yield in the input's order. A worker starts only when there is a batch for it."""
    pool = _Pool(job, keep_text)
    waiting: deque[tuple[Batch, Future]] = deque()
    with _one_thread_each(), ThreadPoolExecutor(workers) as threads:
        try:
            for batch in batches:
                waiting.append((batch, threads.submit(process, pool.call, batch.units)))
                while waiting and (len(waiting) >= _AHEAD * workers or waiting[0][1].done()):
                    yield waiting[0][0], waiting.popleft()[1].result()
            while waiting:
                yield waiting[0][0], waiting.popleft()[1].result()
        finally:
            threads.shutdown(wait=False, cancel_futures=True)
            pool.close()


class _Pool:
    def __init__(self, job: Job, keep_text: bool) -> None:
        self._settings = job, keep_text
        self._own = threading.local()
        self._lock = threading.Lock()
        self._processes: list[Any] = []
        self._is_closed = False

    def call(self, method: str, units: list[Unit]) -> Any:
        """Run an Engine's method in the calling thread's worker."""
        if not getattr(self._own, "worker", None):
            self._own.worker = self._start()
        child, pipe = self._own.worker
        try:
            pipe.send((method, units))
            return _receive(pipe)
        except (EOFError, ConnectionError):
            self._own.worker = None
            raise BatchError(f"it killed its worker ({self._bury(child, pipe)})") from None

    def _start(self, tries: int = 2) -> tuple[Any, Any]:
        # Spawned, since a fork of a process with threads can hang.
        context = multiprocessing.get_context("spawn")
        with self._lock:
            if self._is_closed:
                raise ChildProcessError("The run has stopped.")
            _block_interrupt()
            pipe, far_end = context.Pipe()
            child = context.Process(target=_serve, args=(far_end,), daemon=True)
            child.start()
            far_end.close()
            self._processes.append(child)
        try:
            pipe.send(self._settings)
            _receive(pipe)
        except (EOFError, ConnectionError):
            cause = self._bury(child, pipe)
            if tries > 1:
                return self._start(tries - 1)
            raise ChildProcessError(
                f"A worker died while loading the pipeline ({cause}). If memory is short, use "
                "fewer --workers."
            ) from None
        return child, pipe

    def _bury(self, child: Any, pipe: Any) -> str:
        pipe.close()
        with self._lock:
            child.join()
        code = child.exitcode
        return f"signal {-code}: {signal.strsignal(-code)}" if code < 0 else f"exit status {code}"

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            for child in self._processes:
                child.kill()
            for child in self._processes:
                child.join()


def _receive(pipe: Any) -> Any:
    try:
        reply = pipe.recv()
    except OSError as error:  # it died halfway through a message
        raise EOFError from error
    if isinstance(reply, Exception):
        raise reply
    return reply


def _serve(pipe: Any) -> None:
    """A worker's life. It ends with its pipe, so also when the main process is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        settings = pipe.recv()
        try:
            engine = Engine(*settings)
        except (ValueError, OSError, ImportError) as error:
            kind = next(k for k in (ValueError, OSError, ImportError) if isinstance(error, k))
            pipe.send(kind(str(error)))  # a library's subclass may not cross the pipe
            return
        gc.freeze()
        reply = None
        while True:
            pipe.send(reply)
            try:
                reply = engine.call(*pipe.recv())
            except BatchError as error:
                reply = BatchError(str(error))


def _block_interrupt() -> None:
    """Ctrl-C is for the main thread. A worker inherits this thread's mask from its first moment."""
    if hasattr(signal, "pthread_sigmask"):
        resource_tracker.ensure_running()  # its start would lift the mask
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})


@contextmanager
def _one_thread_each() -> Iterator[None]:
    """Maths libraries read these as a worker imports them."""
    before = {name: os.environ[name] for name in _THREAD_SETTINGS if name in os.environ}
    os.environ.update(dict.fromkeys(_THREAD_SETTINGS, "1"))
    try:
        yield
    finally:
        for name in _THREAD_SETTINGS:
            del os.environ[name]
        os.environ.update(before)
