// The events of a deal in words.

import { chips, spoken } from "../cards.js";
import { h } from "../dom.js";
import { number, ruleWords, t } from "../words/index.js";
import { who } from "./people.js";

/** Whether it is more than a turn taken. @param {TableEvent} event */
export const isNews = (event) => !["play", "pass", "cleared"].includes(event.type);

/** @param {TableEvent} event */
const cardsOf = (event) => event.cards ?? event.shown ?? (event.card ? [event.card] : []);

/** @param {Named} room @param {TableEvent} event */
export function eventLine(room, event) {
  const cards = cardsOf(event);
  return h(
    "li",
    { class: isNews(event) ? "news" : `${event.type}-event` },
    h("span", {}, words(room, event)),
    cards.length > 0 && chips(cards),
  );
}

/** @param {Named} room @param {TableEvent} event */
export function eventSpoken(room, event) {
  return `${words(room, event)} ${spoken(cardsOf(event))}`.trim();
}

/** @param {Named} room @param {TableEvent} event */
function words(room, event) {
  const actor = who(room, event.seat);
  const say = t.events;
  if (event.caught) return say.caught(actor, event.type);
  switch (event.type) {
    case "play":
    case "pass":
    case "chop":
    case "dragon":
    case "frozen":
    case "stuck":
      return say[event.type](actor);
    case "sneak":
    case "pocket":
    case "swap":
    case "blunder":
      return say[event.type];
    case "cleared":
      return t.newPile;
    case "out":
      return say.out(actor, event.place ?? 0);
    case "peek":
      return say.peek(who(room, event.target ?? 0));
    case "shot":
      return say.shot(actor, event.reason ?? "");
    case "courtesy_shot":
      return say.courtesy(actor, event.others ?? 0);
    case "instant_win":
      return say.instantWin(actor, ruleWords.hands[event.hand ?? ""] ?? "");
    case "failed_to_block":
      return say.failedToBlock(actor);
    case "payment":
      return say.payment(
        actor,
        who(room, event.to ?? 0),
        number(event.amount ?? 0),
        reason(event.reason ?? ""),
      );
    case "bill":
      return event.paid_by === undefined || event.paid_by === event.seat
        ? say.bill(actor, who(room, event.to ?? 0), sumOf(event))
        : say.billPaidBy(who(room, event.paid_by), actor, who(room, event.to ?? 0), sumOf(event));
    default:
      throw new Error(`No words for the event ${event.type}`);
  }
}

/** @param {string} key */
const reason = (key) => ruleWords.reasons[key] ?? key;

/** A bill's parts, and then what multiplies them. @param {TableEvent} bill */
function sumOf({ parts = {}, factors = {}, over_cap, total = 0 }) {
  const added = Object.entries(parts).map(([key, part]) => t.billPart(number(part), reason(key)));
  const times = Object.entries(factors).map(([key, factor]) =>
    t.billPart(`×${factor}`, reason(key)),
  );
  const parted =
    added.length > 1 && times.length ? t.bracketed(added.join(" + ")) : added.join(" + ");
  if (over_cap) times.push(t.overCap(number(over_cap)));
  const sum = [parted, ...times].join(", ");
  return added.length + times.length > 1 ? `${number(total)}: ${sum}` : sum;
}
