// Cards, from codes such as "10H". Whatever colour says, the suit's shape says too.

import { classes, h, icon } from "./dom.js";
import { t } from "./words/index.js";

/** @param {string} card */
export const rankOf = (card) => card.slice(0, -1);

/** @param {string} card */
const isRed = (card) => "DH".includes(card.slice(-1));

/** For a screen reader. @param {string[]} cards */
export function spoken(cards) {
  return cards.map((card) => t.card(rankOf(card), card.slice(-1))).join(", ");
}

/** @param {string} card */
export function face(card) {
  const suit = card.slice(-1);
  return h(
    "span",
    { class: classes({ card: true, red: isRed(card) }), "aria-hidden": "true" },
    h("span", { class: "corner" }, h("b", {}, rankOf(card)), icon(suit)),
    icon(suit),
  );
}

/** Small cards that fit in a line of text. @param {string[]} cards */
export function chips(cards) {
  return h(
    "span",
    { class: "chips", role: "img", "aria-label": spoken(cards) },
    cards.map((card) =>
      h(
        "span",
        { class: classes({ chip: true, red: isRed(card) }) },
        rankOf(card),
        icon(card.slice(-1)),
      ),
    ),
  );
}

/** A play's cards, or the word for a pass. @param {string[]} cards */
export function playOrPass(cards) {
  return cards.length ? chips(cards) : h("b", {}, t.pass);
}
