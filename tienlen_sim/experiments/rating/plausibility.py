"""Numbers that read well, and yet are not the scores of single games."""

from collections.abc import Iterator, Sequence

import polars as pl

from tienlen_sim.errors import BadInput

_SCORE, _SIZE = pl.col("score"), pl.col("score").abs()
_ENOUGH_GAMES = 20
_NEARLY_ALL = 0.9
_FAR = 20  # times the usual score
_REMEDY = "If that column is no player, head it `notes`."


def check_players(seats: pl.DataFrame, names: Sequence[str]) -> None:
    """Refuses a year, a stake or a running total that stands where a player would."""
    table_sum = _SCORE.sum().over("game")
    others = (_SIZE.sum().over("game") - _SIZE) / (pl.len().over("game") - 1)
    marked = seats.with_columns(
        is_the_excess=((table_sum - _SCORE).abs() < 1e-6) & (_SCORE != 0) & (others > 0),
        dwarfs=(_FAR * others < _SIZE) & (others > 0),
    )
    players = marked.group_by("player", maintain_order=True).agg(
        games=pl.len(),
        is_odd=(pl.col("is_the_excess") | pl.col("dwarfs")).mean() > _NEARLY_ALL,
        # One game's score can jump from a player's worst to their best. A total cannot.
        creeps=(_SCORE.diff().abs().max() < (_SCORE.max() - _SCORE.min()) / 3)
        & (_SCORE.n_unique() >= _ENOUGH_GAMES / 2),
    )
    for player, games, is_odd, creeps in players.iter_rows():
        if creeps and games >= _ENOUGH_GAMES:
            raise BadInput(
                f"The numbers of {names[player]!r} look like running totals. Write each game's "
                f"own scores. {_REMEDY}"
            )
        if is_odd and games >= _ENOUGH_GAMES / 4:
            raise BadInput(
                f"The numbers of {names[player]!r} do not fit the other scores of their games. "
                f"{_REMEDY}"
            )


def doubts(seats: pl.DataFrame, names: Sequence[str], are_places: bool) -> Iterator[str]:
    """What may be a mistake, and may also be true."""
    games = seats.group_by("game").agg(
        largest=_SIZE.max(), like_places=(_SCORE.rank("min") == _SCORE).all()
    )
    if not are_places and games["like_places"].all():
        yield "Every game's scores run 1, 2, 3 and so on. If they are places, add --places."
    if len(games) < _ENOUGH_GAMES:
        return
    first, second = games["largest"].top_k(2).sort(descending=True)
    if first > _FAR / 2 * second > 0:
        game, _, player, score = seats.filter(first == _SIZE).row(0)
        yield (
            f"{names[player]}'s score of {score:.15g} in game {game + 1:,} of the sheet dwarfs "
            "every other game, and weighs heavily on the ratings. Check that it is no slip."
        )
    steady = seats.group_by("player", maintain_order=True).agg(
        is_steady=(_SCORE.n_unique() == 1) & (pl.len() >= _ENOUGH_GAMES)
    )
    for player in steady.filter("is_steady", ~pl.col("is_steady").all())["player"]:
        yield f"{names[player]} has the same score in every game. {_REMEDY}"
