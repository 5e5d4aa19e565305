"""The rules of which a player should be told before playing. Each face has words for them."""

from tienlen_sim.rules import Rules


def house_rules(rules: Rules) -> list[str]:
    in_force = {
        "follow_suit": rules.follow_suit,
        "suited_lock": rules.suited_lock,
        "last_on_twos": rules.finish_on_twos == "last_place",
        "no_finish_on_twos": rules.finish_on_twos == "forbidden",
        "first_out": rules.deal_ends == "first_out",
        "going_out_clears": rules.after_going_out == "clear",
        "chop_payments": rules.chop_payments,
        "rotten_payments": rules.rotten_payments,
        "prices": rules.chop_payments or rules.rotten_payments,
        "frozen": rules.frozen,
        "frozen_factor": rules.frozen and rules.frozen_factor > 1,
        "three_spades_win_factor": rules.three_spades_win_factor > 1,
        "three_spades_loss_factor": rules.three_spades_loss_factor > 1,
        "must_block": rules.must_block,
        "instant_wins": rules.instant_wins,
        "clock": rules.auto_knock_seconds,
        "cheating": rules.cheating,
        "shots": rules.shots,
    }
    return [rule for rule, applies in in_force.items() if applies]
