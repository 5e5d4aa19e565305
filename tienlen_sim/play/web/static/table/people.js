// Who sits in a seat.

import { h, icon } from "../dom.js";
import { t } from "../words/index.js";

/** A computer is named after an animal of the zodiac. @param {Named} room @param {number} seat @returns {Who} */
export function who(room, seat) {
  if (seat === room.you) return { name: t.you, you: true };
  const round = Math.floor(seat / t.computers.length);
  const animal = `${t.computers[seat % t.computers.length]}${round ? ` ${round + 1}` : ""}`;
  return { name: (room.game ?? room).seats[seat]?.name ?? animal, you: false };
}

/** @param {string | null} name A person's, which may be empty. @param {number} seat */
export function avatar(name, seat) {
  const [initial] = name?.toUpperCase() ?? "";
  const element = h(
    "span",
    { class: "avatar", "aria-hidden": "true" },
    initial ?? icon(name === null ? "robot" : "person"),
  );
  element.style.setProperty("--hue", String((40 + seat * 137) % 360));
  return element;
}

/** Whether a seat's cards left say more than its place. @param {Deal} game @param {Seat} seat */
export const isUnplaced = (game, seat) => !game.places_pay && seat.place > 1 && seat.cards > 0;
