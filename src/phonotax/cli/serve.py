"""phonotax serve"""

import webbrowser
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

from phonotax.cli.messages import say
from phonotax.web import server
from phonotax.web.project import open_project


def serve(
    *,
    project: Annotated[
        Path | None,
        Parameter(help="The folder that keeps your work. By default, one in your data folder."),
    ] = None,
    port: Annotated[
        int | None,
        Parameter(help=f"By default {server.USUAL_PORT} if it is free; 0 takes any free port."),
    ] = None,
    no_browser: Annotated[bool, Parameter(help="Only print the address.")] = False,
) -> None:
    with server.listening(port) as listener, open_project(project) as opened:
        address = server.address(listener)
        say(
            f"phonotax is at {address}\nYour work is kept in {opened.folder}\n"
            "Keep this window open while you work. Ctrl-C stops it."
        )
        server.run(
            listener, opened, when_ready=None if no_browser else lambda: webbrowser.open(address)
        )
