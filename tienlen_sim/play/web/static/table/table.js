// The game's screen, and what each button and key does. The server judges every move.

import { chips, spoken } from "../cards.js";
import { announce, fill, h, icon, iconButton, openDialog, toast } from "../dom.js";
import { topBar } from "../screens/frame.js";
import { rulesOfRoom, showHelp } from "../screens/help.js";
import { askToLeave, places } from "../screens/lobby.js";
import { complaint, levelName, longDate, rulesName, t } from "../words/index.js";
import { confirmHint, offerCheats, offerHint } from "./dialogs.js";
import { Felt } from "./felt.js";
import { Hand } from "./hand.js";
import { dealButtons } from "./history.js";
import { who } from "./people.js";
import { eventLine, eventSpoken } from "./story.js";
import { dealResult, tally } from "./tally.js";

const WARNING_SECONDS = 10;
const TALLY_RISES = 900; // ms, as in table.css
const SHOWN_SECONDS = 60; // a longer wait is no reason to hurry

export class Table {
  /** `show` sets it before anything reads it. */
  #room = /** @type {Seated} */ ({});
  /** On the cards that are chosen now, once the server has given it. @type {Verdict | undefined} */
  #verdict;
  /** One that is good only for this turn. @type {HTMLDialogElement | undefined} */
  #dialog;
  #playIfLegal = false; // Enter came before the verdict
  #sent = false; // a move is on its way
  #thinking = false; // a hint is on its way
  #deadline = 0;
  #warned = false;
  #tallyShownAt = 0;

  #felt = new Felt();
  #hand = new Hand(() => this.#check());
  #title = h("span");
  #story = h("ol", { class: "story" });
  #deals = h("div");
  #people = iconButton("people", t.atTheTable, () => this.#openSeats());
  #prompt = h("p", { class: "prompt" });
  #line = h("p", { class: "line", role: "status" });
  #tally = h("div", { class: "tally-body", tabindex: 0 });
  #play = h("button", { class: "primary", id: "play", onclick: () => this.#playChosen() }, t.play);
  #pass = h("button", { id: "pass", onclick: () => this.#move("pass") }, t.pass);
  #hint = h(
    "button",
    { class: "minor", id: "hint", onclick: () => this.#askForHint() },
    icon("bulb"),
    t.hint,
  );
  #cheat = h(
    "button",
    { class: "minor", id: "cheat", onclick: () => this.#offerCheats() },
    icon("S"),
    t.cheat,
  );
  #skip = h("button", { id: "skip", onclick: () => this.send({ type: "hurry" }) }, t.skip);
  #next = h("button", { class: "primary wide", id: "next", onclick: () => this.#goOn() });
  #sheet = h("section", { class: "tally", hidden: true }, this.#tally, this.#next);
  #mine = h(
    "section",
    { class: "mine" },
    this.#prompt,
    this.#hand.element,
    this.#line,
    h("div", { class: "buttons" }, this.#hint, this.#cheat, this.#pass, this.#play, this.#skip),
  );
  #listening = new AbortController();
  #ticking = setInterval(() => this.#showClock(), 200);

