"""Listens on loopback, says where, and opens the page."""

import errno
import socket
import sys
import threading
import webbrowser
from collections.abc import Sequence
from contextlib import suppress

import uvicorn

from dicewright.basics.errors import DicewrightError
from dicewright.web.app import make_app
from dicewright.web.supervisor import Allowance
from dicewright.workbench.served_files import ServedFiles

HOST = "127.0.0.1"
DEFAULT_PORT = 8366


def run_workbench(files: Sequence[str], port: int | None, *, open_browser: bool, timeout: float) -> None:
    """Serve until interrupted. A `timeout` of 0 lets a request take any time."""
    threading.stack_size(2**20)  # Each worker needs four threads here, whose stacks count against a memory limit.
    app = make_app(ServedFiles(files), Allowance(timeout=timeout))
    with listen(port) as listener:
        address = f"http://{HOST}:{listener.getsockname()[1]}/"

        class Server(uvicorn.Server):
            async def startup(self, sockets: list[socket.socket] | None = None) -> None:
                await super().startup(sockets)
                print(f"The workbench is at {address} (Ctrl-C stops it)", flush=True)
                if open_browser:  # In a thread, since a browser in the terminal would not return.
                    threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()

            async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
                app.state.supervisor.pool.close()  # First, so that running requests are answered, not waited for.
                await super().shutdown(sockets)

        settings = uvicorn.Config(
            app, log_level="warning", ws="none", lifespan="on", proxy_headers=False, timeout_graceful_shutdown=3
        )
        with suppress(KeyboardInterrupt):
            Server(settings).run([listener])


def listen(port: int | None, usual: int = DEFAULT_PORT) -> socket.socket:
    """With no port named, the usual one if it is free, so that saved links keep working; else any."""
    try:
        return _bound(usual if port is None else port)
    except OSError as error:
        if port is None:
            return listen(0)
        taken = error.errno in (errno.EADDRINUSE, getattr(errno, "WSAEADDRINUSE", None))
        reason = "another program is using it" if taken else error.strerror
        hint = "name another with --port, or leave --port out to get a free one"
        raise DicewrightError(f"cannot listen on port {port}: {reason}", hint=hint) from None


def _bound(port: int) -> socket.socket:
    # Only with the protocol named does asyncio switch off Nagle's delay, which would cost each answer 40 ms.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if sys.platform == "win32":  # There, SO_REUSEADDR would share a port that is in use.
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_EXCLUSIVEADDRUSE, 1)
        else:
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((HOST, port))
        listener.listen()
    except OSError:
        listener.close()
        raise
    return listener
