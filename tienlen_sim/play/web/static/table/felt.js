// The seats round the table, and the pile between them.

import { chips, face, spoken } from "../cards.js";
import { animate, classes, fill, h, icon, unseen } from "../dom.js";
import { number, t } from "../words/index.js";
import { avatar, isUnplaced, who } from "./people.js";
import { eventLine, isNews } from "./story.js";

const MOST_ROUND_THE_TABLE = 8;
const NEWS_SHOWN = 3;
const READING = 10_000; // ms

export class Felt {
  #seats = h("ol", { class: "seats", "aria-label": t.atTheTable });
  #plays = h("div", { class: "plays", role: "img" });
  #caption = h("p", { class: "caption" });
  #extras = h("div", { class: "extras" });
  #news = h("ul", { class: "flash", "aria-hidden": "true" });
  element = h(
    "section",
    { class: "felt" },
    this.#seats,
    h("div", { class: "pile" }, this.#plays, this.#caption, this.#extras),
    this.#news,
  );
  #onPile = "";
  #readUntil = 0; // a long list of seats follows the turn, except after it was scrolled by hand

  constructor() {
    const read = () => {
      this.#readUntil = performance.now() + READING;
    };
    for (const type of ["wheel", "touchmove", "pointerdown", "keydown"])
      this.#seats.addEventListener(type, read, { passive: true });
  }

  /** `fresh` are the events since the last call. @param {Seated} room @param {TableEvent[]} fresh */
  show(room, fresh) {
    const { seats } = room.game;
    const crowded = seats.length > MOST_ROUND_THE_TABLE;
    this.element.classList.toggle("crowded", crowded);
    this.element.dataset.seats = String(seats.length);
    this.#seats.tabIndex = crowded ? 0 : -1;
    const clockwise = seats.map((_, step) => (room.you + step) % seats.length);
    fill(
      this.#seats,
      clockwise.map((seat) => seatPlate(room, seat)),
    );
    const mover = this.#seats.querySelector(".to-move");
    const isBeingRead = performance.now() < this.#readUntil;
    if (crowded && mover instanceof HTMLElement && !isBeingRead)
      this.#seats.scrollTop = mover.offsetTop - this.#seats.clientHeight / 2;
    this.#showPile(room, fresh);
    fill(
      this.#extras,
      glass(room),
      seats.map(
        ({ peeked }, seat) =>
          peeked.length > 0 && h("p", {}, `${who(room, seat).name}: `, chips(peeked)),
      ),
    );
    for (const event of fresh.filter(({ type }) => type === "pass" || type === "out")) {
      const badge = this.#plate(event.seat)?.querySelector(".badge");
      if (badge) animate(badge, [{ scale: 1.8, opacity: 0 }, {}], 350);
    }
    if (room.game.phase === "playing") this.#flash(room, fresh.filter(isNews).slice(-NEWS_SHOWN));
    else fill(this.#news);
  }

  /** @param {number} seat */
  #plate(seat) {
    return this.#seats.querySelector(`[data-seat="${seat}"]`);
  }

  /** A cleared pile stays, dimmed, until the next lead. @param {Seated} room @param {TableEvent[]} fresh */
  #showPile(room, fresh) {
    const { game } = room;
    const sinceLead = game.story.slice(
      game.story.findLastIndex(({ type }) => type === "cleared") + 1,
    );
    const plays = sinceLead.filter(({ cards }) => cards?.length).slice(-2);
    const top = plays.at(-1);
    const mover = game.seats.findIndex((seat) => seat.to_move);
    const cleared = Boolean(top) && !game.pile.length && game.phase === "playing";
    const shape = game.pile_shape && t.shape(game.pile_shape);
    const caption = top && [who(room, top.seat).name, shape].filter(Boolean).join(" · ");
    this.#caption.textContent =
      cleared && mover >= 0 ? t.pileCleared(who(room, mover)) : (caption ?? "");
    this.#plays.classList.toggle("cleared", cleared);
    this.#plays.setAttribute("aria-label", `${t.pile}: ${spoken(game.pile) || "–"}`);
    if (JSON.stringify(plays) === this.#onPile) return;
    this.#onPile = JSON.stringify(plays);
    fill(
      this.#plays,
      plays.map(({ cards = [] }) =>
        h(
          "div",
          { class: "play" },
          cards.map((card) => h("span", {}, face(card))),
        ),
      ),
    );
    if (top && fresh.includes(top)) this.#throw(top);
  }

  /** The cards fly in from the seat that played them. @param {TableEvent} play */
  #throw(play) {
    const cards = this.#plays.lastElementChild;
    const from = this.#plate(play.seat)?.getBoundingClientRect();
    if (!cards || !from) return;
    const to = cards.getBoundingClientRect();
    const across = from.x + from.width / 2 - (to.x + to.width / 2);
    const down = from.y + from.height / 2 - (to.y + to.height / 2);
    animate(
      cards,
      [{ translate: `${across}px ${down}px`, scale: 0.35, rotate: `${across / 12}deg` }, {}],
      420,
    );
    if (play.type === "chop") {
      this.#plays.append(h("b", { class: "stamp" }, t.chop));
      animate(
        this.element,
        ["0", "-7px 3px", "6px -3px", "-3px 1px", "0"].map((translate) => ({ translate })),
        320,
        280,
      );
    }
  }

