// How to play, worded from the server's facts about the rules in use.

import { chips } from "../cards.js";
import { h, openDialog, toast } from "../dom.js";
import { ask } from "../server.js";
import { complaint, number, presetName, t } from "../words/index.js";

const RANKS = "3 4 5 6 7 8 9 10 J Q K A 2";

/** @param {string} preset @param {number} players */
export async function showHelp(preset, players) {
  try {
    openDialog(
      `${t.howToPlay}: ${presetName(preset)}`,
      explain(await ask(`rules/${preset}/${players}`)),
    );
  } catch (error) {
    toast(complaint(error));
  }
}

/** @param {Rules} rules */
function explain(rules) {
  const { settings } = rules;
  const words = t.help;
  const house = rules.house_rules.map((rule) => words.houseRules[rule]?.(settings) ?? rule);
  const byPlace = words.byPlace(rules.place_points.map((points) => number(points)).join(", "));
  const chops = rules.chops.map(({ twos, shape, by }) =>
    row(shape ? t.shape(shape) : words.twos(twos), by.map(t.shape).join(" · ")),
  );
  return h(
    "div",
    { class: "help" },
    part(words.goal, h("p", {}, words.goalText(rules))),
    part(
      words.order,
      h("p", { class: "ranks" }, RANKS),
      h("p", {}, words.orderText, " ", chips(["7S", "7C", "7D", "7H"])),
    ),
    part(
      words.combinations,
      h("dl", {}, examples(settings)),
      h("p", {}, words.twosInSequences(settings.twos_in_sequences)),
    ),
    part(words.turns, list(words.turnsText(settings))),
    part(
      words.chops,
      h(
        "p",
        {},
        words.chopsText,
        " ",
        settings.pass_locks_out && words.afterPass[settings.chop_after_pass],
      ),
      h("dl", { class: "headed" }, row(words.target, words.choppedBy), chops),
    ),
    part(words.scoring, h("p", {}, words.toTheWinner[settings.scoring] ?? byPlace)),
    house.length > 0 && part(words.house, list(house)),
    part(
      words.keys,
      h(
        "dl",
        {},
        words.keyList.map(([keys, meaning]) => row(h("kbd", {}, keys), meaning)),
      ),
    ),
  );
}

/** They are sound under every preset, following suit included. @param {Settings} settings */
function examples(settings) {
  /** @type {[Shape, string, boolean][]} */
  const all = [
    [[1, 1], "9C", true],
    [[2, 1], "5S 5C", true],
    [[3, 1], "QS QD QH", true],
    [[4, 1], "8S 8C 8D 8H", true],
    [[1, 4], "4H 5H 6H 7H", true],
    [[2, 3], "3S 3D 4C 4H 5S 5H", settings.pair_runs],
    [[4, 2], "6S 6C 6D 6H 7S 7C 7D 7H", settings.quad_runs],
  ];
  return all.map(
    ([shape, cards, allowed]) => allowed && row(t.shape(shape), chips(cards.split(" "))),
  );
}

/** @param {string} title @param {...import("../dom.js").Child} content */
const part = (title, ...content) => h("section", {}, h("h3", {}, title), content);

/** @param {string[]} items */
const list = (items) =>
  h(
    "ul",
    {},
    items.map((item) => h("li", {}, item)),
  );

/** @param {Node | string} term @param {Node | string} meaning */
export const row = (term, meaning) => h("div", {}, h("dt", {}, term), h("dd", {}, meaning));
