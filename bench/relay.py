"""A TCP relay on the loopback interface that counts bytes, and can play a slow link. Tests and benchmarks share it."""

import asyncio
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

CHUNK_BYTES = 1 << 16
# This many chunks may be under way in each direction of a connection, as in a TCP window.
WINDOW_CHUNKS = 32


@dataclass
class Relay:
    """All connections share one link. `round_trip` is in seconds, and a `bits_per_second` of 0 means no limit."""

    bits_per_second: float = 0
    round_trip: float = 0
    #: Changes what clients send.
    rewrite: Callable[[bytes], bytes] = lambda data: data
    #: Counts the bytes of both directions.
    moved: int = 0
    _free_at: dict[bool, float] = field(default_factory=lambda: {True: 0.0, False: 0.0})

    def _arrival(self, size: int, *, is_upload: bool) -> float:
        sending = size * 8 / self.bits_per_second if self.bits_per_second else 0
        self._free_at[is_upload] = max(self._free_at[is_upload], time.monotonic()) + sending
        return self._free_at[is_upload] + self.round_trip / 2

    async def _carry(self, source: asyncio.StreamReader, sink: asyncio.StreamWriter, *, is_upload: bool) -> None:
        under_way: asyncio.Queue[tuple[float, bytes]] = asyncio.Queue(WINDOW_CHUNKS)

        async def take() -> None:
            with suppress(OSError):
                while data := await source.read(CHUNK_BYTES):
                    self.moved += len(data)
                    arrival = self._arrival(len(data), is_upload=is_upload)
                    await under_way.put((arrival, self.rewrite(data) if is_upload else data))
            await under_way.put((0, b""))

        taking = asyncio.create_task(take())
        with suppress(OSError):
            while (chunk := await under_way.get())[1]:
                await asyncio.sleep(max(chunk[0] - time.monotonic(), 0))
                sink.write(chunk[1])
                await sink.drain()
        taking.cancel()
        sink.close()

    @contextmanager
    def to(self, port: int) -> Iterator[int]:
        """Relays to a port of this machine, and yields the port to connect to instead."""

        async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with suppress(asyncio.CancelledError):
                far_reader, far_writer = await asyncio.open_connection("127.0.0.1", port)
                await asyncio.gather(
                    self._carry(reader, far_writer, is_upload=True), self._carry(far_reader, writer, is_upload=False)
                )

        stop = asyncio.Event()
        with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
            loop = runner.get_loop()
            listener = runner.run(asyncio.start_server(serve, "127.0.0.1", 0))
            thread = threading.Thread(target=loop.run_until_complete, args=[stop.wait()])
            thread.start()
            try:
                yield listener.sockets[0].getsockname()[1]
            finally:
                loop.call_soon_threadsafe(stop.set)
                thread.join()
                listener.close()
