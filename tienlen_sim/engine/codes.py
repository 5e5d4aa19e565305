"""The numbers by which the engine says what happened. None of them is stored."""

# How a turn ended.
LEAD, BEAT, CHOP, PASSED, CHEATED = range(5)

# Why a move is refused.
(
    NOT_A_MOVE,
    DEAL_IS_OVER,
    LEADER_MUST_PLAY,
    NOT_IN_HAND,
    NO_COMBINATION,
    MUST_INCLUDE_LOWEST,
    MIXED_SUITS,
    LOCKED_OUT,
    WRONG_SHAPE,
    TOO_LOW,
    WRONG_SUITS,
    NO_CHEATING,
    CHEAT_USED,
    NO_SUCH_OPPONENT,
    CARD_MUST_STAY,
    SUIT_IS_LOCKED,
    ENDS_ON_TWOS,
) = range(-1, -18, -1)

# The kinds of `Event`, and what its other fields then hold.
(
    CHOPPED,  # other: the seat chopped; detail: the target; flag: after passing
    OVER_CHOPPED,  # the same, on a chop
    BOMB_PLAYED,  # four or more of a kind or a run of pairs, played without chopping
    PEEKED,  # other: the seat looked at; flag: caught
    SNEAKED,  # detail: the card; flag: caught
    POCKETED,  # detail: the card; flag: caught
    SWAPPED,  # other: the seat traded with, or NOBODY; detail: the card; amount: the card given
    SHOT,  # detail: one of SHOT_REASONS
    COURTESY_SHOT,
    BLUNDER,
    DRAGON_DEALT,
    INSTANT_WIN,  # detail: one of INSTANT_WINS
    FROZEN,
    PAYMENT,  # other: the seat paid; detail: one of PAYMENT_REASONS; amount
    STUCK,
    FAILED_TO_BLOCK,
) = range(16)

SHOT_REASONS = ("glass", "losses", "caught")
FOR_GLASS, FOR_LOSSES, FOR_CHEATING = range(3)
PAYMENT_REASONS = (
    *("chop", "rotten", "frozen", "instant_win"),
    *("frozen_factor", "three_spades_win_factor", "three_spades_loss_factor", "must_block"),
    "bill_cap",
)
FOR_CHOP, FOR_ROTTEN, FOR_FROZEN, FOR_INSTANT_WIN = range(4)
FOR_FROZEN_FACTOR, FOR_THREE_SPADES_WIN, FOR_THREE_SPADES_LOSS, FOR_NOT_BLOCKING = range(4, 8)
FOR_THE_CAP = 8
FACTORS = (FOR_FROZEN_FACTOR, FOR_THREE_SPADES_WIN, FOR_THREE_SPADES_LOSS)  # in the order applied

NOBODY = NO_CARD = -1
