"""Serving the page on the loopback interface, and on no other."""

import socket
import threading
from collections.abc import Callable

from phonotax.errors import Option, PhonotaxError
from phonotax.web.guard import LOOPBACK
from phonotax.web.project import Project

USUAL_PORT = 8642


def listening(port: int | None = None) -> socket.socket:
    """A socket on this port. With none named, on the usual port, or if that is taken, any."""
    try:
        listener = socket.create_server((LOOPBACK, USUAL_PORT if port is None else port))
    except (OSError, OverflowError):
        if port is None:
            return listening(0)
        raise PhonotaxError(
            f"Port {port} is taken or not allowed. Choose another, or leave out ",
            Option("port"),
            ".",
        ) from None
    # Without this, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    return f"http://{LOOPBACK}:{listener.getsockname()[1]}/"


def run(
    listener: socket.socket, project: Project, when_ready: Callable[[], object] | None = None
) -> None:
    """Answer requests until Ctrl-C."""
    import uvicorn

    from phonotax.web.app import application

    config = uvicorn.Config(
        application(project),
        log_level="warning",
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    if when_ready:
        threading.Thread(target=when_ready, daemon=True).start()
    uvicorn.Server(config).run([listener])
