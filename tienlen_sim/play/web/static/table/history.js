// Opening a finished deal again: its points, its bills and its moves.

import { h, openDialog } from "../dom.js";
import { t } from "../words/index.js";
import { eventLine } from "./story.js";
import { tally } from "./tally.js";

/** A button for each finished deal. @param {Deal} game @param {Send} send */
export function dealButtons({ points }, send, shown = 0) {
  const buttons = points.map((_, index) => {
    const number = index + 1;
    const onclick = () => send({ type: "deal", number });
    return h(
      "button",
      { onclick, disabled: number === shown, "aria-label": t.dealNumber(number) },
      String(number),
    );
  });
  return buttons.length > 0 && h("nav", { class: "deals" }, h("span", {}, t.openDeal), buttons);
}

/** @param {Room} room @param {Deal} game @param {Send} send */
export function showDeal(room, game, send) {
  if (room.you === null || !room.game) return;
  const seats = room.seats.map((seat) => ({ ...seat, ready: false }));
  const dealt = { you: room.you, seats, game };
  const moves = h(
    "ol",
    { class: "story" },
    game.story.map((event) => eventLine(dealt, event)),
  );
  const content = [
    dealButtons(room.game, send, game.deal),
    ...tally(dealt),
    h("h3", {}, t.moves),
    moves,
  ];
  openDialog(t.dealOf(game.deal, game.deals), h("div", { class: "stack history" }, content));
}
