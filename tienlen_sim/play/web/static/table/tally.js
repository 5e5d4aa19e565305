// The end of a deal: everyone's place and points, and who pays what.

import { h } from "../dom.js";
import { scoreTable } from "../screens/frame.js";
import { inOrder } from "../screens/results.js";
import { number, t } from "../words/index.js";
import { who } from "./people.js";
import { eventLine } from "./story.js";

const ON_THE_TALLY = [
  "instant_win",
  "dragon",
  "frozen",
  "stuck",
  "failed_to_block",
  "payment",
  "bill",
  "shot",
];

/** @param {Seated} room */
export function dealResult({ game, you }) {
  return t.dealResult(game.seats[you]?.place ?? 0, number(game.seats[you]?.points ?? 0, true));
}

/** @param {Seated} room */
export function tally(room) {
  const { seats, story } = room.game;
  const rows = inOrder(seats.map(({ place }) => place)).map((index) => {
    const seat = /** @type {Seat} */ (seats[index]);
    const note = room.seats[index]?.ready ? t.ready : seat.cards > 0 && t.cardsLeft(seat.cards);
    const name = [h("bdi", {}, who(room, index).name), note && h("small", {}, note)];
    return {
      cells: [t.place(seat.place), name, number(seat.points, true), number(seat.score)],
      style: index === room.you ? "you" : "",
    };
  });
  const events = story.filter(({ type }) => ON_THE_TALLY.includes(type));
  return [
    h("h2", {}, dealResult(room)),
    scoreTable([t.rank, t.player, t.thisDeal, t.total], rows),
    events.length > 0 &&
      h(
        "ul",
        { class: "story" },
        events.map((event) => eventLine(room, event)),
      ),
  ];
}
