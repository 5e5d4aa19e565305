from typing import Annotated, NamedTuple

from tienlen_sim import PASS, TWO, Cards, Move, Param, Split, View, strategy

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
    """In turns, roughly. benchmarks/tune_planner.sh has the commands that tuned them."""

    single: Annotated[float, Param(0, 3, "Burden of the lowest single")] = 1.9
    pair: Annotated[float, Param(0, 3, "Burden of the lowest pair")] = 1.18
    triple: Annotated[float, Param(-1, 2, "Burden of the lowest triple")] = 0.95
    run: Annotated[float, Param(-1, 2, "Burden of the lowest run of three")] = 1.28
    long_run: Annotated[float, Param(-0.3, 0.3, "Relief for each further card in a run")] = 0.174
    high_single: Annotated[float, Param(-1, 2, "Relief for a single's height")] = 1.4
    top_single: Annotated[float, Param(0, 3, "More relief, near the top")] = 1.49
    high_set: Annotated[float, Param(-1, 2, "Relief for a pair's or triple's height")] = 0.46
    top_set: Annotated[float, Param(0, 4, "More relief, near the top")] = 2.22
    high_run: Annotated[float, Param(-1, 2, "Relief for a run's height")] = 1.59
    bomb: Annotated[float, Param(0, 3, "Worth of a whole bomb")] = 2.01
    two: Annotated[float, Param(0, 2, "Worth of holding a 2, in a full hand")] = 1.21
    tempo: Annotated[float, Param(-2, 2, "Worth of playing rather than passing")] = -0.39
    late_tempo: Annotated[float, Param(-1, 3, "More, with few plays left")] = 1.02
    control: Annotated[float, Param(0, 3, "Worth of winning the lead")] = 1.22
    late_control: Annotated[float, Param(-1, 5, "More, with few plays left")] = 2.12
    chop: Annotated[float, Param(0, 3, "Worth of a chop")] = 1.11
    lone_single: Annotated[float, Param(0, 1.5, "Worth of shedding a single")] = 0.276
    short_hand: Annotated[float, Param(0, 4, "Worth of height against a short hand")] = 0.44
    lead_burden: Annotated[float, Param(-1, 2, "Pull of leading a burden")] = 0.71
    lead_low: Annotated[float, Param(0, 3, "Pull of leading low")] = 1.99
    lead_run: Annotated[float, Param(0, 2, "Pull of leading a run")] = 0.05
    lead_size: Annotated[float, Param(-0.5, 1, "Pull of each card led")] = 0.456
    lead_backed: Annotated[float, Param(-1, 3, "Pull of a shape that you can win back")] = 1.04
    lead_wins: Annotated[float, Param(-2, 2, "Pull of a lead that is likely to stand")] = 0.19
    lead_past: Annotated[float, Param(0, 6, "Pull of a combination at a one-card hand")] = 3.4
    lead_top: Annotated[float, Param(0, 4, "Pull of height at a one-card hand")] = 2.13
    # These matter only under `follow_suit` and `finish_on_twos`, and are tuned under `northern`.
    suit_tempo: Annotated[float, Param(-1, 4, "More tempo, where suits must be followed")] = -0.2
    suit_answers: Annotated[float, Param(0, 2, "Weight of threats, in that case")] = 0.29
    spend_twos: Annotated[float, Param(0, 8, "Worth of shedding a 2 that may not be last")] = 0.04


class Bills(NamedTuple):
    """In turns too. They count only where a loser pays, and are tuned under `dem-la`."""

    thaw: Annotated[float, Param(0, 12, "Worth of a first play, where seats are frozen")] = 3.0
    rotting_two: Annotated[float, Param(0, 12, "Worth of shedding a 2 before it rots")] = 3.5
    haste: Annotated[float, Param(0, 2, "Worth of shedding any card, where 2s rot")] = 0.3


class Field(NamedTuple):
    """What the hand is up against."""

    cards: Cards  # to measure a play's height by
    per_card: float
    rivals: float  # how many cards the seats that may answer hold
    shortest: int
    is_last_card: bool  # whether one card is all that stands against the hand
    # What bills add to the worth of a play, and of each card and each 2 in it.
    for_a_play: float
    for_a_card: float
    for_a_two: float


