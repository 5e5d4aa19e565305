"""The effects of rules, in words."""

from collections.abc import Iterator, Sequence

from tienlen_sim.experiments.common.wording import counted, decimals_for, figure, series
from tienlen_sim.experiments.effects.contrasts import Contrast
from tienlen_sim.experiments.effects.verdicts import Outcome

_MOST_VARIANTS_TOLD = 6
_MOST_EFFECTS_TOLD = 3  # of one variant


def before_and_after(contrast: Contrast) -> tuple[str, str]:
    """The two values, to the decimals that the interval of their difference supports."""
    scale, unit = (100, "%") if contrast.measure.is_share else (1, "")
    decimals = decimals_for([contrast.change], scale)
    before, after = (f"{x * scale:z.{decimals}f}{unit}" for x in (contrast.base, contrast.value))
    return before, after


def change_of(contrast: Contrast) -> str:
    return figure(contrast.change, signed=True, percent=contrast.measure.is_share)


def findings(outcomes: Sequence[Outcome], headlines: Sequence[Contrast]) -> Iterator[str]:
    """Both lists come with the largest effects first."""
    real = {
        each.name: [found for found in headlines if found.real and found.variant == each.name]
        for each in outcomes
    }
    changing = [each.name for each in outcomes if each.came_into_play and real[each.name]]
    for name in changing[:_MOST_VARIANTS_TOLD]:
        told = [_told(each) for each in real[name][:_MOST_EFFECTS_TOLD]]
        yield f"{name} {series(told)}."
    if smaller := changing[_MOST_VARIANTS_TOLD:]:
        yield f"Smaller effects come from {series(smaller)}."
    quiet = [each for each in outcomes if each.came_into_play and not real[each.name]]
    if unclear := [each.name for each in quiet if each.changed_cards]:
        yield f"No effect of {series(unclear)} can be told from chance in this many games."
    if off_table := [each.name for each in quiet if not each.changed_cards]:
        yield f"{series(off_table)} changed no card that the main table played."
    if same := [each.name for each in outcomes if each.is_the_base]:
        yield f"Nothing differs from the base rules under {series(same)}."
    if idle := _idle(outcomes):
        yield f"{series(idle)} never came into play at the main table."
    for name in idle:
        for turns in (each for each in real[name] if each.table == "main"):
            yield f"Through passes alone, {name} {_told(turns)}."


def agreement(outcomes: Sequence[Outcome], mixed_table: str) -> Iterator[str]:
    judged = [each for each in outcomes if each.agreement]
    disputed = [each for each in judged if each.agreement != "agrees"]
    if len(judged) > len(disputed):
        about = f" on {len(judged) - len(disputed)} of {len(judged)} variants" if disputed else ""
        yield (
            f"The mixed table ({mixed_table}) agrees{about}: no effect is reversed, or clearly "
            "found at one table only."
        )
    for each in disputed:
        measures = series([_in_a_sentence(label) for label in each.disputed])
        if each.agreement == "disagrees":
            yield f"The mixed table disagrees on {each.name}: it reverses the effect on {measures}."
        else:
            yield (
                f"The mixed table only partly agrees on {each.name}: just one of the tables shows "
                f"an effect on {measures}."
            )


def caveats(outcomes: Sequence[Outcome], blocks: int) -> Iterator[str]:
    if idle := _idle(outcomes):
        yield (
            f"Never came into play at the main table: {series(idle)}. No card, place or point "
            f"differed in {counted(blocks, 'block')}. That is not the same as having no effect: "
            "other players or rarer hands may meet such a rule."
        )
    if off_table := [e.name for e in outcomes if e.came_into_play and not e.changed_cards]:
        yield (
            f"The main table played the very same cards under {series(off_table)}. Players who "
            "adapt to such a rule might not."
        )
    if unlike := [each.name for each in outcomes if each.paired and not each.points_comparable]:
        yield (
            f"Points are incomparable under {series(unlike)}, as the scoring differs from the "
            "base's. They are left out; compare the places."
        )
    if resized := [each.name for each in outcomes if not each.paired]:
        yield (
            f"Table sizes cannot share cards, so the differences for {series(resized)} are "
            "unpaired, on places scaled to the table, and without points or deals won. By luck "
            "alone, a winner among N players wins again 1 time in N."
        )


def _idle(outcomes: Sequence[Outcome]) -> list[str]:
    return [each.name for each in outcomes if not (each.came_into_play or each.is_the_base)]


def _told(contrast: Contrast) -> str:
    before, after = before_and_after(contrast)
    verb = "raises" if contrast.change.sign > 0 else "lowers"
    where = " at the mixed table" if contrast.table == "mixed" else ""
    what = _in_a_sentence(contrast.measure.label)
    change = change_of(contrast)
    if contrast.measure.is_share:  # "-1.2%" would read as a relative change
        change = f"{change.replace('%', '')} percentage points"
    return f"{verb} {what}{where} from {before} to {after} ({change})"


def _in_a_sentence(label: str) -> str:
    what, _, strategy = label.partition(": ")
    phrases = {
        "Opener's edge": "the opener's edge",
        "Winner wins again": "how often a winner wins again",
        "2s chopped": "the share of 2s chopped",
    }
    return f"{strategy}'s {what.lower()}" if strategy else phrases.get(what, what.lower())