  /** @param {Seated} room @param {TableEvent[]} events */
  #flash(room, events) {
    for (const event of events.filter(({ type }) => type !== "chop")) {
      const line = eventLine(room, event);
      this.#news.append(line);
      setTimeout(() => line.remove(), 3200);
    }
    while (this.#news.childElementCount > NEWS_SHOWN) this.#news.firstElementChild?.remove();
  }
}

/** @param {Seated} room @param {number} index */
function seatPlate(room, index) {
  const seat = /** @type {Seat} */ (room.game.seats[index]);
  const away = room.seats[index]?.away;
  const place = !isUnplaced(room.game, seat) && t.place(seat.place);
  const standing = seat.place ? place : seat.passed ? t.passed : away && t.away;
  const style = classes({
    seat: true,
    "to-move": seat.to_move,
    passed: seat.passed && !seat.place,
    out: seat.place,
    away,
    short: seat.cards <= 2,
  });
  return h(
    "li",
    { class: style, "data-seat": index },
    avatar(seat.name, index),
    h("bdi", { class: "name", title: seat.name }, who(room, index).name),
    seat.name === null && unseen(t.computer),
    seat.cards > 0 &&
      h(
        "span",
        { class: "count", role: "img", "aria-label": t.cardsLeft(seat.cards) },
        String(seat.cards),
      ),
    h(
      "span",
      { class: "score" },
      t.score(number(seat.score)),
      seat.shots !== null &&
        h(
          "span",
          { role: "img", "aria-label": t.shots(seat.shots) },
          icon("glass"),
          String(seat.shots),
        ),
    ),
    standing && h("span", { class: "badge" }, standing),
    seat.to_move && unseen(t.toMove),
    seat.to_move && room.game.turn_seconds !== null && h("span", { class: "clock", role: "timer" }),
  );
}

/** Five stations between the two players, the viewer's at the left. @param {Seated} room */
function glass(room) {
  if (room.game.glass === null) return null;
  const away = room.you ? -room.game.glass : room.game.glass;
  const other = who(room, 1 - room.you);
  const label = t.glass(Math.abs(away), away < 0 ? who(room, room.you) : other);
  const stations = [-2, -1, 0, 1, 2].map((station) => (station === away ? icon("glass") : h("i")));
  return h(
    "p",
    { class: "glass", role: "img", "aria-label": label },
    t.you,
    stations,
    h("bdi", {}, other.name),
  );
}