@strategy(compiled=True)
def planner(
    view: View, tips: Tips = Tips(), weights: Weights = Weights(), bills: Bills = Bills()
) -> Move:
    """Split the hand into its best plays, count cards, and follow the published tips."""
    return choose(view, tips, weights, bills, False)


def choose(view: View, tips: Tips, weights: Weights, bills: Bills, counts_the_out: bool) -> Move:
    play = view.cheapest()
    if not play or len(view.hand) == 1:
        return play
    plan, field = view.split(view.hand), survey(view, tips, weights, bills, counts_the_out)
    if view.leading:
        return lead(view, plan, field, tips, weights)
    return answer(view, plan, play, field, tips, weights)


def survey(view: View, tips: Tips, weights: Weights, bills: Bills, counts_the_out: bool) -> Field:
    cards = view.unseen if tips.count_cards else view.unseen + view.played
    rivals = 0
    for seat in range(view.players):
        may_answer = (seat != view.seat) & (not view.has_passed(seat))
        rivals += view.cards_left(seat) * (may_answer & (counts_the_out | (view.place(seat) == 0)))
    able = weights.suit_answers if view.rules.follow_suit else 1.0
    shortest, rules = view.fewest_cards, view.rules
    thaw = card = two = 0.0
    if rules.frozen and not view.played_by(view.seat):
        thaw = bills.thaw / shortest
    if rules.rotten_payments and view.ends_at_first_out:
        # Where 2s cost next to nothing, it plays as ever.
        price = min((rules.price_black_two + rules.price_red_two) / 2, 1.0)
        card, two = price * bills.haste, price * bills.rotting_two / shortest
    return Field(cards, 1 / len(cards), able * rivals, shortest, rivals == 1, thaw, card, two)


def height(card: int, field: Field) -> float:
    """From 0 for the lowest card to 1 for one that nothing is above."""
    return 1 - len(field.cards.above(card)) * field.per_card


def chance_to_stand(top: int, size: int, field: Field) -> float:
    """Roughly the chance that nobody can beat a play. Larger plays are harder to answer."""
    threats = (1 - height(top, field)) * field.rivals / (size * size)
    return 1 / (1 + threats + threats * threats / 2)


def burden(view: View, play: Move, field: Field, tips: Tips, weights: Weights) -> float:
    """How hard a play will be to shed. Below 0, it helps to shed others."""
    size, high = play.size, height(play.top, field)
    top = (high * high) * (high * high)
    if size == 1 or play.is_twos:
        return size * (weights.single - weights.high_single * high - weights.top_single * top * top)
    if play.length == 1:
        cost = weights.pair if size == 2 else weights.triple
        cost -= weights.high_set * high + weights.top_set * top
    else:
        cost = weights.run - weights.long_run * (size - 3) - weights.high_run * high
    return cost - weights.bomb if size > 3 and tips.keep_bombs and view.is_bomb(play) else cost


def total_burden(view: View, plays: Split, field: Field, tips: Tips, weights: Weights) -> float:
    total = 0.0
    for play in plays:
        total += burden(view, play, field, tips, weights)
    return total


def runs_out(view: View, cards: Cards) -> bool:
    """Whether, given the lead, these cards go out with no answer but a chop."""
    beatable = 0
    for play in view.split(cards):
        beatable += view.can_be_beaten(play, False)
        if beatable > 1:
            return False
    return True


def worth_anywhere(view: View, play: Move, field: Field, tips: Tips, weights: Weights) -> float:
    """What counts the same in a lead and in an answer."""
    rest, twos = view.hand - play.cards, play.cards.count(TWO)
    if not view.may_finish_on_twos and (rest.lowest.rank == TWO if rest else play.is_twos):
        return -3 * DECISIVE
    if not rest:
        return 3 * DECISIVE
    worth = weights.lone_single if tips.shed_singles and play.size == 1 else 0.0
    worth += field.for_a_play + field.for_a_card * play.size + field.for_a_two * twos
    if twos:
        worth -= weights.two * (tips.hold_twos * twos * len(rest)) * (1 / 12)
        if not view.may_finish_on_twos:
            worth += weights.spend_twos * twos / len(rest)
    may_stand = len(view.unseen.above(play.top)) < play.size * play.size
    if tips.plan_finish and may_stand and not view.can_be_beaten(play, False):
        worth += DECISIVE * runs_out(view, rest)
    return worth


