"""Every setting, declared once. `setting.py` says what each fact means."""

# ruff: noqa: RUF009  (_setting only wraps dataclasses.field)

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from types import MappingProxyType
from typing import Any

from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.rules import conditions as when
from tienlen_sim.rules.chops import ChopRows, Chops
from tienlen_sim.rules.kinds import (
    Chance,
    Choice,
    Flag,
    Number,
    Scoring,
    Several,
    Whole,
    plain_word,
)
from tienlen_sim.rules.seated import MAX_DECKS, Seated, seat_table
from tienlen_sim.rules.setting import Affects, Part, Role, Setting
from tienlen_sim.rules.shapes import MAX_HAND, Shape

# In English and Vietnamese. Stored totals number them in this order: add only at the end.
WINNING_HAND_NAMES = {
    "dragon": ("a dragon", "sảnh rồng"),
    "four_twos": ("four 2s", "tứ quý heo"),
    "six_pairs": ("six pairs", "sáu đôi"),
    "five_pair_run": ("five pairs in a row", "năm đôi thông"),
    "one_colour": ("a hand of one colour", "bài đồng màu"),
    "four_threes": ("four 3s", "tứ quý 3"),
    "three_triple_run": ("three triples in a row", "ba sám cô liền"),
    "three_triples": ("any three triples", "ba sám cô bất kỳ"),
    "four_triples": ("any four triples", "bốn sám cô bất kỳ"),
    "every_rank": ("all thirteen ranks", "sảnh rồng từ 3 đến heo"),
}
INSTANT_WINS = tuple(WINNING_HAND_NAMES)
_PRICE = Number(0, 1000)
_FACTOR = Whole(1, 10)


def _setting(*facts: Any, **named_facts: Any) -> Any:
    return field(metadata={"declare": lambda key: Setting(key, *facts, **named_facts)})


