// The first page, and the forms that open a table.

import { face } from "../cards.js";
import { recall, remember } from "../choices.js";
import { fill, h, icon, openDialog, toast } from "../dom.js";
import { ask } from "../server.js";
import { complaint, levelName, longDate, presetName, t } from "../words/index.js";
import { languageButton, nameField } from "./frame.js";
import { showHelp } from "./help.js";

const ICONS = { solo: "robot", daily: "calendar", friends: "people" };

/** @param {Home} home */
export function homePage(home) {
  const unfinished = home.rooms.some((room) => room.day === home.today);
  const dailyAbout = home.attempted && !unfinished ? t.dailyDone : t.dailyAbout;
  if (location.hash === "#daily") {
    history.replaceState(null, "", "/");
    playDaily(home);
  }
  return h(
    "div",
    { class: "page home" },
    h("header", { class: "bar" }, languageButton(true)),
    h(
      "main",
      {},
      h(
        "div",
        { class: "hero" },
        h("div", { class: "fan" }, ["3S", "JC", "QD", "AS", "2H"].map(face)),
        h("h1", { lang: "vi" }, "Tiến Lên"),
        h("p", {}, t.tagline),
      ),
      h(
        "div",
        { class: "ways" },
        tile("solo", t.newGame, t.newGameAbout, () => chooseTable("solo", home)),
        tile("daily", t.daily, dailyAbout, () => playDaily(home)),
        tile("friends", t.friends, t.friendsAbout, () => chooseTable("friends", home)),
        h(
          "div",
          { class: "actions" },
          h("a", { class: "button quiet", href: "/leaderboard" }, icon("cup"), t.leaderboard),
          h(
            "button",
            { class: "quiet", onclick: () => showHelp(usual(home).name, 4) },
            icon("help"),
            t.howToPlay,
          ),
        ),
        home.rooms.length > 0 &&
          h("section", { class: "continue" }, h("h2", {}, t.continue), home.rooms.map(roomLink)),
      ),
    ),
  );
}

/** @param {RoomKind} kind @param {string} title @param {string} about @param {() => unknown} onclick */
function tile(kind, title, about, onclick) {
  const words = h("span", {}, h("b", {}, title), h("small", {}, about));
  const style = kind === "solo" ? "tile primary" : "tile";
  return h(
    "button",
    { class: style, id: kind, onclick },
    icon(ICONS[kind]),
    words,
    icon("forward"),
  );
}

/** @param {Home["rooms"][number]} room */
function roomLink(room) {
  const title = room.day ? longDate(room.day) : presetName(room.preset);
  const stage = h("small", {}, room.deal ? t.dealNumber(room.deal) : t.waiting);
  return h(
    "a",
    { href: `/t/${room.id}` },
    icon(ICONS[room.kind]),
    h("b", {}, title),
    stage,
    icon("forward"),
  );
}

/** The rules chosen last. @param {Home} home */
function usual(home) {
  return /** @type {Offer} */ (
    home.presets.find(({ name }) => name === recall("preset")) ?? home.presets[0]
  );
}

/** @param {Record<string, string | number>} wanted */
async function openRoom(wanted) {
  /** @type {{id: string}} */
  const room = await ask("rooms", wanted);
  location.assign(`/t/${room.id}`);
}

/** @param {RoomKind} kind @param {string} title @param {string} action @param {import("../dom.js").Child[]} fields */
function openForm(kind, title, action, fields) {
  const problem = h("p", { class: "problem", role: "alert" });
  const submit = h("button", { class: "primary wide" }, action);
  const form = h("form", {}, fields, problem, submit);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const chosen = Object.fromEntries(
      [...new FormData(form)].map(([key, value]) => [key, String(value)]),
    );
    for (const [key, value] of Object.entries(chosen)) remember(key, value);
    submit.disabled = true;
    await openRoom({ ...chosen, kind, players: Number(chosen.players) }).catch((error) => {
      problem.textContent = complaint(error);
      problem.scrollIntoView({ block: "center" }); // from under the button
      submit.disabled = false;
    });
  });
  openDialog(title, form);
}

/** @param {Home} home */
function playDaily(home) {
  if (home.name)
    openRoom({ kind: "daily", name: home.name }).catch((error) => toast(complaint(error)));
  else {
    const fields = [
      h("p", {}, t.dailyRules),
      nameField(t.dailyName),
      h("p", { class: "note" }, t.dailyNameNote),
    ];
    openForm("daily", t.daily, t.deal, fields);
  }
}

/** @param {"solo" | "friends"} kind @param {Home} home */
function chooseTable(kind, home) {
  const alone = kind === "solo";
  const levels = h("div");
  const players = h("select", { name: "players" });
  let level = recall("level") || "planner";

  /** Not every rule set takes every opponent, or every size of table. @param {string} preset */
  function offer(preset) {
    const { levels: offered, most_players } =
      home.presets.find(({ name }) => name === preset) ?? usual(home);
    const chosen = offered.includes(level) ? level : "planner";
    const legend = alone ? t.opponents : t.emptySeats;
    fill(
      levels,
      options("level", legend, offered, chosen, levelName, t.levels, (value) => {
        level = value;
      }),
    );
    const seats = Math.min(Number(players.value || recall("players") || 4), most_players);
    const sizes = Array.from({ length: most_players - 1 }, (_, index) => index + 2);
    fill(
      players,
      sizes.map((size) => h("option", { selected: size === seats }, String(size))),
    );
  }

  const order = Object.keys(t.presets);
  const presets = home.presets.map(({ name }) => name);
  presets.sort((a, b) => order.indexOf(a) - order.indexOf(b));
  openForm(kind, alone ? t.newGame : t.friends, alone ? t.deal : t.openTable, [
    !alone &&
      h(
        "div",
        { class: "pair" },
        nameField(t.yourName, recall("name") || home.name || ""),
        h("label", { class: "field" }, h("span", {}, t.seats), players),
      ),
    options("preset", t.rules, presets, usual(home).name, presetName, t.presets, offer),
    levels,
  ]);
}

/**
 * Radio buttons, over a line that describes the chosen one.
 * @param {string} name @param {string} legend @param {string[]} values @param {string} chosen
 * @param {(value: string) => string} label @param {Record<string, {about: string}>} words
 * @param {(value: string) => void} onChoice
 */
function options(name, legend, values, chosen, label, words, onChoice) {
  const about = h("p", { class: "note about", "aria-live": "polite" });
  const choose = (/** @type {string} */ value) => {
    about.textContent = words[value]?.about ?? "";
    onChoice(value);
  };
  choose(chosen);
  const radios = values.map((value) =>
    h(
      "label",
      {},
      h("input", {
        type: "radio",
        name,
        value,
        checked: value === chosen,
        onchange: () => choose(value),
      }),
      h("span", {}, label(value)),
    ),
  );
  return h(
    "fieldset",
    {},
    h("legend", {}, legend),
    h("div", { class: `options ${name}` }, radios),
    about,
  );
}