def answer(view: View, plan: Split, play: Move, field: Field, tips: Tips, weights: Weights) -> Move:
    """Weigh each answer, from the cheapest up, against passing."""
    loose, lateness = plan.loose, 1 / len(plan)
    tempo = weights.tempo + weights.late_tempo * lateness
    if view.rules.follow_suit:
        tempo += weights.suit_tempo
    control = weights.control + weights.late_control * lateness
    blocking = tips.block_short_hand and field.shortest <= 2
    best, best_worth = PASS, 0.0 if tips.pass_to_keep else -2 * DECISIVE
    whole, is_weighed = 0.0, False  # the burden of the hand, once it is needed
    while play:
        # A play from outside the runs changes only its own rank, which is quick to weigh.
        group = loose.of_rank(play.rank)
        is_loose = play.length == 1 and len(group) >= play.size
        if view.rules.follow_suit:  # the cards of a rank cannot stand in for each other
            is_loose = group == play.cards
        if is_loose or not best or blocking or play.size > 1:
            for_the_lead = control * chance_to_stand(play.top, play.size, field)
            worth = tempo + worth_anywhere(view, play, field, tips, weights)
            if is_loose:
                worth += relief_within(view, group, play.size, field, tips, weights)
            else:
                after = view.split(view.hand - play.cards)
                if not is_weighed:
                    whole, is_weighed = total_burden(view, plan, field, tips, weights), True
                worth += whole
                worth -= total_burden(view, after, field, tips, weights)
            worth += for_the_lead
            if blocking:
                worth += weights.short_hand / field.shortest * height(play.top, field)
            if play.size > 2 and view.is_chop(play):
                worth += weights.chop
            if worth > best_worth:
                best, best_worth = play, worth
        play = view.next_answer(play)
    return best


def relief_within(
    view: View, group: Cards, taken: int, field: Field, tips: Tips, weights: Weights
) -> float:
    """How much lighter the cards of one rank become without some of them."""
    relief = burden(view, view.move(group), field, tips, weights)
    if len(group) > taken:
        for _ in range(taken):
            group -= group.lowest
        relief -= burden(view, view.move(group), field, tips, weights)
    return relief


def lead(view: View, plan: Split, field: Field, tips: Tips, weights: Weights) -> Move:
    """Choose among the plays of the best split."""
    best, best_worth = PASS, -4 * DECISIVE
    for play in plan:
        if tips.end_from_top and field.is_last_card and play.size == 1:
            pull = height(play.top, field)
        else:
            pull = pull_of_lead(view, play, field, tips, weights)
        worth = worth_anywhere(view, play, field, tips, weights) + pull
        if worth > best_worth and view.is_legal(play):
            best, best_worth = play, worth
    return best or view.lowest_set()  # the split may be just 2s, which may not go last


def pull_of_lead(view: View, play: Move, field: Field, tips: Tips, weights: Weights) -> float:
    size, high = play.size, height(play.top, field)
    pull = weights.lead_burden * burden(view, play, field, tips, weights) + weights.lead_size * size
    pull += weights.lead_wins * chance_to_stand(play.top, size, field)
    pull += weights.lead_backed * backing(view.hand, play, field)
    if tips.low_first:
        pull += weights.lead_run * (play.length > 1) - weights.lead_low * high
    if field.shortest != 1:
        return pull
    if size > 1:
        return pull + tips.lead_combinations * weights.lead_past
    return pull + tips.end_from_top * weights.lead_top * (high - 0.3)


def backing(hand: Cards, play: Move, field: Field) -> float:
    """The chance of winning the lead back with a high single or pair of one's own."""
    top = hand.highest
    is_backed = (play.size <= min(hand.count(top.rank), 2)) & (top.rank > play.rank)
    return chance_to_stand(top, play.size, field) if is_backed else 0.0
