// The end of a deal: everyone's place and points, and who pays what.

import { chips } from "../cards.js";
import { h } from "../dom.js";
import { inOrder, scoreTable } from "../screens/frame.js";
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

/** @param {Dealt} room */
export function dealResult({ game, you }) {
  const seat = /** @type {Seat} */ (game.seats[you]);
  const points = number(seat.points, true);
  return isUnplaced(game, seat) ? t.dealLost(seat.cards, points) : t.dealResult(seat.place, points);
}

/** @param {Dealt} room */
export function tally(room) {
  const { seats, story, hand, places_pay, for_place } = room.game;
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
  const lines = events.map((event) => eventLine(room, event));
  if (places_pay && events.some(({ to }) => to !== undefined))
    lines.unshift(h("li", {}, t.forYourPlace(number(for_place, true))));
  if (hand.length) lines.unshift(h("li", { class: "pass-event" }, t.youStillHeld, chips(hand)));
  return [
    h("h2", {}, dealResult(room)),
    lines.length > 0 && h("ul", { class: "story bills" }, lines),
    scoreTable([t.rank, t.player, t.thisDeal, t.total], rows),
  ];
}