@dataclass(frozen=True, kw_only=True, repr=False)
class Rules:
    """A whole rule set, one attribute for each setting. Get one from `load_rules`."""

    name: str = field(default="custom", compare=False)

    # fmt: off
    deals_per_game: int = _setting(
        Whole(1, 100), "How many deals make a game.", "the deals in a game",
        Role.RULE, Part.DEAL, Affects.DEALING, learned=False, needs=when.always,
        truisms=("skill", "swings", "comebacks"), rests_on={},
        en="A game is {} deal{s}.", vi="Mỗi trận có {} ván.",
    )
    decks: int | str = _setting(
        Whole(1, MAX_DECKS, besides="auto"),
        "How many decks are shuffled together; auto is one for every four players, rounded up.",
        "the number of decks",
        Role.RULE, Part.DEAL, Affects.DEALING, learned=True, needs=when.always, truisms=("chops",),
        rests_on={"letting no card beat its copy from another deck": lambda t: t.decks > 1},
        en="Shuffle {} deck{s}.", vi="Dùng {} bộ bài.",
    )
    hand_size: int = _setting(
        Whole(1, MAX_HAND), "How many cards each seat gets, if there are enough to go round.",
        "the hand size",
        Role.RULE, Part.DEAL, Affects.DEALING, learned=True, needs=when.always,
        truisms=("length", "chops"), rests_on={},
        en="Each player gets {} card{s}.", vi="Mỗi người được chia {} lá.",
    )
    twos_in_sequences: bool = _setting(
        Flag(), "Whether a sequence may end in a 2.",
        {True: "allowing 2s in sequences", False: "barring 2s from sequences"},
        Role.RULE, Part.COMBINATIONS, Affects.PLAY, learned=True, needs=when.always, truisms=(),
        rests_on={},
        en={True: "A sequence may end in a 2.", False: "A sequence may not hold a 2."},
        vi={True: "Sảnh được kết thúc bằng 2.", False: "Sảnh không được có 2."},
    )
    pair_runs: bool = _setting(
        Flag(), "Whether three or more pairs in a row are a combination (đôi thông).",
        {True: "allowing runs of pairs", False: "barring runs of pairs"},
        Role.RULE, Part.COMBINATIONS, Affects.PLAY, learned=True, needs=when.always,
        truisms=("chops",), rests_on={},
        en="Three or more pairs in a row are a combination.",
        vi="Được đánh đôi thông, từ ba đôi trở lên.",
    )
    twos_in_pair_runs: bool = _setting(
        Flag(), "Whether a run of pairs may end in 2s.",
        {True: "allowing 2s in runs of pairs", False: "barring 2s from runs of pairs"},
        Role.RULE, Part.COMBINATIONS, Affects.PLAY, learned=True, needs=lambda t: t.rules.pair_runs,
        truisms=("chops",), rests_on={},
        en={True: "Pairs in a row may end in 2s.", False: "Pairs in a row may not hold 2s."},
        vi={True: "Đôi thông được kết thúc bằng 2.", False: "Đôi thông không được có 2."},
    )
    shortest_sequence: int = _setting(
        Whole(3, 12), "The fewest cards in a sequence.", "the shortest sequence",
        Role.RULE, Part.COMBINATIONS, Affects.PLAY, learned=True, needs=when.always, truisms=(),
        rests_on={},
        en="A sequence is {} or more ranks in a row, one card of each.",
        vi="Sảnh gồm từ {} lá có số liền nhau trở lên.",
    )
    triple_runs: bool = _setting(
        Flag(), "Whether three or more triples in a row, without 2s, are a combination.",
        {True: "allowing runs of triples", False: "barring runs of triples"},
        Role.RULE, Part.COMBINATIONS, Affects.PLAY, learned=True, needs=lambda t: t.hand_size >= 9,
        truisms=(), rests_on={},
        en="Three or more triples in a row, without 2s, are a combination.",
        vi="Được đánh từ ba sám cô liền trở lên, không có 2.",
    )
    quad_runs: bool = _setting(
        Flag(), "Whether two or more quads in a row, without 2s, are a combination.",
        {True: "allowing runs of quads", False: "barring runs of quads"},
        Role.RULE, Part.COMBINATIONS, Affects.PLAY, learned=True, needs=lambda t: t.hand_size >= 8,
        truisms=(), rests_on={},
        en="Two or more quads in a row, without 2s, are a combination.",
        vi="Được đánh từ hai tứ quý liền trở lên, không có 2.",
    )
    suited_lock: bool = _setting(
        Flag(), "Whether a sequence of one suit can be beaten only by another of one suit.",
        {True: "locking one-suit sequences", False: "unlocking one-suit sequences"},
        Role.RULE, Part.COMBINATIONS, Affects.PLAY, learned=True,
        needs=lambda t: not t.rules.follow_suit, truisms=(), rests_on={},
        en="A sequence of one suit is beaten only by another of one suit.",
        vi="Sảnh đồng chất chỉ bị chặn bởi sảnh đồng chất.",
    )
    follow_suit: bool = _setting(
        Flag(),
        "Whether a sequence is of one suit, a pair of one colour, and a play in the pile's suits "
        "(đồng chất, đồng màu).",
        {True: "having to follow suit", False: "not having to follow suit"},
        Role.RULE, Part.COMBINATIONS, Affects.PLAY, learned=True, needs=when.always, truisms=(),
        rests_on={"letting 2s and chops ignore the suit": lambda t: t.rules.follow_suit},
        en="Follow the pile's suits; 2s and chops are exempt. A sequence is of one suit, and a "
           "pair of one colour.",
        vi="Phải đánh cùng chất với bài trên bàn, trừ heo và khi chặt. Sảnh phải đồng chất, đôi "
           "phải đồng màu.",
    )
    chops: str | ChopRows = _setting(
        Chops(), "Which bombs take which plays (chặt).", "the chop table",
        Role.RULE, Part.CHOPS, Affects.PLAY, learned=True, needs=when.always, truisms=("chops",),
        rests_on={"letting a bomb chop only what its table lists": lambda t: t.chop_table},
        en={"none": "There are no chops.", ...: "Bombs chop: {}."},
        vi={"none": "Không có chặt.", ...: "Được chặt: {}."},
    )
    chop_led_bombs: bool = _setting(
        Flag(), "Whether a bomb can be chopped even if it was not itself played as a chop.",
        {True: "letting led bombs be chopped", False: "keeping led bombs safe from chops"},
        Role.RULE, Part.CHOPS, Affects.PLAY, learned=True, needs=when.chops_of_bombs,
        truisms=("chops",), rests_on={},
        en={True: "A bomb can be chopped even if it was led.",
            False: "A bomb can be chopped only if it was itself a chop."},
        vi={True: "Hàng đánh ra đầu vòng vẫn bị chặt.",
            False: "Hàng chỉ bị chặt khi chính nó vừa chặt."},
    )
    pass_locks_out: bool = _setting(
        Flag(), "Whether a seat that passes stays out until the pile clears.",
        {True: "locking out a player who passes", False: "letting a player back in after a pass"},
        Role.RULE, Part.TURNS, Affects.PLAY, learned=True, needs=when.three_players,
        truisms=("length",), rests_on={},
        en={True: "Once you pass, you are out until the pile clears.",
            False: "After a pass, you may still play later on the same pile."},
        vi={True: "Đã bỏ lượt thì phải chờ hết vòng.",
            False: "Bỏ lượt rồi vẫn được đánh tiếp trong vòng đó."},
    )
    chop_after_pass: str = _setting(
        Choice("any", "four_pairs", "never"),
        "Which chops a locked-out seat may still make (chặt không cần vòng).",
        {"any": "allowing any chop after a pass",
         "four_pairs": "allowing only four pairs to chop after a pass",
         "never": "barring chops after a pass"},
        Role.RULE, Part.CHOPS, Affects.PLAY, learned=True,
        needs=lambda t: t.rules.pass_locks_out and t.chop_table and t.players > 2,
        truisms=("chops",), rests_on={},
        en={"any": "You may chop even after you have passed.",
            "four_pairs": "After you have passed, you may chop only with four pairs in a row.",
            "never": "You may not chop after you have passed."},
        vi={"any": "Đã bỏ lượt vẫn được chặt.",
            "four_pairs": "Đã bỏ lượt thì chỉ được chặt bằng bốn đôi thông.",
            "never": "Đã bỏ lượt thì không được chặt."},
    )
    opening_includes_lowest: bool = _setting(
        Flag(), "Whether a seat that opens because of its lowest card has to play that card.",
        {True: "having to open with the lowest card", False: "letting the opener lead anything"},
        Role.RULE, Part.DEAL, Affects.PLAY, learned=True, needs=when.always, truisms=(),
        rests_on={},
        en={True: "Whoever has the lowest card opens the game, and must play that card.",
            False: "Whoever has the lowest card opens the game, with any play."},
        vi={True: "Ván đầu, ai có lá nhỏ nhất đi trước và phải đánh lá đó.",
            False: "Ván đầu, ai có lá nhỏ nhất đi trước và đánh gì cũng được."},
    )
    later_leader: str = _setting(
        Choice("winner", "lowest_card"), "Who opens each deal after a game's first.",
        {"winner": "letting the winner open the next deal",
         "lowest_card": "letting the lowest card open every deal"},
        Role.RULE, Part.DEAL, Affects.DEALING, learned=True,
        needs=lambda t: t.rules.deals_per_game > 1, truisms=("opener",), rests_on={},
        en={"winner": "The winner opens the next deal, with any play.",
            "lowest_card": "The lowest card opens every later deal too."},
        vi={"winner": "Các ván sau, người vừa về nhất đi trước.",
            "lowest_card": "Các ván sau, ai có lá nhỏ nhất cũng đi trước."},
    )
    after_going_out: str = _setting(
        Choice("beatable", "clear"),
        "Whether a seat's final play can still be beaten, or clears the pile at once.",
        {"beatable": "letting a final play be beaten",
         "clear": "clearing the pile when a player goes out"},
        Role.RULE, Part.ENDING, Affects.PLAY, learned=True, needs=when.play_after_going_out,
        truisms=(), rests_on={},
        en={"beatable": "A final play can be beaten. If it is not, the next player leads.",
            "clear": "The pile clears when a player goes out, and the next player leads."},
        vi={"beatable": "Nước về vẫn bị chặn. Không ai chặn thì người kế tiếp đi trước.",
            "clear": "Có người hết bài là hết vòng, và người kế tiếp đi trước."},
    )
    deal_ends: str = _setting(
        Choice("last_player", "first_out"),
        "Whether a deal goes on until one seat is left, or stops when first place is taken.",
        {"last_player": "playing on to the last player",
         "first_out": "ending at the first player out"},
        Role.RULE, Part.ENDING, Affects.PLAY, learned=True, needs=when.three_players,
        truisms=("length",), rests_on=when.RANKING_LOSERS,
        en={"last_player": "The deal goes on until only one player has cards.",
            "first_out": "The first player out ends the deal. The rest rank by fewest cards."},
        vi={"last_player": "Đánh cho đến khi chỉ một người còn bài.",
            "first_out": "Có người hết bài là ván kết thúc. Ai còn ít lá hơn xếp trên."},
    )
    finish_on_twos: str = _setting(
        Choice("allowed", "last_place", "forbidden"),
        "Whether a seat may go out on 2s, comes last for it, or may not.",
        {"allowed": "letting players go out on 2s",
         "last_place": "giving last place for going out on 2s",
         "forbidden": "forbidding going out on 2s"},
        Role.RULE, Part.ENDING, Affects.PLAY, learned=True, needs=when.always, truisms=(),
        rests_on={"giving last place to a leader who has only a 2 left":
                  lambda t: t.rules.finish_on_twos == "forbidden"},
        en={"allowed": "You may go out on 2s.", "last_place": "Going out on 2s puts you last.",
            "forbidden": "You may not go out on 2s. If you must lead a last 2, you come last."},
        vi={"allowed": "Được về bằng heo.", "last_place": "Về bằng heo thì bị xếp bét.",
            "forbidden": "Không được về bằng heo. Phải mở vòng bằng heo cuối thì xếp bét."},
    )
    instant_wins: tuple[str, ...] = _setting(
        Several(*INSTANT_WINS), "Which dealt hands win without a card being played (tới trắng).",
        "instant wins",
        Role.RULE, Part.DEAL, Affects.DEALING, learned=True, needs=when.always, truisms=(),
        rests_on={"letting the losers of an instant win tie, with no bills":
                  lambda t: t.rules.instant_wins},
        en="Instant wins, which end the deal before a card is played: {}.",
        vi="Tới trắng, thắng ngay khi chia: {}.",
    )
    instant_win_scores: bool = _setting(
        Flag(), "Whether an instant win also brings the points of the scoring, or only its price.",
        {True: "scoring an instant win like any other",
         False: "paying an instant win only its price"},
        Role.RULE, Part.POINTS, Affects.PAY, learned=False, needs=lambda t: t.rules.instant_wins,
        truisms=("swings",), rests_on={},
        en={True: "An instant win scores like any other win, and the losers tie.",
            False: "An instant win scores nothing but its price."},
        vi={True: "Tới trắng được tính điểm như về nhất; những người khác đồng hạng.",
            False: "Tới trắng chỉ ăn giá tới trắng."},
    )
    scoring: str | tuple[float, ...] = _setting(
        Scoring("places", "winner", "stakes", "cards_left", "pot"),
        "How a deal's result becomes points.",
        {"places": "scoring by place", "winner": "scoring only the winner",
         "stakes": "playing for stakes by place", "cards_left": "paying for each card left",
         "pot": "letting the winner take the pot"},
        Role.RULE, Part.POINTS, Affects.PAY, learned=True, needs=when.always, truisms=("swings",),
        rests_on=when.RANKING_LOSERS,
        en={"places": "Points go by place: {points}.",
            "winner": "The winner scores 1, and the others nothing.",
            "stakes": "The lower places pay the higher: {points}.",
            "cards_left": "Each loser pays the winner 1 for every card left.",
            "pot": "Each loser pays the winner 1.",
            ...: "From first place to last, a deal gives {points}."},
        vi={"places": "Tính điểm theo hạng: {points}.", "winner": "Chỉ người về nhất được 1 điểm.",
            "stakes": "Hạng dưới trả cho hạng trên: {points}.",
            "cards_left": "Mỗi người thua trả người về nhất 1 điểm cho mỗi lá còn lại.",
            "pot": "Mỗi người thua trả người về nhất 1 điểm.",
            ...: "Từ nhất đến bét, mỗi ván được {points} điểm."},
    )
    chop_payments: bool = _setting(
        Flag(), "Whether the last seat chopped on a pile pays for all that was chopped on it.",
        {True: "paying for chops", False: "not paying for chops"},
        Role.RULE, Part.POINTS, Affects.PAY, learned=True, needs=lambda t: t.chop_table,
        truisms=("swings",), rests_on={},
        en="Whoever is chopped last on a pile pays the chopper for all that was chopped on it.",
        vi="Ai bị chặt sau cùng phải trả người chặt cho tất cả bài bị chặt trong vòng đó.",
    )
    rotten_payments: bool = _setting(
        Flag(), "Whether a loser pays for the 2s and bombs left in its hand (thối).",
        {True: "paying for rotten cards", False: "not paying for rotten cards"},
        Role.RULE, Part.POINTS, Affects.PAY, learned=True, needs=when.always, truisms=("swings",),
        rests_on={"paying for rotten cards to the seat one place above": when.rots_to_the_next},
        en="A loser pays for each 2 left in the hand (a rotten card), to {rotten_payee}.",
        vi="Thua mà còn heo trên tay thì bị thối, và trả cho {rotten_payee}.",
    )
    rotten_bombs: bool = _setting(
        Flag(), "Whether bombs rot too, or only 2s (thối hàng).",
        {True: "letting bombs rot", False: "letting only 2s rot"},
        Role.RULE, Part.POINTS, Affects.PAY, learned=True, needs=lambda t: t.rules.rotten_payments,
        truisms=("swings",), rests_on={},
        en="Bombs left in the hand are rotten too.", vi="Hàng còn trên tay cũng bị thối.",
    )
    frozen: bool = _setting(
        Flag(),
        "Whether a seat that has played nothing when first place is taken is out, and pays (cóng).",
        {True: "freezing players who have not played", False: "freezing nobody"},
        Role.RULE, Part.ENDING, Affects.PLAY | Affects.PAY, learned=True, needs=when.always,
        truisms=("swings",),
        rests_on={"putting a frozen seat out at once, in last place": lambda t: t.rules.frozen},
        en="Play a card before the first player goes out, or you are frozen, and come last.",
        vi="Có người về nhất mà bạn chưa đánh lá nào thì bị cóng và xếp bét.",
    )
    frozen_factor: int = _setting(
        _FACTOR, "What a frozen seat's bill is multiplied by (cóng).",
        "the factor for being frozen",
        Role.FACTOR, Part.POINTS, Affects.PAY, learned=True,
        needs=lambda t: t.rules.frozen and when.bills(t), truisms=("swings",),
        rests_on=when.FACTORS_MULTIPLY,
        en="A frozen player's bill is ×{}.", vi="Bị cóng thì trả gấp {}.",
        on_a_bill=("being frozen", "cóng"),
    )
    three_spades_win_factor: int = _setting(
        _FACTOR,
        "What every bill is multiplied by when the winner goes out on the 3♠ alone (về 3 bích).",
        "the factor for winning on the 3♠",
        Role.FACTOR, Part.POINTS, Affects.PAY, learned=True, needs=when.bills, truisms=("swings",),
        rests_on=when.FACTORS_MULTIPLY,
        en="If the winner's last play is the single 3♠, every bill is ×{}.",
        vi="Về nhất bằng lá 3♠ lẻ thì mọi người trả gấp {}.",
        on_a_bill=("the win on the 3♠", "về 3 bích"),
    )
    three_spades_loss_factor: int = _setting(
        _FACTOR,
        "What the bill of a seat that is left holding the 3♠ is multiplied by (thối 3 bích).",
        "the factor for being left with the 3♠",
        Role.FACTOR, Part.POINTS, Affects.PAY, learned=True, needs=when.bills, truisms=("swings",),
        rests_on=when.FACTORS_MULTIPLY,
        en="Left with the 3♠, your bill is ×{}.", vi="Thối 3♠ thì trả gấp {}.",
        on_a_bill=("holding the 3♠", "thối 3 bích"),
    )
    must_block: bool = _setting(
        Flag(),
        "Whether a seat that lets the next one win on a single it could stop pays every bill (đền "
        "bài).",
        {True: "having to block the winner", False: "not having to block the winner"},
        Role.RULE, Part.POINTS, Affects.PAY, learned=True,
        needs=lambda t: when.bills(t) and t.players > 2, truisms=("swings",),
        rests_on={"judging a failure to block only at the moment when the winner goes out":
                  lambda t: t.rules.must_block},
        en="If the next player wins on your single while you hold a card that would have stopped "
           "it, you pay every bill.",
        vi="Đền bài: bạn đánh lá lẻ để người kế tiếp về nhất, trong khi có lá chặn được, thì phải "
           "trả thay cả bàn.",
        on_a_bill=("not blocking", "đền bài"),
    )
    bill_cap: float = _setting(
        _PRICE, "The most that one seat pays in bills in a deal; 0 is no cap.", "the cap on bills",
        Role.CAP, Part.POINTS, Affects.PAY, learned=True, needs=when.bills, truisms=("swings",),
        rests_on={},
        en="Nobody pays more than {} in bills in one deal.",
        vi="Mỗi ván, không ai phải trả người về nhất quá {} điểm, chưa kể chặt.",
        on_a_bill=("the cap on bills", "mức trần"),
    )
    cheating: bool = _setting(
        Flag(), "Whether a seat may try to peek, sneak and pocket.",
        {True: "allowing cheating", False: "barring cheating"},
        Role.RULE, Part.EXTRAS, Affects.PLAY | Affects.CHANCE, learned=False, needs=when.always,
        truisms=(), rests_on={},
        en="Once a deal each, you may peek at a hand, sneak a card under a play, and pocket a "
           "card for the next deal.",
        vi="Mỗi ván được nhìn trộm bài, tuồn một lá và giấu một lá cho ván sau, mỗi kiểu một lần.",
    )
    shots: bool = _setting(
        Flag(), "Whether losers and caught cheats drink.",
        {True: "playing for shots", False: "playing without shots"},
        Role.RULE, Part.EXTRAS, Affects.CHANCE, learned=False, needs=when.always, truisms=(),
        rests_on={},
        en="A caught cheat takes a shot, as does whoever comes last twice in a row. Two players "
           "push the glass toward the loser instead.",
        vi="Bị bắt ăn gian hoặc về bét hai ván liền thì uống một ly. Bàn hai người thì đẩy ly dần "
           "về phía người thua.",
    )
    auto_knock_seconds: int = _setting(
        Whole(0, 3600), "How long a person has to move; 0 is no clock. Simulations ignore it.",
        "the seconds allowed for a move",
        Role.RULE, Part.EXTRAS, Affects.NOTHING, learned=False, needs=when.always, truisms=(),
        rests_on={},
        en="You have {} second{s} a turn. Then you pass, or lead your lowest card.",
        vi="Mỗi lượt có {} giây. Hết giờ thì bỏ lượt, hoặc đánh lá nhỏ nhất nếu bạn đi trước.",
    )
    price_black_two: float = _setting(
        _PRICE, "What a chopped or rotten 2♠ or 2♣ costs (heo đen).", "the price of a black 2",
        Role.STAKE, Part.PRICES, Affects.PAY, learned=True, needs=when.priced_twos,
        truisms=("swings",), rests_on={},
        en="A black 2 costs {}.", vi="Heo đen: {} điểm.",
    )
    price_red_two: float = _setting(
        _PRICE, "What a chopped or rotten 2♦ or 2♥ costs (heo đỏ).", "the price of a red 2",
        Role.STAKE, Part.PRICES, Affects.PAY, learned=True, needs=when.priced_twos,
        truisms=("swings",), rests_on={},
        en="A red 2 costs {}.", vi="Heo đỏ: {} điểm.",
    )
    price_three_pairs: float = _setting(
        _PRICE, "What a chopped or rotten run of 3 pairs costs (ba đôi thông).",
        "the price of three pairs",
        Role.STAKE, Part.PRICES, Affects.PAY, learned=True, needs=when.priced_pairs,
        truisms=("swings",), rests_on={},
        en="Three pairs in a row cost {}.", vi="Ba đôi thông: {} điểm.",
    )
    price_quad: float = _setting(
        _PRICE, "What 4 or more of a kind cost, chopped or rotten (tứ quý).", "the price of a quad",
        Role.STAKE, Part.PRICES, Affects.PAY, learned=True, needs=when.priced_bombs,
        truisms=("swings",), rests_on={},
        en="Four of a kind cost {}.", vi="Tứ quý: {} điểm.",
    )
    price_four_pairs: float = _setting(
        _PRICE, "What a chopped or rotten run of 4 or more pairs costs (bốn đôi thông).",
        "the price of four pairs",
        Role.STAKE, Part.PRICES, Affects.PAY, learned=True, needs=when.priced_pairs,
        truisms=("swings",), rests_on={},
        en="Four or more pairs in a row cost {}.", vi="Bốn đôi thông trở lên: {} điểm.",
    )
    price_frozen: float = _setting(
        _PRICE, "What a frozen seat pays the winner.", "the price of being frozen",
        Role.STAKE, Part.PRICES, Affects.PAY, learned=True, needs=lambda t: t.rules.frozen,
        truisms=("swings",), rests_on={},
        en="A frozen player pays the winner {}.", vi="Bị cóng: trả người về nhất {} điểm.",
    )
    price_instant_win: float = _setting(
        _PRICE, "What each other seat pays for an instant win.", "the price of an instant win",
        Role.STAKE, Part.PRICES, Affects.PAY, learned=False, needs=lambda t: t.rules.instant_wins,
        truisms=("swings",), rests_on={},
        en="An instant win collects {} from each player.", vi="Tới trắng: ăn mỗi người {} điểm.",
    )
    catch_chance: float = _setting(
        Chance(), "The chance that a cheat is caught.", "the chance of catching a cheat",
        Role.ASSUMPTION, Part.EXTRAS, Affects.CHANCE, learned=False,
        needs=lambda t: t.rules.cheating, truisms=(), rests_on=when.ASSUMED,
        en="A cheat is caught {}% of the time.", vi="Khả năng bị bắt ăn gian là {}%.",
    )
    courtesy_chance: float = _setting(
        Chance(), "The chance that a seat joins in when another drinks.",
        "the chance of a courtesy shot",
        Role.ASSUMPTION, Part.EXTRAS, Affects.CHANCE, learned=False, needs=lambda t: t.rules.shots,
        truisms=(), rests_on=when.ASSUMED,
        en="When someone drinks, each other player joins in {}% of the time.",
        vi="Khi có người uống, mỗi người khác có {}% khả năng uống cùng.",
    )
    blunder_chance: float = _setting(
        Chance(), "The chance, for each shot drunk, that a seat misses a turn it could pass on.",
        "the chance of a blunder",
        Role.ASSUMPTION, Part.EXTRAS, Affects.CHANCE, learned=False, needs=lambda t: t.rules.shots,
        truisms=(), rests_on=when.ASSUMED,
        en="Each shot adds {}% to your chance of missing a turn.",
        vi="Mỗi ly làm tăng {}% khả năng bạn lỡ lượt.",
    )
    # fmt: on

    def __post_init__(self) -> None:
        if self.follow_suit and self.decks not in ("auto", 1):
            raise BadInput(
                f"follow_suit needs a single deck, but decks is {self.decks}. "
                "Set decks = 1 or follow_suit = false."
            )

        if self.finish_on_twos == "forbidden" and self.hand_size == 1:
            raise BadInput(
                "finish_on_twos = forbidden needs hands of two cards or more, but hand_size is 1. "
                "Raise hand_size, or set finish_on_twos = last_place."
            )

    def __repr__(self) -> str:
        return f"<Rules {self.name!r}; .settings() lists them>"

    def settings(self) -> dict[str, Any]:
        """Every setting as plain data, fit for JSON."""
        return {key: each.kind.to_json(getattr(self, key)) for key, each in SETTINGS.items()}

    def for_table(self, players: int) -> Seated:
        """What these rules come to at a table of this size."""
        return seat_table(self, players)


