"""Wi-Fi that a test controls: a relay on loopback between a browser and one server."""

import asyncio
import threading
from contextlib import suppress
from urllib.parse import urlsplit


class Wifi:
    """`state` is "up", "down" (connections are cut) or "silent" (bytes just stop)."""

    def __init__(self, server_url):
        self.state = "up"
        # How long a request for a page is held up.
        self.page_seconds = 0
        # How long any request is held up.
        self.request_seconds = 0
        self._target = urlsplit(server_url).port
        self._loop = asyncio.new_event_loop()
        self._thread = threading.Thread(target=self._loop.run_forever)
        self._open = set()

    def switch(self, state):
        async def apply():
            # What was sent into silence is lost, so those connections are of no more use either.
            if state == "down" or self.state == "silent":
                for writer in list(self._open):
                    writer.transport.abort()
            self.state = state

        self._run(apply())

    async def _relay(self, reader, writer):
        async def pump(source, sink):
            with suppress(OSError):
                while data := await source.read(1 << 16):
                    if source is reader and b"text/html" in data:
                        await asyncio.sleep(self.page_seconds)
                    if source is reader and data.startswith((b"GET", b"POST")):
                        await asyncio.sleep(self.request_seconds)
                    if self.state == "up":
                        sink.write(data)
            if self.state != "silent":
                sink.close()

        ends = {writer}
        with suppress(OSError):
            if self.state != "down":
                server = await asyncio.open_connection("127.0.0.1", self._target)
                ends.add(server[1])
                self._open |= ends
                await asyncio.gather(pump(reader, server[1]), pump(server[0], writer))
        self._open -= ends
        writer.close()

    def _run(self, work):
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    def __enter__(self):
        self._thread.start()
        self._server = self._run(asyncio.start_server(self._relay, "127.0.0.1", 0))
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def __exit__(self, *_):
        self.switch("down")
        self._loop.call_soon_threadsafe(self._server.close)
        self._run(asyncio.sleep(0.05 + self.request_seconds))
        self._loop.call_soon_threadsafe(self._loop.stop)
        self._thread.join()
        self._loop.close()
