"""A TCP relay on loopback that makes a server seem remote."""

import asyncio
import contextlib
import multiprocessing

from tests.support.server import free_port


@contextlib.contextmanager
def delayed(port, round_trip):
    """Gives the relay's port."""
    spawn, own = multiprocessing.get_context("spawn"), free_port()
    ready = spawn.Event()
    process = spawn.Process(target=_run, args=[own, port, round_trip, ready], daemon=True)
    process.start()
    try:
        assert ready.wait(30)
        yield own
    finally:
        process.kill()


def _run(own, port, round_trip, ready):
    async def connect(client_reader, client_writer):
        await asyncio.sleep(round_trip)  # TCP's own handshake
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        await asyncio.gather(
            _carry(client_reader, writer, round_trip / 2),
            _carry(reader, client_writer, round_trip / 2),
        )

    async def serve():
        server = await asyncio.start_server(connect, "127.0.0.1", own)
        ready.set()
        await server.serve_forever()

    asyncio.run(serve())


async def _carry(reader, writer, delay):
    def deliver(chunk):
        if not writer.is_closing():
            writer.write(chunk)

    loop = asyncio.get_running_loop()
    with contextlib.suppress(ConnectionError):
        while chunk := await reader.read(1 << 20):
            loop.call_later(delay, deliver, chunk)
    loop.call_later(delay, writer.close)
