// How to play, in the server's words for the rules in use.

import { chips } from "../cards.js";
import { h, openDialog, toast } from "../dom.js";
import { ask } from "../server.js";
import { complaint, language, presetName, t } from "../words/index.js";

/** @param {string} preset @param {number} players */
export async function showHelp(preset, players) {
  try {
    /** @type {Record<string, Section[]>} */
    const sections = await ask(`rules/${preset}/${players}`);
    const keys = t.help.keyList.map(([keys, meaning]) => row(h("kbd", {}, keys), meaning));
    const parts = [
      ...(sections[language] ?? []).map(section),
      part(t.help.keys, h("dl", {}, keys)),
    ];
    openDialog(`${t.howToPlay}: ${presetName(preset)}`, h("div", { class: "help" }, parts));
  } catch (error) {
    toast(complaint(error));
  }
}

/** @param {Section} section */
function section({ title, lines, examples }) {
  const items = lines.map((line) => h("li", {}, line));
  const pictures = examples.map(([name, cards]) => row(name, chips(cards)));
  return part(title, h("ul", {}, items), pictures.length > 0 && h("dl", {}, pictures));
}

/** @param {string} title @param {...import("../dom.js").Child} content */
const part = (title, ...content) => h("section", {}, h("h3", {}, title), content);

/** @param {Node | string} term @param {Node | string} meaning */
export const row = (term, meaning) => h("div", {}, h("dt", {}, term), h("dd", {}, meaning));
