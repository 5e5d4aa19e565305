// What a player may ask for on their turn: a hint, or a way to cheat.

import { chips, playOrPass } from "../cards.js";
import { closeDialog, h, openDialog } from "../dom.js";
import { estimate, t } from "../words/index.js";
import { who } from "./people.js";

/** @param {import("../dom.js").Child[]} label @param {() => void} then */
function choice(label, then, style = "") {
  const onclick = () => {
    closeDialog();
    then();
  };
  return h("button", { class: style, onclick }, label);
}

/** @param {() => void} onYes */
export function confirmHint(onYes) {
  return openDialog(
    t.hint,
    h("p", {}, t.hintMarks),
    h(
      "div",
      { class: "actions" },
      choice([t.playOn], () => {}),
      choice([t.showHint], onYes, "primary"),
    ),
  );
}

/** @param {Hint} hint @param {(cards: string[]) => void} onChoice */
export function offerHint(hint, onChoice) {
  const moves = hint.moves.map(({ cards, points }) => {
    const spread = points.low !== null && points.high !== null && (points.high - points.low) / 2;
    const worth = h(
      "span",
      {},
      t.points(estimate(points.mean)),
      spread !== false && h("small", {}, `±${estimate(spread)}`),
    );
    return choice([playOrPass(cards), worth], () => onChoice(cards), "advised");
  });
  const dialog = openDialog(
    t.hint,
    h("p", { class: "note" }, t.hintAbout),
    h("div", { class: "stack" }, moves),
  );
  moves[0]?.focus();
  return dialog;
}

/**
 * `verdict` is that of the chosen cards, under which a sneak goes.
 * @param {Seated} room @param {Turn} turn @param {Verdict | undefined} verdict @param {(move: string) => void} make
 */
export function offerCheats(room, turn, verdict, make) {
  const cards = (/** @type {string[]} */ cards, /** @type {string} */ move) =>
    cards.map((card) => choice([chips([card])], () => make(`${move} ${card}`)));
  const part = (
    /** @type {string} */ title,
    /** @type {HTMLElement[]} */ ways,
    otherwise = t.notNow,
  ) =>
    h(
      "section",
      { class: "cheat" },
      h("h3", {}, title),
      ways.length ? h("div", {}, ways) : h("p", { class: "note" }, otherwise),
    );
  return openDialog(
    t.cheat,
    h("p", { class: "note" }, t.cheatRisk(room.game.catch_chance ?? 0)),
    part(
      t.peek,
      turn.peek.map((seat) => choice([who(room, seat).name], () => make(`peek ${seat}`))),
    ),
    part(
      t.sneak,
      cards(verdict?.sneak ?? [], `${verdict?.cards} sneak`),
      verdict?.legal ? t.notNow : t.sneakHow,
    ),
    part(t.pocket, cards(turn.pocket, "pocket")),
  );
}
