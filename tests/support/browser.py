"""One Chromium for all the browser tests. With AGUE_REQUIRE_BROWSER set, a missing one fails."""

import os
import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from playwright.sync_api import sync_playwright

CHROMIUM = next(
    filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
)
PHONE, LAPTOP = {"width": 390, "height": 720}, {"width": 1366, "height": 768}


@contextmanager
def launched():
    if not CHROMIUM and not os.environ.get("AGUE_REQUIRE_BROWSER"):
        pytest.skip("the browser tests need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=CHROMIUM or "chromium", args=["--disable-background-networking"]
        )


class Host:
    """A server on the loopback address. Giving it a new `app` is as good as a restart."""

    app = None

    async def __call__(self, scope, receive, send):
        await self.app(scope, receive, send)

    @contextmanager
    def running(self):
        server = uvicorn.Server(
            uvicorn.Config(self, lifespan="off", log_level="warning", interface="asgi3")
        )
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.address = f"http://127.0.0.1:{listener.getsockname()[1]}"
            thread = threading.Thread(target=server.run, args=([listener],))
            thread.start()
            try:
                yield self
            finally:
                server.should_exit = True
                thread.join()
