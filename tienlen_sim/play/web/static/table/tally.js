// The end of a deal: everyone's place and points, and who pays what.

import { h } from "../dom.js";
import { scoreTable } from "../screens/frame.js";
import { inOrder } from "../screens/results.js";
import { number, t } from "../words/index.js";
import { isUnplaced, who } from "./people.js";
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
  const seat = /** @type {Seat} */ (game.seats[you]);
  const points = number(seat.points, true);
  return isUnplaced(game, seat) ? t.dealLost(seat.cards, points) : t.dealResult(seat.place, points);
}

/** @param {Seated} room */
export function tally(room) {
  const { seats, story } = room.game;
  const rows = inOrder(seats.map(({ place }) => place)).map((index) => {
    const seat = /** @type {Seat} */ (seats[index]);
    const left = seat.cards > 0 && t.cardsLeft(seat.cards);
    const unplaced = isUnplaced(room.game, seat);
    const standing = unplaced ? t.cardsLeft(seat.cards) : t.place(seat.place);
    const note = room.seats[index]?.ready ? t.ready : !unplaced && left;
    const name = [h("bdi", {}, who(room, index).name), note && h("small", {}, note)];
    return {
      cells: [standing, name, number(seat.points, true), number(seat.score)],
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
