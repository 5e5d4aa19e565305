from typing import Annotated, NamedTuple

from tienlen_sim import PASS, TWO, Cards, Move, Param, View, strategy

DECISIVE = 100.0  # outweighs every weight


class Tips(NamedTuple):
    """The advice published with the PlayPendium and Fayetteville rules."""

    low_first: Annotated[bool, Param(help="Lead low cards and sequences first")] = True
    shed_singles: Annotated[bool, Param(help="Get rid of lone singles early")] = True
    keep_bombs: Annotated[bool, Param(help="Keep bombs whole, for the 2s")] = True
    hold_twos: Annotated[bool, Param(help="Hold 2s until late")] = True
    pass_to_keep: Annotated[bool, Param(help="Pass rather than spoil the hand")] = True
    block_short_hand: Annotated[bool, Param(help="Spend high cards against a short hand")] = True
    lead_combinations: Annotated[bool, Param(help="Lead combinations at a one-card hand")] = True
    end_from_top: Annotated[bool, Param(help="Play the ending from the top down")] = True
    plan_finish: Annotated[bool, Param(help="Go out on a chain of sure winners")] = True
    count_cards: Annotated[bool, Param(help="Judge a card against those still unseen")] = True


class Weights(NamedTuple):
    """In turns, roughly. docs/strategies.md has the command that tuned them."""

    single: Annotated[float, Param(0, 3, "Burden of the lowest single")] = 1.15
    pair: Annotated[float, Param(0, 3, "Burden of the lowest pair")] = 0.95
    triple: Annotated[float, Param(-1, 2, "Burden of the lowest triple")] = 0.65
    run: Annotated[float, Param(-1, 2, "Burden of the lowest run of three")] = 0.75
    long_run: Annotated[float, Param(-0.3, 0.3, "Relief for each further card in a run")] = 0.06
    high_single: Annotated[float, Param(-1, 2, "Relief for a single's height")] = 0.55
    top_single: Annotated[float, Param(0, 3, "More relief, near the top")] = 1.0
    high_set: Annotated[float, Param(-1, 2, "Relief for a pair's or triple's height")] = 0.5
    top_set: Annotated[float, Param(0, 3, "More relief, near the top")] = 1.1
    high_run: Annotated[float, Param(-1, 2, "Relief for a run's height")] = 0.6
    bomb: Annotated[float, Param(0, 3, "Worth of a whole bomb")] = 1.0
    two: Annotated[float, Param(0, 2, "Worth of holding a 2, in a full hand")] = 0.4
    tempo: Annotated[float, Param(-1, 2, "Worth of playing rather than passing")] = 0.2
    late_tempo: Annotated[float, Param(-1, 3, "More, with few plays left")] = 0.3
    control: Annotated[float, Param(0, 3, "Worth of winning the lead")] = 0.8
    late_control: Annotated[float, Param(-2, 3, "More, with few plays left")] = 0.3
    chop: Annotated[float, Param(0, 3, "Worth of a chop")] = 1.0
    lone_single: Annotated[float, Param(0, 1.5, "Worth of shedding a single")] = 0.1
    short_hand: Annotated[float, Param(0, 4, "Worth of height against a short hand")] = 1.0
    lead_burden: Annotated[float, Param(-1, 2, "Pull of leading a burden")] = 0.5
    lead_low: Annotated[float, Param(0, 3, "Pull of leading low")] = 1.0
    lead_run: Annotated[float, Param(0, 2, "Pull of leading a run")] = 0.3
    lead_size: Annotated[float, Param(-0.5, 1, "Pull of each card led")] = 0.1
    lead_backed: Annotated[float, Param(-1, 3, "Pull of a shape that you can win back")] = 0.5
    lead_wins: Annotated[float, Param(-2, 2, "Pull of a lead that is likely to stand")] = 0.0
    lead_past: Annotated[float, Param(0, 4, "Pull of a combination at a one-card hand")] = 2.0
    lead_top: Annotated[float, Param(0, 4, "Pull of height in the ending")] = 2.0


class Field(NamedTuple):
    """The cards to measure a play against."""

    cards: Cards
    per_card: float
    rivals: int  # how many cards the seats that may answer hold
    shortest: int


@strategy(compiled=True)
def planner(view: View, tips: Tips = Tips(), weights: Weights = Weights()) -> Move:
    """Split the hand into its best plays, count cards, and follow the published tips."""
    if not view.leading and not view.cheapest():
        return PASS
    field = survey(view, tips)
    return lead(view, field, tips, weights) if view.leading else answer(view, field, tips, weights)


def survey(view: View, tips: Tips) -> Field:
    cards = view.unseen if tips.count_cards else view.unseen + view.played
    rivals = -len(view.hand)
    for seat in range(view.players):
        rivals += view.cards_left(seat) * (seat == view.seat or not view.has_passed(seat))
    return Field(cards, 1 / len(cards), rivals, view.fewest_cards)


