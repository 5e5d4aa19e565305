// The language in use. The type check holds every language to the keys of English.

import { recall, remember } from "../choices.js";
import { en } from "./en.js";
import { vi } from "./vi.js";

export const language = (recall("language") || navigator.language).startsWith("vi") ? "vi" : "en";
export const t = language === "vi" ? vi : en;

export function switchLanguage() {
  remember("language", language === "vi" ? "en" : "vi");
  location.reload();
}

/** @param {number} value */
export function number(value, signed = false) {
  const signDisplay = signed ? "exceptZero" : "auto";
  const rounded = Math.round(value * 100) / 100 || 0;
  return rounded.toLocaleString(language, { signDisplay }).replace("-", "−");
}

/** With two decimals, so that a column of them lines up. @param {number} value */
export function estimate(value) {
  const digits = { minimumFractionDigits: 2, maximumFractionDigits: 2 };
  return value.toLocaleString(language, digits).replace("-", "−");
}

/** @param {string} day */
export function longDate(day) {
  return new Date(day).toLocaleDateString(language, { dateStyle: "long", timeZone: "UTC" });
}

/** In the visitor's own time zone. @param {number} time Milliseconds since 1970. */
export function localTime(time) {
  const [weekday, minute] = /** @type {const} */ (["short", "2-digit"]);
  const parts = /** @type {const} */ ({ day: "numeric", month: "short", hour: "numeric" });
  return new Date(time).toLocaleString(language, { weekday, ...parts, minute });
}

/** When the deal of the day after this one comes. @param {string} day */
export const endOf = (day) => localTime(Date.parse(day) + 86_400_000);

/** A family's file has no words here, and goes by its own name. @param {string} preset */
export const presetWords = (preset) =>
  Object.hasOwn(t.presets, preset) ? t.presets[preset] : undefined;

/** @param {string} preset */
export const presetName = (preset) => presetWords(preset)?.name ?? preset;

/** @param {{preset: string, changed: boolean}} table */
export const rulesName = ({ preset, changed }) =>
  changed ? t.withHouseRules(presetName(preset)) : presetName(preset);

/** @param {string} level */
export const levelName = (level) => t.levels[level]?.name ?? level;

/** @param {unknown} error A refusal's code, or an error that holds one. */
export function complaint(error) {
  return (
    t.refusals[error instanceof Error ? error.message : String(error)] ?? t.refusals.failed ?? ""
  );
}

/** The server's names for what the rules bring about. @type {RuleWords} */
export const ruleWords = { reasons: {}, hands: {} };
