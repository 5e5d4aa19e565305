// A table of friends between games: the link, who is here, and the running score.

import { recall, remember } from "../choices.js";
import {
  announce,
  classes,
  confirmFirst,
  fill,
  h,
  icon,
  iconButton,
  linkToCopy,
  toast,
} from "../dom.js";
import { avatar, who } from "../table/people.js";
import { complaint, levelName, number, presetWords, rulesName, t } from "../words/index.js";
import { countdown, nameField, panel, topBar } from "./frame.js";
import { departures, rulesOfRoom, saveButton, section, showHelp } from "./help.js";
import { showPrivateLink } from "./private_link.js";

export class Lobby {
  /** @type {Room | undefined} */
  #room;
  #title = h("span");
  #about = h("p", { class: "note" });
  #departures = h("div", { class: "help" });
  #rules = h("section", { class: "panel help", hidden: true });
  #heading = h("h2");
  #seats = h("ol", { class: "places" });
  #countdown = h("div");
  #actions = h("div", { class: "stack" });
  #situation = ""; // the actions are drawn again only when it changes, to keep what is typed

  /** @param {Send} send @param {string} id @param {Home} home */
  constructor(send, id, home) {
    this.send = send;
    this.id = id;
    this.name = recall("name") || home.name || "";
    this.invitation = invitation(`${home.url ?? location.origin}/t/${id}`, id);
    const help = () => this.#room && showHelp(rulesName(this.#room), rulesOfRoom(id));
    const content = [this.#heading, this.#about, this.#departures, this.#seats, this.#countdown];
    this.element = h(
      "div",
      { class: "page lobby" },
      topBar(
        this.#title,
        iconButton("person", t.privateLink, () => showPrivateLink(home)),
        iconButton("help", t.howToPlay, help),
      ),
      h(
        "main",
        { class: "columns" },
        h("section", { class: "panel" }, content, this.#actions),
        this.invitation,
        this.#rules,
      ),
    );
    this.reconnected();
  }

  /** @param {Room} room */
  show(room) {
    room.seats.forEach(({ name }, seat) => {
      if (name && this.#room && !this.#room.seats[seat]?.name) announce(`${t.atTheTable}: ${name}`);
    });
    this.#room = room;
    this.#title.textContent = rulesName(room);
    const about = room.changed ? "" : (presetWords(room.preset)?.about ?? "");
    this.#about.textContent = `${about} ${t.emptySeats}: ${levelName(room.level)}.`;
    const heading = room.you === null ? t.invited : t.atTheTable;
    this.#heading.textContent = room.games_finished ? t.runningScore(room.games_finished) : heading;
    this.invitation.hidden = room.you === null;
    this.#rules.hidden = room.you !== null;
    fill(this.#seats, places(room, this.send));
    fill(this.#countdown, countdown(room));
    const actions = h("div", { class: "stack" }, this.#actionsIn(room));
    if (actions.textContent !== this.#situation) {
      this.#situation = actions.textContent ?? "";
      fill(this.#actions, actions);
    }
  }

  /** @param {Reply} reply */
  hear(reply) {
    if (reply.type === "refused") toast(complaint(reply.code));
  }

  /** Fetch the rules, which a guest reads before sitting down. */
  async reconnected() {
    const rules = await rulesOfRoom(this.id).catch(() => null);
    if (!rules) return;
    fill(this.#departures, departures(rules));
    fill(
      this.#rules,
      h("h2", {}, t.howToPlay),
      rules.sections.map(section),
      saveButton(() => rules),
    );
  }

  /** @param {Room} room */
  #actionsIn(room) {
    const status = (/** @type {string} */ text) =>
      h("p", { class: "status", role: "status" }, text);
    if (room.you === null) {
      const isFull = !room.seats.some(({ free }) => free);
      const obstacle = room.barred ? "barred" : isFull && "table_full";
      return [obstacle ? status(complaint(obstacle)) : this.#joinForm()];
    }
    const isHost = room.you === room.host;
    const isFirst = isHost && !room.games_finished;
    const start = h(
      "button",
      { class: isFirst ? "primary" : "", onclick: () => this.send({ type: "start" }) },
      isFirst ? t.deal : t.startNow,
    );
    const leave = h("button", { class: "quiet", onclick: () => askToLeave(this.send) }, t.leave);
    if (room.under_way) return [status(t.dealtInNext), leave];
    const getReady = () => this.send({ type: "ready", mark: this.#room?.mark ?? "" });
    const ready = room.seats[room.you]?.ready
      ? status(t.waitingForOthers)
      : h("button", { class: "primary", onclick: getReady }, t.imReady);
    const waiting =
      !isHost &&
      !room.games_finished &&
      h("p", { class: "note" }, t.waitingForHost(who(room, room.host ?? 0).name));
    return [waiting, !isFirst && ready, isHost && start, leave];
  }

  #joinForm() {
    const form = h(
      "form",
      {},
      nameField(t.yourName, this.name),
      h("button", { class: "primary wide" }, t.sitDown),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      this.name = String(new FormData(form).get("name"));
      remember("name", this.name);
      this.send({ type: "join", name: this.name });
    });
    return form;
  }
}

/** @param {Send} send */
export function askToLeave(send) {
  confirmFirst(t.leave, t.leaveWarning, () => send({ type: "leave" }));
}

/** A row for each seat. The host has a button on those that can be freed. @param {Room} room @param {Send} send */
export const places = (room, send) => room.seats.map((_, seat) => place(room, seat, send));

/** @param {Room} room @param {number} seat @param {Send} send */
function place(room, seat, send) {
  const { name, away, ready, total, can_be_freed } = /** @type {Room["seats"][number]} */ (
    room.seats[seat]
  );
  const free = () =>
    confirmFirst(
      t.freeSeat,
      t.freeWarning(name ?? "", away || Boolean(room.under_way && room.game?.seats[seat]?.name)),
      () => send({ type: "free", seat, name: name ?? "" }),
    );
  const notes = [seat === room.you && t.you, seat === room.host && t.host, away && t.away];
  const label =
    name ??
    (room.games_finished || room.under_way ? who({ ...room, game: null }, seat).name : t.emptySeat);
  return h(
    "li",
    { class: classes({ empty: !name }) },
    avatar(name, seat),
    h(
      "span",
      { class: "name" },
      h("bdi", {}, label),
      h("small", {}, notes.filter(Boolean).join(" · ").toLowerCase()),
    ),
    ready && h("span", { class: "ready" }, icon("tick"), t.ready),
    room.games_finished > 0 && h("b", {}, number(total)),
    can_be_freed && iconButton("close", `${t.freeSeat}: ${name}`, free),
  );
}

/** @param {string} link @param {string} id */
function invitation(link, id) {
  const isLocal = /^(localhost$|127\.|\[::1\]|0\.0\.0\.0)/.test(new URL(link).hostname);
  return panel(
    t.invite,
    h("p", { class: "note" }, t.inviteAbout),
    linkToCopy(link, t.link),
    h("img", { class: "qr", src: `/api/rooms/${id}/qr.svg`, alt: t.qrCode }),
    isLocal && h("p", { class: "note" }, t.localOnly),
  );
}
