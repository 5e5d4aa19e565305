// What the screens have in common.

import { recall } from "../choices.js";
import { h, icon } from "../dom.js";
import { complaint, switchLanguage, t } from "../words/index.js";

/** @typedef {import("../dom.js").Child} Child */

export function languageButton(long = false) {
  const { code, name, short } = t.otherLanguage;
  const attributes = { class: long ? "quiet" : "round", lang: code, title: name };
  return h(
    "button",
    { ...attributes, "aria-label": name, onclick: switchLanguage },
    long ? name : short,
  );
}

/** @param {Child | Child[]} heading @param {...Child} tools */
export function topBar(heading, ...tools) {
  return h(
    "header",
    { class: "bar" },
    h("a", { class: "round", href: "/", "aria-label": t.home, title: t.home }, icon("back")),
    h("h1", { tabindex: -1 }, heading),
    ...tools,
    languageButton(),
  );
}

/** @param {string} title @param {...(Child | Child[])} content */
export function panel(title, ...content) {
  return h("section", { class: "panel" }, h("h2", {}, title), ...content);
}

/** @param {string} label */
export function nameField(label, name = recall("name")) {
  // No maxlength: it would count an emoji twice, and cut the name without a word.
  const attributes = { name: "name", value: name, required: true };
  const input = h("input", { ...attributes, autocomplete: "nickname", autofocus: !name });
  return h("label", { class: "field" }, h("span", {}, label), input);
}

/**
 * A table whose second column names the row.
 * @param {string[]} headings
 * @param {{cells: (Child | Child[])[], style?: string}[]} rows
 */
export function scoreTable(headings, rows) {
  const line = (/** @type {(typeof rows)[number]} */ { cells, style }) =>
    h(
      "tr",
      { class: style ?? null },
      cells.map((cell, column) =>
        column === 1 ? h("th", { scope: "row" }, cell) : h("td", {}, cell),
      ),
    );
  return h(
    "table",
    { class: "scores" },
    h(
      "thead",
      {},
      h(
        "tr",
        {},
        headings.map((heading) => h("th", { scope: "col" }, heading)),
      ),
    ),
    h("tbody", {}, rows.map(line)),
  );
}

/** @param {string} text @param {...Child} actions */
export function noticePage(text, ...actions) {
  return h(
    "div",
    { class: "page" },
    topBar("Tiến Lên"),
    h(
      "main",
      { class: "notice" },
      h("p", { role: "status" }, text),
      h("div", { class: "actions" }, actions),
    ),
  );
}

/** @param {unknown} error */
export function problemPage(error) {
  return noticePage(
    complaint(error),
    h("button", { onclick: () => location.reload() }, t.tryAgain),
    h("a", { class: "button primary", href: "/" }, t.home),
  );
}

/** How long until the next game begins, once somebody is ready. @param {Room} room */
export function countdown({ seconds_left, under_way }) {
  if (seconds_left === null || under_way) return null;
  const line = h("p", { class: "status", role: "timer" });
  const deadline = performance.now() + 1000 * seconds_left;
  const draw = () => {
    line.textContent = t.beginsIn(Math.max(Math.ceil((deadline - performance.now()) / 1000), 0));
  };
  const ticking = setInterval(() => (line.isConnected ? draw() : clearInterval(ticking)), 500);
  draw();
  return line;
}

/** The seats, best place first. @param {number[]} places */
export function inOrder(places) {
  return [...places.keys()].sort((a, b) => (places[a] ?? 0) - (places[b] ?? 0));
}
