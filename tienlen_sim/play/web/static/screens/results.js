// After a game: the scores, the day's leaderboard or the running score, and the review.

import { chips, playOrPass } from "../cards.js";
import { fill, h, icon, toast } from "../dom.js";
import { ask } from "../server.js";
import { dealButtons } from "../table/history.js";
import { who } from "../table/people.js";
import { complaint, endOf, longDate, number, t } from "../words/index.js";
import { countdown, inOrder, panel, scoreTable, topBar } from "./frame.js";
import { row } from "./help.js";
import { dayTable } from "./leaderboard.js";

const DAILY_ROWS = 5;

export class Results {
  #review = h("div", { class: "stack", "aria-live": "polite" });
  #running = h("div");
  #countdown = h("div");
  #reviewed = false;

  /** @param {Send} send @param {Seated} room */
  constructor(send, room) {
    this.send = send;
    const { game } = room;
    this.game = game.number;
    const scores = game.seats.map(({ score }) => score);
    const places = ranks(scores);
    const mine = places[room.you] ?? 0;
    const tied = places.filter((place) => place === mine).length > 1;
    const rows = inOrder(places).map((seat) => ({
      cells: [
        t.place(places[seat] ?? 0),
        h("bdi", {}, who(room, seat).name),
        ...game.points.map((deal) => number(deal[seat] ?? 0)),
        number(scores[seat] ?? 0),
      ],
      style: seat === room.you ? "you" : "",
    }));
    const headings = [t.rank, t.player, ...game.points.map((_, deal) => String(deal + 1)), t.total];
    const again = () => send({ type: "ready", mark: room.mark });
    this.element = h(
      "div",
      { class: "page results" },
      topBar("Tiến Lên"),
      h(
        "main",
        { class: "columns" },
        h(
          "div",
          { class: "stack" },
          h(
            "div",
            { class: mine === 1 ? "outcome won" : "outcome" },
            mine === 1 && icon("cup"),
            h("h2", {}, t.outcome(mine, tied)),
            h("p", {}, t.points(number(scores[room.you] ?? 0))),
          ),
          room.day &&
            h(
              "p",
              { class: "status" },
              `${t.daily}: ${longDate(room.day)}. `,
              room.practice ? t.wasPractice : t.itCounted,
            ),
          this.#countdown,
          h(
            "div",
            { class: "actions" },
            h("a", { class: "button", href: "/" }, t.home),
            room.day
              ? h(
                  "a",
                  { class: "button primary", href: `/leaderboard?day=${room.day}` },
                  t.leaderboard,
                )
              : h(
                  "button",
                  { class: "primary", id: "again", onclick: again },
                  room.kind === "solo" ? t.playAgain : t.rematch,
                ),
          ),
          h("div", { class: "panel sheet" }, scoreTable(headings, rows)),
          dealButtons(game, send),
          h(
            "button",
            { class: "quiet", id: "write", onclick: () => send({ type: "write" }) },
            t.saveGame,
          ),
          this.#running,
        ),
        panel(t.review, h("p", { class: "note" }, t.reviewAbout), this.#review),
      ),
    );
    this.reconnected();
    if (room.day) this.#showTheDay(room);
  }

  /** @param {Seated} room */
  show(room) {
    fill(this.#countdown, countdown(room));
    // After one game it would only repeat the scores, unless it can say who is ready.
    const tellsMore = room.games_finished > 1 || room.seats.some(({ ready }) => ready);
    if (room.kind !== "friends" || !tellsMore) return;
    const places = ranks(room.seats.map(({ total }) => total));
    const rows = inOrder(places).map((seat) => ({
      cells: [
        t.place(places[seat] ?? 0),
        [
          h("bdi", {}, who({ ...room, game: null }, seat).name),
          room.seats[seat]?.ready && h("small", {}, t.ready),
        ],
        number(room.seats[seat]?.total ?? 0),
      ],
      style: seat === room.you ? "you" : "",
    }));
    fill(
      this.#running,
      panel(t.runningScore(room.games_finished), scoreTable([t.rank, t.player, t.total], rows)),
    );
  }

  /** @param {Reply} reply */
  hear(reply) {
    if (reply.type === "review") {
      this.#reviewed = true;
      fill(
        this.#review,
        reply.mistakes.length ? reply.mistakes.map(mistake) : h("p", {}, t.noMistakes),
      );
    } else if (reply.type === "refused" && this.#reviewed) toast(complaint(reply.code));
    else if (reply.type === "refused") {
      fill(
        this.#review,
        h("p", {}, complaint(reply.code)),
        h("button", { onclick: () => this.reconnected() }, t.tryAgain),
      );
    }
  }

  /** Ask for the review, unless it has come. */
  reconnected() {
    if (this.#reviewed) return;
    fill(this.#review, h("p", { class: "working" }, t.reviewing));
    this.send({ type: "review" });
  }

  /** @param {Seated} room */
  async #showTheDay(room) {
    /** @type {Board | null} */
    const board = await ask(`leaderboard/${room.day}`).catch(() => null);
    if (!board) return fill(this.#running, panel(t.daily, h("p", {}, t.noBoard)));
    const yours = board.daily.find(({ player }) => player === board.you);
    const daily = board.daily.filter((score, index) => index < DAILY_ROWS || score === yours);
    const standing = [
      yours && !room.practice && t.onTheBoard(yours.rank),
      t.nextDaily(endOf(board.today)),
    ]
      .filter(Boolean)
      .join(" ");
    fill(this.#running, panel(t.daily, h("p", {}, standing), dayTable({ ...board, daily })));
  }
}

/** Each one's rank, from 1. Ties share the better one. @param {number[]} scores */
function ranks(scores) {
  return scores.map((score) => 1 + scores.filter((other) => other > score + 1e-6).length);
}

/** @param {Mistake} mistake */
function mistake({ deal, hand, pile, cards_left, made, better, cost }) {
  return h(
    "article",
    { class: "mistake" },
    h("h3", {}, t.dealNumber(deal), h("small", {}, t.cost(number(cost.mean)))),
    h(
      "dl",
      {},
      row(t.youHeld, chips(hand)),
      row(t.othersHeld, cards_left.join(" · ")),
      pile.length > 0 && row(t.toBeat, chips(pile)),
      row(t.youPlayed, playOrPass(made)),
      row(t.better, playOrPass(better)),
    ),
  );
}
