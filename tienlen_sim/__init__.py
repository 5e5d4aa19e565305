"""Tiến Lên (Thirteen), simulated. The names here are the whole public API.

Each is imported on first use, so that the command line starts quickly.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from tienlen_sim.version import __version__ as __version__

_HOMES = {
    "ACE": "cards",
    "TWO": "cards",
    "BadInput": "errors",
    "RunFailed": "errors",
    "Rules": "rules",
    "load_rules": "rules",
    "Verdict": "drivers.positions.judge",
    "judge": "drivers.positions.judge",
    "legal_plays": "drivers.positions.judge",
    # Writing a strategy
    "Card": "engine.cardset",
    "Cards": "engine.cardset",
    "Guess": "kit.guess",
    "Move": "engine.move",
    "PASS": "engine.move",
    "Param": "kit.parameters",
    "Split": "kit.split",
    "View": "kit.view",
    "load_strategy": "kit.loader",
    "open_data": "kit.source",
    "strategy": "kit.strategy",
    # Experiments
    "Result": "experiments.common.result",
    "compare": "experiments.comparison",
    "design": "experiments.design.ask",
    "effects": "experiments.effects.ask",
    "odds": "experiments.odds.ask",
    "open_run": "experiments.registry",
    "review": "experiments.review.ask",
    "simulate": "experiments.simulation.ask",
    "tournament": "experiments.tournament",
    "train": "experiments.training.ask",
    "tune": "experiments.tuning.ask",
    "write_report": "report.writing",
    # At a real table
    "advise_deal": "play.advice.deal",
    "hand_worth": "experiments.review.hand_worth",
    "rate": "experiments.rating.result",
    "rule_sheet": "play.rule_sheet",
    "write_game": "experiments.game_text",
    # Reinforcement learning
    "action_move": "rl.encoding",
    "observe": "rl.encoding",
    "pettingzoo_env": "rl.making",
}
__all__ = list(_HOMES)

if TYPE_CHECKING:
    from tienlen_sim.cards import ACE as ACE
    from tienlen_sim.cards import TWO as TWO
    from tienlen_sim.drivers.positions.judge import Verdict as Verdict
    from tienlen_sim.drivers.positions.judge import judge as judge
    from tienlen_sim.drivers.positions.judge import legal_plays as legal_plays
    from tienlen_sim.engine.cardset import Card as Card
    from tienlen_sim.engine.cardset import Cards as Cards
    from tienlen_sim.engine.move import PASS as PASS
    from tienlen_sim.engine.move import Move as Move
    from tienlen_sim.errors import BadInput as BadInput
    from tienlen_sim.errors import RunFailed as RunFailed
    from tienlen_sim.experiments.common.result import Result as Result
    from tienlen_sim.experiments.comparison import compare as compare
    from tienlen_sim.experiments.design.ask import design as design
    from tienlen_sim.experiments.effects.ask import effects as effects
    from tienlen_sim.experiments.game_text import write_game as write_game
    from tienlen_sim.experiments.odds.ask import odds as odds
    from tienlen_sim.experiments.rating.result import rate as rate
    from tienlen_sim.experiments.registry import open_run as open_run
    from tienlen_sim.experiments.review.ask import review as review
    from tienlen_sim.experiments.review.hand_worth import hand_worth as hand_worth
    from tienlen_sim.experiments.simulation.ask import simulate as simulate
    from tienlen_sim.experiments.tournament import tournament as tournament
    from tienlen_sim.experiments.training.ask import train as train
    from tienlen_sim.experiments.tuning.ask import tune as tune
    from tienlen_sim.kit.guess import Guess as Guess
    from tienlen_sim.kit.loader import load_strategy as load_strategy
    from tienlen_sim.kit.parameters import Param as Param
    from tienlen_sim.kit.source import open_data as open_data
    from tienlen_sim.kit.split import Split as Split
    from tienlen_sim.kit.strategy import strategy as strategy
    from tienlen_sim.kit.view import View as View
    from tienlen_sim.play.advice.deal import advise_deal as advise_deal
    from tienlen_sim.play.rule_sheet import rule_sheet as rule_sheet
    from tienlen_sim.report.writing import write_report as write_report
    from tienlen_sim.rl.encoding import action_move as action_move
    from tienlen_sim.rl.encoding import observe as observe
    from tienlen_sim.rl.making import pettingzoo_env as pettingzoo_env
    from tienlen_sim.rules import Rules as Rules
    from tienlen_sim.rules import load_rules as load_rules
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
        return value

    def __dir__():
        return [*_HOMES, "__version__"]
