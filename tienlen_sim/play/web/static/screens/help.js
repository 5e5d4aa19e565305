// How to play, in the server's words for the rules in use.

import { chips } from "../cards.js";
import { download, h, openDialog, toast } from "../dom.js";
import { ask } from "../server.js";
import { complaint, language, presetName, t } from "../words/index.js";

/** @param {string} preset @param {number} players @param {Changes} changes @returns {Promise<RulesForm>} */
export function rulesOnOffer(preset, players, changes) {
  const query = new URLSearchParams({ lang: language, changes: JSON.stringify(changes) });
  return ask(`rules/${encodeURIComponent(preset)}/${players}?${query}`);
}

/** @param {string} room @returns {Promise<Rules>} */
export const rulesOfRoom = (room) => ask(`rooms/${room}/rules?lang=${language}`);

/** @param {string} name @param {Promise<Rules>} asked */
export async function showHelp(name, asked) {
  try {
    const keys = t.help.keyList.map(([keys, meaning]) => row(h("kbd", {}, keys), meaning));
    const content = [...explained(await asked), part(t.help.keys, h("dl", {}, keys))];
    return openDialog(`${t.howToPlay}: ${name}`, h("div", { class: "help" }, content));
  } catch (error) {
    toast(complaint(error));
  }
}

/** What is unusual comes first. @param {Rules} rules */
export function explained(rules) {
  return [departures(rules), ...rules.sections.map(section), saveButton(() => rules)];
}

/** @param {Rules} rules */
export function departures({ base, departures }) {
  if (!departures.length) return null;
  const found = part(t.differsFrom(presetName(base)), list(departures));
  found.classList.add("departures");
  return found;
}

/** @param {() => Rules} latest */
export function saveButton(latest) {
  const onclick = () => download("house-rules.toml", latest().file);
  return h("button", { type: "button", class: "save-rules", onclick }, t.saveRules);
}

/** @param {Section} section */
export function section({ title, lines, examples, examples_first }) {
  const rows = examples.map(([caption, cards]) => row(caption, chips(cards)));
  const content = [list(lines), rows.length > 0 && h("dl", { class: "pictures" }, rows)];
  return part(title, ...(examples_first ? content.reverse() : content));
}

/** @param {string[]} lines */
const list = (lines) =>
  h(
    "ul",
    {},
    lines.map((line) => h("li", {}, line)),
  );

/** @param {string} title @param {...import("../dom.js").Child} content */
const part = (title, ...content) => h("section", {}, h("h3", {}, title), content);

/** @param {Node | string} term @param {Node | string} meaning */
export const row = (term, meaning) => h("div", {}, h("dt", {}, term), h("dd", {}, meaning));