def height(play: Move, field: Field) -> float:
    """From 0 for the lowest top card to 1 for one that nothing is above."""
    return 1 - len(field.cards.above(play.top)) * field.per_card


def chance_to_stand(play: Move, field: Field) -> float:
    """A rough one: larger plays are harder to answer."""
    threats = (1 - height(play, field)) * field.rivals / (play.size * play.size)
    return 1 / (1 + threats + threats * threats / 2)


def burden(view: View, play: Move, field: Field, tips: Tips, weights: Weights) -> float:
    """How hard a play will be to shed. Below 0, it helps to shed others."""
    size, high = play.size, height(play, field)
    top = (high * high) * (high * high)
    if size == 1 or play.is_twos:
        return size * (weights.single - weights.high_single * high - weights.top_single * top * top)
    if play.length == 1:
        cost = weights.pair if size == 2 else weights.triple
        cost -= weights.high_set * high + weights.top_set * top
    else:
        cost = weights.run - weights.long_run * (size - 3) - weights.high_run * high
    return cost - weights.bomb if size > 3 and tips.keep_bombs and view.is_bomb(play) else cost


def appraise(
    view: View, cards: Cards, field: Field, tips: Tips, weights: Weights
) -> tuple[float, int]:
    """The burden of some cards, and how many plays they take."""
    total, plays = 0.0, 0
    for play in view.split(cards):
        total += burden(view, play, field, tips, weights)
        plays += 1
    return total, plays


def runs_out(view: View, cards: Cards) -> bool:
    """Whether, given the lead, these cards go out with no answer but a chop."""
    beatable = 0
    for play in view.split(cards):
        beatable += view.can_be_beaten(play, False)
        if beatable > 1:
            return False
    return True


def worth_anywhere(view: View, play: Move, tips: Tips, weights: Weights) -> float:
    """What counts the same in a lead and in an answer."""
    rest = view.hand - play.cards
    if not view.may_finish_on_twos and (rest.lowest.rank == TWO if rest else play.is_twos):
        return -3 * DECISIVE
    if not rest:
        return 3 * DECISIVE
    worth = weights.lone_single * (tips.shed_singles and play.size == 1)
    if tips.hold_twos:
        worth -= weights.two * play.cards.count(TWO) * len(rest) / 12
    if tips.plan_finish and not view.can_be_beaten(play, False) and runs_out(view, rest):
        worth += DECISIVE
    return worth


def answer(view: View, field: Field, tips: Tips, weights: Weights) -> Move:
    before, plays = appraise(view, view.hand, field, tips, weights)
    tempo = weights.tempo + weights.late_tempo / plays
    control = weights.control + weights.late_control / plays
    blocking = tips.block_short_hand and field.shortest <= 2
    best, best_worth = PASS, 0.0 if tips.pass_to_keep else -2 * DECISIVE
    for play in view.cheapest_moves():
        if not play:
            break
        after = appraise(view, view.hand - play.cards, field, tips, weights)[0]
        worth = before - after + tempo + worth_anywhere(view, play, tips, weights)
        worth += control * chance_to_stand(play, field)
        if blocking:
            worth += weights.short_hand * height(play, field) / field.shortest
        if play.size > 1 and view.is_chop(play):
            worth += weights.chop
        if worth > best_worth:
            best, best_worth = play, worth
    return best


def lead(view: View, field: Field, tips: Tips, weights: Weights) -> Move:
    plan = list(view.split(view.hand))
    best, best_worth = PASS, -4 * DECISIVE
    for play in plan:
        high = height(play, field)
        worth = worth_anywhere(view, play, tips, weights)
        worth += weights.lead_burden * burden(view, play, field, tips, weights)
        worth += weights.lead_size * play.size + weights.lead_wins * chance_to_stand(play, field)
        worth += weights.lead_backed * backing(play, plan, field)
        if tips.low_first:
            worth += weights.lead_run * (play.length > 1) - weights.lead_low * high
        if field.shortest == 1 and play.size > 1:
            worth += weights.lead_past * tips.lead_combinations
        elif field.shortest == 1 and tips.end_from_top:
            worth += weights.lead_top * (high - 1) + weights.lead_low
        if worth > best_worth and view.is_legal(play):
            best, best_worth = play, worth
    return best


def backing(play: Move, plan: list[Move], field: Field) -> float:
    """The chance of winning the lead back with a higher play of the same shape."""
    for index in range(len(plan) - 1, -1, -1):
        other = plan[index]
        if other.size == play.size and other.length == play.length and other.top > play.top:
            return chance_to_stand(other, field)
    return 0.0
