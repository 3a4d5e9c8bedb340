import threading
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

from tieout import _native

T = TypeVar("T")
# A job that waits for a silent server cannot see that it should stop, and is left to end by itself.
GRACE_SECONDS = 1.0
POLL_SECONDS = 0.1


def interruptibly(job: _native.Job, work: Callable[[], T]) -> T:
    """Works on another thread, because Python handles Ctrl-C only while this one is outside the engine."""
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    worker = threading.Thread(target=attempt, name="tieout", daemon=True)
    try:
        worker.start()
        # A signal that another thread receives wakes no waiter, so the wait is short.
        while not wait([outcome], POLL_SECONDS).done:
            pass
    except BaseException:
        job.interrupt()
        wait([outcome], GRACE_SECONDS)
        raise
    worker.join()
    return outcome.result()
