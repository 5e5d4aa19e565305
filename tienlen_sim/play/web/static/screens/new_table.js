// The forms that open a table.

import { recall, remember } from "../choices.js";
import { fill, h, openDialog } from "../dom.js";
import { ask } from "../server.js";
import { complaint, levelName, presetName, presetWords, t } from "../words/index.js";
import { nameField } from "./frame.js";
import { HouseRules } from "./house_rules.js";

/** @param {Record<string, unknown>} wanted */
export async function openRoom(wanted) {
  /** @type {{id: string}} */
  const room = await ask("rooms", wanted);
  location.assign(`/t/${room.id}`);
}

/** The rules chosen last; before that, the first on offer. @param {Home} home */
export function usual(home) {
  return /** @type {Offer} */ (
    home.presets.find(({ name }) => name === recall("preset")) ?? home.presets[0]
  );
}

/** The wanted number of players if the rules can seat it, else the first that they can. @param {{sizes: number[]}} offer */
export const sizeFor = ({ sizes }, wanted = 4) =>
  sizes.includes(wanted) ? wanted : (sizes[0] ?? 4);

/**
 * @param {string} title @param {string} action @param {import("../dom.js").Child[]} fields
 * @param {(typed: (name: string) => string) => Promise<unknown>} onSubmit
 */
export function openForm(title, action, fields, onSubmit) {
  const problem = h("p", { class: "problem", role: "alert" });
  const submit = h("button", { class: "primary wide" }, action);
  const form = h("form", {}, fields, problem, submit);
  /** @param {string} name */
  function typed(name) {
    const value = String(new FormData(form).get(name) ?? "");
    if (value) remember(name, value);
    return value;
  }
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    submit.disabled = true;
    await onSubmit(typed).catch((error) => {
      problem.textContent = complaint(error);
      problem.scrollIntoView({ block: "center" }); // from under the button
      submit.disabled = false;
    });
  });
  openDialog(title, form);
}

/** The house rules last played under this preset. @param {string} preset @returns {Changes} */
function lastChanges(preset) {
  try {
    return JSON.parse(recall(`changes ${preset}`));
  } catch {
    return {};
  }
}

/** @param {"solo" | "friends"} kind @param {Home} home */
export function chooseTable(kind, home) {
  const alone = kind === "solo";
  const levels = h("div");
  const sizes = h("select", { name: "players" });
  let level = recall("level") || "planner";
  let players = alone ? 4 : Number(recall("players") || 4);
  let preset = "";

  /** Not every rule set takes every opponent, or every size of table. @param {Omit<Offer, "name">} rules */
  function offer(rules) {
    const chosen = rules.levels.includes(level) ? level : "planner";
    const about = (/** @type {string} */ name) => t.levels[name]?.about ?? "";
    const legend = alone ? t.opponents : t.emptySeats;
    if (levels.dataset.offered !== rules.levels.join()) {
      levels.dataset.offered = rules.levels.join();
      fill(
        levels,
        options("level", legend, rules.levels, chosen, levelName, about, (value) => {
          level = value;
        }),
      );
    }
    if (sizes.dataset.offered !== rules.sizes.join()) {
      sizes.dataset.offered = rules.sizes.join();
      fill(
        sizes,
        rules.sizes.map((size) => h("option", { selected: size === players }, String(size))),
      );
    }
  }

  const house = new HouseRules(offer);
  /** @param {string} name */
  function choosePreset(name) {
    const offered = home.presets.find((each) => each.name === name) ?? usual(home);
    [preset, players] = [name, sizeFor(offered, alone ? 4 : players)];
    offer(offered);
    house.startFrom(preset, players, lastChanges(preset));
  }
  sizes.addEventListener("change", async () => {
    players = Number(sizes.value);
    await house.settled;
    house.startFrom(preset, players, house.changes);
  });

  const order = Object.keys(t.presets); // a family's own files are not in it, and so come first
  const presets = home.presets.map(({ name }) => name);
  presets.sort((a, b) => order.indexOf(a) - order.indexOf(b));
  const about = (/** @type {string} */ name) => presetWords(name)?.about ?? t.familyRules;
  const fields = [
    !alone &&
      h(
        "div",
        { class: "pair" },
        nameField(t.yourName, recall("name") || home.name || ""),
        h("label", { class: "field" }, h("span", {}, t.seats), sizes),
      ),
    options("preset", t.rules, presets, usual(home).name, presetName, about, choosePreset),
    house.element,
    levels,
  ];
  openForm(alone ? t.newGame : t.friends, alone ? t.deal : t.openTable, fields, async (typed) => {
    await Promise.resolve(); // lets a change that is under way join the queue
    await house.settled;
    if (house.refused) {
      house.refused = false;
      throw new Error("rule_dropped");
    }
    const { changes } = house;
    remember(`changes ${preset}`, JSON.stringify(changes));
    typed("players");
    const chosen = { preset: typed("preset"), level: typed("level"), name: typed("name") };
    await openRoom({ kind, ...chosen, players, changes });
  });
}

/**
 * Radio buttons, over a line that describes the chosen one.
 * @param {string} name @param {string} legend @param {string[]} values @param {string} chosen
 * @param {(value: string) => string} label @param {(value: string) => string} describe
 * @param {(value: string) => void} onChoice
 */
function options(name, legend, values, chosen, label, describe, onChoice) {
  const about = h("p", { class: "note about", "aria-live": "polite" });
  const choose = (/** @type {string} */ value) => {
    about.textContent = describe(value);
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
