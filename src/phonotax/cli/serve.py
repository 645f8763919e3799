"""phonotax serve"""

import webbrowser
from typing import Annotated

from cyclopts import Parameter

from phonotax.cli.output import say
from phonotax.web import server


def serve(
    *,
    port: Annotated[
        int | None,
        Parameter(help=f"By default {server.USUAL_PORT} if it is free; 0 takes any free port."),
    ] = None,
    no_browser: Annotated[bool, Parameter(help="Only print the address.")] = False,
) -> None:
    with server.listening(port) as listener:
        address = server.address(listener)
        say(f"phonotax is at {address}\nKeep this window open while you work. Ctrl-C stops it.")
        server.run(listener, when_ready=None if no_browser else lambda: webbrowser.open(address))
