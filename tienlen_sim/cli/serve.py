"""`tienlen serve`: the game in a browser."""

from typing import Annotated

from typer import Option

from tienlen_sim.cli.play import DEFAULT_PACE, Pace, check_pace
from tienlen_sim.errors import BadInput

_WEB_EXTRA = ("psutil", "segno", "starlette", "uvicorn", "websockets")


def serve(
    host: Annotated[
        str,
        Option("--host", metavar="ADDRESS", help="Where to listen; 0.0.0.0 lets your network in."),
    ] = "127.0.0.1",
    port: Annotated[
        int, Option("--port", metavar="N", min=0, max=65535, help="0 takes any free one.")
    ] = 8000,
    url: Annotated[
        str | None,
        Option("--url", metavar="URL", help="The address that visitors use, behind a proxy."),
    ] = None,
    rules: Annotated[
        list[str] | None,
        Option("--rules", metavar="FILE", help="Offer a TOML rules file by its name. Repeatable."),
    ] = None,
    pace: Pace = DEFAULT_PACE,
) -> None:
    """Serve the game to browsers: alone, the daily deal, or a table of friends."""
    from importlib.util import find_spec

    check_pace(pace)
    if not host.strip():
        raise BadInput("--host is empty. Name an address, such as 127.0.0.1 or 0.0.0.0.")
    if not all(map(find_spec, _WEB_EXTRA)):
        raise BadInput(
            "tienlen serve needs the web extra. In the project's folder: pip install '.[web]'"
        )
    from tienlen_sim.cli.compiling import say_when_compiling
    from tienlen_sim.play.web import server

    say_when_compiling()
    server.serve(host.strip(), port, url, pace, rules or (), _announce)


def _announce(addresses: list[str]) -> None:
    print(f"Play at {' or '.join(addresses)}\nCtrl-C stops the server. Games are kept.", flush=True)
