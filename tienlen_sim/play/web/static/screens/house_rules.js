// Changing the rules. The server writes the fields, and offers only those that are in force.

import { classes, fill, h } from "../dom.js";
import { complaint, t } from "../words/index.js";
import { departures, rulesOnOffer, saveButton } from "./help.js";

/** @typedef {(value: Value) => void} Setter Null goes back to the rules' own value. */

export class HouseRules {
  /** Only ever what the server has accepted. @type {Changes} */
  changes = {};
  /** Settles when the server has answered every change so far. @type {Promise<unknown>} */
  settled = Promise.resolve();
  /** Whether the last change was refused. The form then stays open once, to show that. */
  refused = false;
  #preset = "";
  #players = 0;
  #latest = /** @type {RulesForm} */ ({});
  #departures = h("div", { class: "help", "aria-live": "polite" });
  #fields = h("div", { class: "stack" });
  #problem = h("p", { class: "problem", role: "alert" });
  element = h(
    "div",
    { class: "stack" },
    this.#departures,
    h(
      "details",
      { class: "house-rules" },
      h("summary", {}, t.changeRules),
      h(
        "div",
        { class: "stack" },
        this.#fields,
        h(
          "div",
          { class: "actions" },
          h("button", { type: "button", onclick: () => this.#try(() => ({})) }, t.resetRules),
          saveButton(() => this.#latest),
        ),
      ),
    ),
    this.#problem,
  );

  /** @param {(rules: RulesForm) => void} onRules */
  constructor(onRules) {
    this.onRules = onRules;
  }

  /** Changes that this table cannot have are dropped. @param {string} preset @param {number} players @param {Changes} changes */
  startFrom(preset, players, changes) {
    this.settled = this.settled.then(async () => {
      [this.#preset, this.#players] = [preset, players];
      if (await this.#ask(changes)) return;
      const problem = this.#problem.textContent ?? "";
      const entries = Object.entries(changes);
      const lessOne = entries.map((one) =>
        Object.fromEntries(entries.filter((each) => each !== one)),
      );
      for (const fewer of [...lessOne, {}]) if (await this.#ask(fewer, problem)) return;
    });
  }

  /** @param {(changes: Changes) => Changes} edit @param {string} [key] The field that was edited. */
  #try(edit, key) {
    this.settled = this.settled.then(async () => {
      if (await this.#ask(edit(this.changes))) return;
      this.#draw(key);
      this.#fields.querySelector(`[data-key="${key}"]`)?.append(this.#problem);
    });
  }

  /** @param {Changes} changes */
  async #ask(changes, problem = "") {
    this.element.append(this.#problem);
    try {
      this.#latest = await rulesOnOffer(this.#preset, this.#players, changes);
    } catch (error) {
      this.#problem.textContent = complaint(error);
      this.refused = true;
      return false;
    }
    // A setting that is no longer in force, or is back at its usual value, is no change.
    const fields = this.#latest.form.flatMap((part) => part.fields);
    const kept = fields.filter(({ changed }) => changed).map(({ key }) => key);
    this.changes = Object.fromEntries(
      Object.entries(changes).filter(([key]) => kept.includes(key)),
    );
    this.#problem.textContent = problem;
    this.refused = Boolean(problem);
    this.#draw();
    this.onRules(this.#latest);
    return true;
  }

  /** Fields that are as they were stay in place, to keep the focus and what is being typed. @param {string} [stale] */
  #draw(stale) {
    fill(this.#departures, departures(this.#latest));
    const focused = this.#fields.querySelector(":focus")?.id;
    const wanted = this.#latest.form.flatMap(({ title, fields }) => [
      this.#kept(title) ?? h("h3", { "data-shows": title }, title),
      ...fields.map(
        (field) => (field.key !== stale && this.#kept(JSON.stringify(field))) || this.#field(field),
      ),
    ]);
    for (const old of [...this.#fields.children]) if (!wanted.includes(old)) old.remove();
    wanted.forEach((node, place) => {
      const there = this.#fields.children[place] ?? null;
      if (there !== node) this.#fields.insertBefore(node, there);
    });
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  /** @param {string} shows */
  #kept(shows) {
    return [...this.#fields.children].find((node) => node.getAttribute("data-shows") === shows);
  }

  /** @param {Field} field */
  #field(field) {
    const { key, kind } = field;
    /** @type {Setter} */
    const set = (value) =>
      this.#try(
        ({ [key]: _, ...others }) => (value === null ? others : { ...others, [key]: value }),
        key,
      );
    const draw = { switch: onOrOff, number: amount, percent: amount, several, choice, points }[
      kind
    ];
    const style = classes({ rule: true, changed: field.changed });
    return h(
      "div",
      { class: style, "data-key": key, "data-shows": JSON.stringify(field) },
      draw(field, set),
    );
  }
}

/** @param {string} type @param {string} id @param {boolean} checked @param {string} text @param {(on: boolean) => void} onChange */
function tick(type, id, checked, text, onChange, name = id) {
  const input = h("input", { type, id: `rule-${id}`, name: `rule-${name}`, checked });
  input.addEventListener("change", () => onChange(input.checked));
  return h("label", { class: "tick" }, input, h("span", {}, text));
}

/** @param {Field} field @param {Setter} set */
function onOrOff({ key, value, text = [] }, set) {
  return [tick("checkbox", key, value === true, text.join(""), set)];
}

/** @param {Field} field @param {Setter} set */
function amount(
  { key, kind, value, text = [], low = 0, high = 0, whole, blank, zero_is_off },
  set,
) {
  const times = kind === "percent" ? 100 : 1;
  const input = h("input", {
    type: "number",
    id: `rule-${key}`,
    value: typeof value === "number" ? Number((value * times).toPrecision(10)) : "",
    min: low * times,
    max: high * times,
    step: whole ? 1 : "any",
    placeholder: blank ? t.automatic : null,
  });
  const typed = () => `${input.value}${kind === "percent" ? "%" : ""}`;
  input.addEventListener("change", () => set(input.value ? typed() : (blank ?? null)));
  return [
    h("label", {}, text[0], input, text[1], zero_is_off && h("small", {}, ` ${t.zeroIsOff}`)),
  ];
}

/** @param {Field} field @param {Setter} set */
function several({ key, value, text = [], options = [] }, set) {
  const chosen = new Set(/** @type {string[]} */ (value));
  const boxes = options.map(({ value, text }) =>
    tick("checkbox", `${key}-${value}`, chosen.has(String(value)), text, (on) => {
      if (on) chosen.add(String(value));
      else chosen.delete(String(value));
      set([...chosen]);
    }),
  );
  return [h("fieldset", {}, h("legend", {}, text[0]), boxes)];
}

/** @param {Field} field @param {Setter} set */
function choice({ key, options = [] }, set) {
  const radios = options.map(({ value, text, chosen = false }, place) =>
    tick("radio", `${key}-${place}`, chosen, text, () => set(value), key),
  );
  return [h("div", { role: "radiogroup" }, radios)];
}

/** A named way to score, or the points for each place. @param {Field} field @param {Setter} set */
function points(field, set) {
  const value = Array.isArray(field.value) ? field.value.join(", ") : "";
  const input = h("input", { id: `rule-${field.key}`, value, autocomplete: "off" });
  input.addEventListener("change", () => set(input.value.trim().replace(/[\s,;]+/g, ",") || null));
  return [
    ...choice(field, set),
    h("label", { class: "field" }, h("small", {}, t.ownPoints), input),
  ];
}
