"""Who may play under a name on the leaderboard: one browser, or else this computer's terminal."""

import contextlib
from collections.abc import Iterator

from tienlen_sim.errors import unknown
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.daily.names import NameTaken, new_name, same_name
from tienlen_sim.play.daily.scores import read_name
from tienlen_sim.play.web.store import WebStore, store_path


def name_for_browser(text: str, store: WebStore) -> str:
    """A name that nobody has, or one that was freed. The caller then claims it."""
    freed = same_name(read_name(text), store.names(freed=True))
    return freed or new_name(text, [*store.names(), *Leaderboard().players()])


def name_for_terminal(text: str) -> str:
    """The name as the leaderboard spells it, unless a browser has it."""
    name = read_name(text)
    name = same_name(name, Leaderboard().players()) or new_name(name)
    if store_path().exists():
        with _store() as store:
            if same_name(name, store.names()):
                raise NameTaken(
                    f"The name {name} belongs to a player in a browser. Choose another with "
                    "--name, or release it with 'tienlen leaderboard free NAME'."
                )
            if freed := same_name(name, store.names(freed=True)):
                store.claim_name(None, freed)
    return name


def free_name(text: str) -> str:
    """Let the next player who gives this name have it, with its scores."""
    with _store() as store:
        known = [*store.names(), *store.names(freed=True), *Leaderboard().players()]
        if (name := same_name(read_name(text), known)) is None:
            raise unknown("player", text, known)
        store.free_name(name)
    return name


@contextlib.contextmanager
def _store() -> Iterator[WebStore]:
    store_path().parent.mkdir(parents=True, exist_ok=True)
    with contextlib.closing(WebStore(store_path())) as store:
        yield store
