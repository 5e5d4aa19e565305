"""The PettingZoo environment."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from pettingzoo import AECEnv

from tienlen_sim.drivers.games.game import Game
from tienlen_sim.drivers.seats.bots.seats import Bots
from tienlen_sim.drivers.seats.seated_entrant import describe_position
from tienlen_sim.errors import BadInput, unknown
from tienlen_sim.experiments.common.planning import choose_seed
from tienlen_sim.kit.entrant import Entrant
from tienlen_sim.rl.encoding import ACTIONS, FEATURES, action_move, observe
from tienlen_sim.rl.snapshot import restore, snapshot_of
from tienlen_sim.rules import Rules

_MOST_GAMES_WITHOUT_A_TURN = 1000


class TienLenEnv(AECEnv):  # type: ignore[misc]
    """An agent's reward is its points for a deal, paid when the deal ends."""

    metadata: ClassVar = {
        "name": "tienlen_v1",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: Rules, seats: Sequence[Entrant | None], render_mode: str | None):
        super().__init__()
        if render_mode not in (None, "ansi", "human"):
            raise unknown("render_mode", str(render_mode), ["ansi", "human"])
        self.render_mode = render_mode
        self._rules, self._entrants = rules, tuple(seats)
        self._set_the_table()
        self._seats = {f"player_{seat}": seat for seat, taken in enumerate(seats) if not taken}
        self._seed, self._block = choose_seed(None), -1
        self.possible_agents = list(self._seats)
        self.agents: list[str] = []
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, 1, (FEATURES,), np.float32),
                action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
            )
            for agent in self._seats
        }

    def __getstate__(self) -> dict[str, Any]:
        """A copy goes on from the same position by itself. It starts any bot afresh."""
        state = vars(self) | {"_game": snapshot_of(self._game.view_of(0)._scene)}
        del state["_bots"]
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self._set_the_table()
        restore(self._game.view_of(0)._scene, state["_game"])

    def observation_space(self, agent: str) -> Any:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: object = None) -> None:
        """Begin the first game of a seed or, without one, the next game.

        A game in which no agent would have a turn is left out.
        """
        if seed is not None:
            self._seed, self._block = choose_seed(seed) % 2**63, -1
        for _ in range(_MOST_GAMES_WITHOUT_A_TURN):
            self._block += 1
            self._game.restart(self._seed, self._block)
            self._play_to_an_agent()
            if not self._game.over:
                break
        else:
            raise BadInput("Under these rules every deal ends before an agent has a turn.")
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards, self._paid = dict(self.rewards), dict(self.rewards)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict(self.terminations)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._skip_agent_selection = None

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        return observe(self._game.view_of(self._seats[agent]))

    def step(self, action: int | None) -> None:
        if not self.agents:
            raise BadInput("No game is under way. Call reset() first.")
        game, agent = self._game, self.agent_selection
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise BadInput(f"{agent} is still playing, and needs an action.")
        game.step(action_move(game.view, action))
        self._play_to_an_agent()
        self._cumulative_rewards[agent] = 0.0
        for each, seat in self._seats.items():
            score = game.view_of(seat).score(seat)
            self.rewards[each], self._paid[each] = score - self._paid[each], score
            self.terminations[each] = game.over
        self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        text = "No deal is under way."
        if not self._game.deal_over:
            text = describe_position(self._game.view)
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        self._bots.close()

    def _set_the_table(self) -> None:
        self._bots = Bots()
        self._game = Game(self._rules, self._entrants, 0, bots=self._bots)

    def _play_to_an_agent(self) -> None:
        game = self._game
        while not game.over:
            if game.deal_over:
                game.start_deal()
            elif (agent := f"player_{game.turn}") in self._seats:
                self.agent_selection = agent
                return
            else:
                game.step(game.decide())