  /** @param {Send} send @param {string} id @param {() => void} onResults */
  constructor(send, id, onResults) {
    this.send = send;
    this.onResults = onResults;
    const moves = iconButton("list", t.moves, () => this.#openStory());
    moves.classList.add("narrow-only");
    const help = iconButton("help", t.howToPlay, () =>
      showHelp(rulesName(this.#room), rulesOfRoom(id)),
    );
    this.element = h(
      "div",
      { class: "table" },
      topBar(this.#title, this.#people, moves, help),
      h("main", {}, this.#felt.element, this.#mine, this.#sheet),
      h(
        "aside",
        { tabindex: 0, "aria-label": t.moves },
        h("h2", {}, t.moves),
        this.#story,
        this.#deals,
      ),
    );
    addEventListener("keydown", (event) => this.#onKey(event), { signal: this.#listening.signal });
    for (const type of ["pointerdown", "keydown"]) {
      const wake = () => this.#room.game.idle && send({ type: "wake" });
      addEventListener(type, wake, { signal: this.#listening.signal });
    }
  }

  close() {
    this.#listening.abort();
    clearInterval(this.#ticking);
    document.title = "Tiến Lên";
  }

  /** @param {Seated} room */
  show(room) {
    const before = this.#room;
    const { game } = room;
    const sameDeal = before.game?.number === game.number && before.game.deal === game.deal;
    const unheard = game.told - (sameDeal ? before.game.told : 0);
    const fresh = unheard > 0 && before.game ? game.story.slice(-unheard) : [];
    const moved = !sameDeal || room.mark !== before.mark;
    const turnChanged = moved || Boolean(game.turn) !== Boolean(before.game.turn);
    this.#room = room;
    this.#deadline = performance.now() + 1000 * (room.seconds_left ?? 0);
    this.element.dataset.mark = room.mark;
    this.element.classList.toggle("chop-window", game.chop_window);
    this.element.classList.toggle("your-turn", Boolean(game.turn));
    document.title = `${game.turn ? "● " : ""}Tiến Lên`;

    fill(this.#title, t.dealOf(game.deal, game.deals), h("small", {}, subtitle(room)));
    this.#felt.show(room, fresh);
    this.#hand.show(game.hand, game.turn?.usable, !sameDeal);
    fill(this.#story, this.#storyLines());
    if (!sameDeal || game.points.length !== before.game.points.length)
      fill(this.#deals, dealButtons(game, this.send));
    this.#people.hidden = room.kind !== "friends";
    this.#story.parentElement?.scrollTo(0, this.#story.scrollHeight);
    const [prompt, card] = promptOf(room);
    fill(this.#prompt, prompt, card && chips([card]));
    for (const event of fresh.slice(-8)) announce(eventSpoken(room, event));

    if (turnChanged) {
      this.#sent = this.#warned = this.#thinking = false;
      this.#dialog?.close();
      if (game.turn) announce(`${prompt} ${spoken(card ? [card] : [])}`);
      if (moved && sameDeal && game.knocked) toast(game.idle ? t.knockedIdle : t.knocked);
      // There is little time for a chop, so its cards are chosen already.
      if (game.chop_window && game.turn) this.#hand.pick(game.turn.chop);
      else if (before.game?.chop_window && before.game.turn) this.#hand.pick([]);
      else this.#check();
    }
    this.#showTally(!sameDeal || before.game.phase === "playing");
    this.#showButtons();
    this.#showClock();
    if (game.turn && turnChanged && !this.#hasUsefulFocus()) this.#hand.focus();
  }

  /** @param {Reply} reply */
  hear(reply) {
    if (reply.type === "verdict" && reply.cards === this.#hand.chosen.join(" ")) {
      this.#verdict = reply;
      if (this.#playIfLegal) this.#playChosen();
    } else if (reply.type === "hint") {
      this.#thinking = false;
      if (reply.mark === this.#room.mark)
        this.#dialog = offerHint(reply, (cards) => this.#takeHint(cards));
    } else if (reply.type === "refused") {
      this.#sent = this.#thinking = false;
      toast(complaint(reply.code));
    }
    this.#showButtons();
  }

  /** Whatever was on its way is lost. A hint is asked for again, as it may have marked the game. */
  reconnected() {
    this.#sent = false;
    this.#thinking &&= Boolean(this.#room.game.turn);
    if (this.#thinking) this.send({ type: "hint" });
    this.#check();
  }

  // Actions

  #check() {
    const cards = this.#hand.chosen.join(" ");
    this.#verdict = undefined;
    this.#playIfLegal = false;
    if (cards) this.send({ type: "check", cards });
    this.#showButtons();
  }

  #playChosen() {
    this.#playIfLegal = !this.#verdict;
    if (this.#verdict?.legal) this.#move(this.#verdict.cards);
  }

  /** @param {string} move */
  #move(move) {
    if (this.#sent) return;
    this.#sent = true;
    this.send({ type: "move", mark: this.#room.mark, move });
    if (move === "pass") this.#hand.pick([]);
    this.#hand.focus(); // the button that has it is about to be disabled
    this.#showButtons();
  }

  #askForHint() {
    const ask = () => {
      this.#thinking = true;
      this.send({ type: "hint" });
      this.#hand.focus();
      this.#showButtons();
    };
    if (this.#room.game.hint_marks) this.#dialog = confirmHint(ask);
    else ask();
  }

  /** @param {string[]} cards */
  #takeHint(cards) {
    this.#hand.pick(cards);
    if (cards.length) return this.#hand.focus();
    this.#line.textContent = t.hintToPass;
    this.#pass.focus();
  }

  #offerCheats() {
    const { turn } = this.#room.game;
    if (turn)
      this.#dialog = offerCheats(this.#room, turn, this.#verdict, (move) => this.#move(move));
  }

  #goOn() {
    if (this.#room.game.phase === "over") this.onResults();
    else this.send({ type: "ready", mark: this.#room.mark });
  }

  #openStory() {
    const moves = h("ol", { class: "story history" }, this.#storyLines());
    const dialog = openDialog(t.moves, moves, dealButtons(this.#room.game, this.send));
    dialog.querySelector(".dialog-body")?.scrollTo(0, moves.scrollHeight);
  }

  #openSeats() {
    openDialog(
      t.atTheTable,
      h("ol", { class: "places" }, places(this.#room, this.send)),
      h("button", { class: "quiet", onclick: () => askToLeave(this.send) }, t.leave),
    );
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    this.element.classList.add("by-keyboard"); // until then, a ring would look like a chosen card
    if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]"))
      return;
    const key = event.key.length === 1 ? event.key.toUpperCase() : event.key;
    const onControl =
      event.target instanceof Element && event.target.matches("a, button:not(.hand *)");
    if (this.#room.game.phase !== "playing") {
      const hasRisen = performance.now() - this.#tallyShownAt > TALLY_RISES;
      if (key === "Enter" && hasRisen && !onControl && !event.repeat) this.#next.click();
      return;
    }
    if (key === "ArrowLeft" || key === "ArrowRight")
      this.#hand.moveCursor(key === "ArrowLeft" ? -1 : 1);
    else if (event.repeat) return;
    else if (/^[1-9TJQKA]$/.test(key)) this.#hand.pickRank("1T".includes(key) ? "10" : key);
    else if (key === "Enter" && !onControl && this.#hand.chosen.length) this.#playChosen();
    else if (key === "Escape") this.#hand.pick([]);
    else if (key === "P") this.#pass.click();
    else if (key === "H" && !this.#hint.hidden) this.#hint.click();
    else return;
    event.preventDefault();
  }

  // Drawing

  #hasUsefulFocus() {
    return Boolean(document.activeElement?.closest(".hand, dialog, .bar button, .bar a, aside"));
  }

  #storyLines() {
    const lines = this.#room.game.story.map((event) => eventLine(this.#room, event));
    return lines.length ? lines : [h("li", { class: "pass-event" }, t.noMoves)];
  }

  /** @param {boolean} isNew */
  #showTally(isNew) {
    const room = this.#room;
    const over = room.game.phase !== "playing";
    this.#sheet.hidden = !over;
    this.#mine.inert = over;
    if (!over) return;
    const waiting = Boolean(room.seats[room.you]?.ready);
    const label =
      room.game.phase === "over" ? t.seeResults : waiting ? t.waitingForOthers : t.nextDeal;
    fill(this.#tally, tally(room));
    fill(
      this.#next,
      label,
      room.seconds_left !== null && h("span", { class: "clock", role: "timer" }),
    );
    this.#next.disabled = waiting;
    if (isNew) {
      announce(dealResult(room));
      // Not on the button, which a Space that was meant for a card would press.
      this.#tally.focus({ preventScroll: true });
      this.#tally.scrollTo(0, 0);
      this.#tallyShownAt = performance.now();
    }
  }

  #showButtons() {
    const { turn, hints, catch_chance, may_hurry, phase } = this.#room.game;
    const mayMove = Boolean(turn) && !this.#sent;
    const watching = may_hurry && phase === "playing";
    this.#play.disabled = !(mayMove && this.#verdict?.legal);
    this.#pass.disabled = !mayMove || Boolean(turn?.leading);
    this.#pass.classList.toggle("primary", turn?.usable.length === 0);
    this.#hint.disabled = !mayMove || this.#thinking;
    this.#hint.classList.toggle("working", this.#thinking);
    this.#cheat.disabled = !mayMove;
    this.#skip.hidden = !watching;
    this.#play.hidden = this.#pass.hidden = watching;
    this.#hint.hidden = watching || !hints;
    this.#cheat.hidden = watching || catch_chance === null;
    if (this.#verdict || !this.#hand.chosen.length) this.#showLine();
  }

  #showLine() {
    const verdict = this.#verdict;
    this.#line.classList.toggle("legal", Boolean(verdict?.legal));
    if (!verdict)
      return fill(this.#line, Boolean(this.#room.game.turn?.usable.length) && t.pickCards);
    const judgement = t.verdicts[verdict.shape ? verdict.verdict : "no_combination"];
    const name = verdict.shape && h("b", {}, `${t.shape(verdict.shape)}: `);
    fill(this.#line, verdict.legal && icon("tick"), h("span", {}, name, judgement));
  }

  #showClock() {
    const left = Math.max(Math.ceil((this.#deadline - performance.now()) / 1000), 0);
    for (const clock of this.element.querySelectorAll(".clock")) {
      clock.textContent = String(left);
      clock.toggleAttribute("hidden", left > SHOWN_SECONDS);
      clock.classList.toggle("late", left <= WARNING_SECONDS);
    }
    const { game, seconds_left } = this.#room;
    if (game.turn && seconds_left !== null && left <= WARNING_SECONDS && !this.#warned) {
      this.#warned = true;
      announce(t.secondsLeft(left));
    }
  }
}

/** @param {Seated} room */
function subtitle(room) {
  const parts = room.day
    ? [room.practice ? t.practice : t.counts, longDate(room.day), room.game.hinted && t.hinted]
    : [rulesName(room), room.kind === "solo" && levelName(room.level)];
  return parts.filter(Boolean).join(" · ");
}

/** What the player should do or wait for, and any card that goes with it. @param {Seated} room @returns {[string, string?]} */
function promptOf(room) {
  const { turn, seats, phase } = room.game;
  const mine = seats[room.you];
  if (phase !== "playing") return [""];
  if (turn?.open_with) return [t.openWith, turn.open_with];
  if (turn?.leading) return [t.yourLead];
  if (turn) return [mine?.passed ? t.mayChop : turn.usable.length ? t.yourTurn : t.nothingBeats];
  if (room.game.chop_window) return [t.chopWindow];
  if (mine?.place) return [t.youAreOut(mine.place)];
  const mover = seats.findIndex((seat) => seat.to_move);
  return [t.toMoveNow(who(room, mover))];
}
