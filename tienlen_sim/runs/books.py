"""Which of a plan's variants keep a book of moves, and which share one."""

from collections import defaultdict
from fnmatch import fnmatch

from tienlen_sim.drivers.move_book import MoveBook, new_book
from tienlen_sim.rules import PAYING
from tienlen_sim.runs.plan import Plan, Variant
from tienlen_sim.runs.shards import BOOKED

ROWS_WORTH_A_BOOK = 1_000_000  # fewer would not repay its compile

# Settings that `BOOKED` never reads, and that change a position only through the moves before it.
UNSEEN = (
    *PAYING, "rotten_bombs", "must_block", "instant_win*", "chop_after_pass", "later_leader",
    "deal_ends",
)  # fmt: skip


def books_for(plan: Plan) -> dict[int, MoveBook]:
    """By the index of each variant that has one."""
    if plan.forfeits or plan.rows_per_block * plan.blocks < ROWS_WORTH_A_BOOK:
        return {}
    kept = {number for number, each in enumerate(plan.entrants) if each.fingerprint == BOOKED}
    alike = defaultdict(list)
    for number, variant in enumerate(plan.variants):
        if _is_open(variant) and not kept.isdisjoint(variant.entrants):
            alike[_likeness(plan, variant)].append(number)
    books: dict[int, MoveBook] = {}
    for numbers in alike.values():
        first = plan.variants[numbers[0]]
        games = sum(plan.variants[number].games_per_block for number in numbers)
        if len(numbers) > 1 or (games > 1 and kept.issuperset(first.entrants)):
            # Variants play a shard one after another, so a shared book must hold all of it.
            blocks = (plan.shard_blocks or 1) if len(numbers) > 1 else 1
            book = new_book(kept, blocks, games, first.rules.deals_per_game)
            books |= dict.fromkeys(numbers, book)
    return books


def _is_open(variant: Variant) -> bool:
    """Whether it has one deck, and nothing is done in secret or left to chance after the deal."""
    rules = variant.rules
    return rules.for_table(variant.players).decks == 1 and not (rules.cheating or rules.shots)


def _likeness(plan: Plan, variant: Variant) -> tuple[object, ...]:
    """Equal for variants that have the same positions, and are likely to reach them."""
    settings = variant.rules.settings().items()
    seen = [(key, value) for key, value in settings if not any(fnmatch(key, p) for p in UNSEEN)]
    seated = frozenset(plan.entrants[each].fingerprint for each in variant.entrants)
    return variant.shuffles, variant.players, repr(seen), seated