def is_combination(shape: Shape, rules: Rules) -> bool:
    """Whether these rules let that shape be played."""
    sequences = shape.ranks >= rules.shortest_sequence
    runs = sequences, rules.pair_runs, rules.triple_runs, rules.quad_runs
    return shape.ranks == 1 or runs[shape.width - 1]


def has_payments(rules: Rules) -> bool:
    """Whether one seat can come to pay another, apart from the scoring."""
    paid_wins = bool(rules.instant_wins and rules.price_instant_win)
    prices = rules.chop_payments or rules.rotten_payments or rules.frozen or paid_wins
    return prices or (adjusts_bills(rules) and rules.scoring in ("cards_left", "pot"))


def adjusts_bills(rules: Rules) -> bool:
    """Whether a loser's bill can be multiplied, be capped, or fall on another seat."""
    adjusting = (each for each in SETTINGS.values() if each.on_a_bill)
    return not all(each.is_off(getattr(rules, each.key)) for each in adjusting)


SETTINGS: Mapping[str, Setting] = MappingProxyType(
    {each.name: each.metadata["declare"](each.name) for each in fields(Rules) if each.metadata}
)


def find_setting(key: str) -> Setting:
    """The setting with this key, in any letter case and with hyphens or underscores."""
    name = plain_word(key)
    if name == "players":
        raise BadInput("'players' is not a setting of the rules. Use --players.")
    if name not in SETTINGS:
        raise unknown("setting", key, SETTINGS)
    return SETTINGS[name]
