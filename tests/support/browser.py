"""One browser for all the browser tests: Chromium, or Firefox with AGUE_BROWSER=firefox.

With AGUE_REQUIRE_BROWSER set, a missing one fails. Pages come from a name that the browser maps to
the loopback address, so that they are as insecure as on a phone at the table.
"""

import asyncio
import os
import shutil
import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from playwright.sync_api import sync_playwright

IS_FIREFOX = os.environ.get("AGUE_BROWSER") == "firefox"
PHONE, LAPTOP = {"width": 390, "height": 720}, {"width": 1366, "height": 768}
_NAME = "table.test"


def _on_path(*names):
    return next(filter(None, map(shutil.which, names)), None)


CHROMIUM = _on_path("chromium", "chromium-browser", "google-chrome")
FIREFOX = _on_path("firefox-esr", "firefox")


@contextmanager
def launched():
    if not (FIREFOX if IS_FIREFOX else CHROMIUM) and not os.environ.get("AGUE_REQUIRE_BROWSER"):
        pytest.skip(f"the browser tests need {'firefox' if IS_FIREFOX else 'chromium'} on PATH")
    with sync_playwright() as playwright:
        if IS_FIREFOX:
            yield playwright.firefox.launch(
                channel="moz-firefox",
                executable_path=FIREFOX or "firefox",
                firefox_user_prefs={"network.dns.localDomains": _NAME, "network.proxy.type": 0},
            )
        else:
            yield playwright.chromium.launch(
                executable_path=CHROMIUM or "chromium",
                args=[
                    "--disable-background-networking",
                    "--no-proxy-server",
                    f"--host-resolver-rules=MAP {_NAME} 127.0.0.1",
                ],
            )


class Host:
    """A server on the loopback address. Giving it a new `app` is as good as a restart."""

    app = None
    _fault = None

    async def __call__(self, scope, receive, send):
        # Ague answers at no name but localhost, since another site could rebind it.
        scope["headers"] = [
            (name, value.replace(_NAME.encode(), b"127.0.0.1")) for name, value in scope["headers"]
        ]
        while self._fault == "delay":
            await asyncio.sleep(0.01)
        fault = self._fault
        if fault != "requests":
            await self.app(scope, receive, _unheard if fault else send)
        if fault:
            for connection in list(self._server.server_state.connections):
                connection.transport.abort()
            await asyncio.sleep(0.01)

    @contextmanager
    def losing(self, what):
        """Drops each connection, before the app gets the `requests`, or after its `answers`."""
        self._fault = what
        try:
            yield
        finally:
            self._fault = None

    def holding_back(self):
        """Answers nothing until the block ends."""
        return self.losing("delay")

    @contextmanager
    def running(self):
        self._server = uvicorn.Server(
            uvicorn.Config(self, lifespan="off", log_level="warning", interface="asgi3")
        )
        with socket.create_server(("127.0.0.1", 0)) as listener:
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            self.address = f"http://{_NAME}:{listener.getsockname()[1]}"
            thread = threading.Thread(target=self._server.run, args=([listener],))
            thread.start()
            try:
                yield self
            finally:
                self._server.should_exit = True
                thread.join()


async def _unheard(message):
    pass
