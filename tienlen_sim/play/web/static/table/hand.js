// The player's cards, and which of them are chosen.

import { face, rankOf, spoken } from "../cards.js";
import { animate, fill, h } from "../dom.js";
import { t } from "../words/index.js";

export class Hand {
  element = h("div", { class: "hand", role: "toolbar", "aria-label": t.yourHand });
  /** @type {string[]} */
  #cards = [];
  /** @type {HTMLButtonElement[]} */
  #buttons = [];
  /** Places in the hand and not cards, since several decks can deal a card twice. @type {Set<number>} */
  #picked = new Set();
  #cursor = 0;

  /** @param {() => void} onChange */
  constructor(onChange) {
    this.onChange = onChange;
  }

  get chosen() {
    return this.#cards.filter((_, place) => this.#picked.has(place));
  }

  /** Cards outside `usable` are dimmed. @param {string[]} cards @param {string[] | undefined} usable @param {boolean} dealt */
  show(cards, usable, dealt) {
    if (dealt || cards.join() !== this.#cards.join()) this.#replace(cards, dealt);
    this.#buttons.forEach((button, place) => {
      button.classList.toggle("useless", usable?.includes(cards[place] ?? "") === false);
    });
  }

  /** Choose exactly these. @param {string[]} cards */
  pick(cards) {
    this.#picked.clear();
    for (const card of cards) {
      this.#picked.add(
        this.#cards.findIndex((held, place) => held === card && !this.#picked.has(place)),
      );
    }
    this.#changed();
  }

  /** Choose one more card of a rank or, if all are chosen, put them back. @param {string} rank */
  pickRank(rank) {
    const places = [...this.#cards.keys()].filter(
      (place) => rankOf(this.#cards[place] ?? "") === rank,
    );
    const free = places.find((place) => !this.#picked.has(place));
    if (free === undefined) for (const place of places) this.#picked.delete(place);
    else this.#picked.add(free);
    this.#cursor = free ?? this.#cursor;
    this.#changed();
    this.focus();
  }

  /** @param {number} steps */
  moveCursor(steps) {
    const size = this.#cards.length;
    if (size && this.element.contains(document.activeElement))
      this.#cursor = (this.#cursor + steps + size) % size;
    this.#mark();
    this.focus();
  }

  focus() {
    this.#buttons[this.#cursor]?.focus({ preventScroll: true });
  }

  /** @param {string[]} cards @param {boolean} dealt */
  #replace(cards, dealt) {
    const hadFocus = this.element.contains(document.activeElement);
    const before = new Map(
      this.#buttons.map((button, place) => [this.#cards[place], button.getBoundingClientRect()]),
    );
    this.#cards = cards;
    this.#picked.clear();
    this.#cursor = dealt ? 0 : Math.max(Math.min(this.#cursor, cards.length - 1), 0);
    this.#buttons = cards.map((card, place) =>
      h(
        "button",
        { "aria-label": spoken([card]), "data-card": card, onclick: () => this.#toggle(place) },
        face(card),
      ),
    );
    this.element.style.setProperty(
      "--across",
      String(cards.length > 7 ? Math.ceil(cards.length / 2) : 7),
    );
    fill(this.element, this.#buttons);
    this.#buttons.forEach((button, place) => {
      const from = before.get(cards[place]);
      const to = button.getBoundingClientRect();
      if (dealt || !from)
        animate(button, [{ translate: "0 -60px", opacity: 0 }, {}], 260, place * 30);
      else animate(button, [{ translate: `${from.x - to.x}px ${from.y - to.y}px` }, {}], 260);
    });
    this.#mark();
    if (hadFocus) this.focus();
  }

  /** @param {number} place */
  #toggle(place) {
    if (!this.#picked.delete(place)) this.#picked.add(place);
    this.#cursor = place;
    this.#changed();
  }

  #changed() {
    this.#mark();
    this.onChange();
  }

  #mark() {
    this.#buttons.forEach((button, place) => {
      button.setAttribute("aria-pressed", String(this.#picked.has(place)));
      button.tabIndex = place === this.#cursor ? 0 : -1;
    });
  }
}
