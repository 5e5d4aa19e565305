// A table of friends between games: the link, who is here, and the running score.

import { recall, remember } from "../choices.js";
import { announce, classes, fill, h, icon, iconButton, toast } from "../dom.js";
import { avatar, who } from "../table/people.js";
import { complaint, levelName, number, presetName, t } from "../words/index.js";
import { nameField, panel, topBar } from "./frame.js";
import { showHelp } from "./help.js";

export class Lobby {
  /** @type {Room | undefined} */
  #room;
  #title = h("span");
  #about = h("p", { class: "note" });
  #heading = h("h2");
  #seats = h("ol", { class: "places" });
  #actions = h("div", { class: "stack" });
  #situation = ""; // the actions are drawn again only when it changes, to keep what is typed

  /** @param {Send} send @param {string} id @param {Home} home */
  constructor(send, id, home) {
    this.send = send;
    this.name = recall("name") || home.name || "";
    this.invitation = invitation(`${home.url ?? location.origin}/t/${id}`, id);
    const help = () => this.#room && showHelp(this.#room.preset, this.#room.seats.length);
    this.element = h(
      "div",
      { class: "page" },
      topBar(this.#title, iconButton("help", t.howToPlay, help)),
      h(
        "main",
        { class: "columns" },
        h("section", { class: "panel" }, this.#heading, this.#about, this.#seats, this.#actions),
        this.invitation,
      ),
    );
  }

  /** @param {Room} room */
  show(room) {
    room.seats.forEach(({ name }, seat) => {
      if (name && this.#room && !this.#room.seats[seat]?.name) announce(`${t.atTheTable}: ${name}`);
    });
    this.#room = room;
    this.#title.textContent = presetName(room.preset);
    this.#about.textContent = `${t.presets[room.preset]?.about ?? ""} ${t.emptySeats}: ${levelName(room.level)}.`;
    const heading = room.you === null ? t.invited : t.atTheTable;
    this.#heading.textContent = room.games_finished ? t.runningScore(room.games_finished) : heading;
    this.invitation.hidden = room.you === null;
    fill(
      this.#seats,
      room.seats.map((_, seat) => place(room, seat)),
    );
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

  reconnected() {}

  /** @param {Room} room */
  #actionsIn(room) {
    const status = (/** @type {string} */ text) =>
      h("p", { class: "status", role: "status" }, text);
    if (room.you === null) {
      if (room.under_way) return [status(complaint("under_way"))];
      return [
        room.seats.some(({ free }) => free) ? this.#joinForm() : status(complaint("table_full")),
      ];
    }
    const isHost = room.you === room.host;
    const start = h(
      "button",
      { class: room.games_finished ? "" : "primary", onclick: () => this.send({ type: "start" }) },
      room.games_finished ? t.startNow : t.deal,
    );
    const leave = h(
      "button",
      { class: "quiet", onclick: () => this.send({ type: "leave" }) },
      t.leave,
    );
    if (!room.games_finished) {
      return [
        isHost ? start : status(t.waitingForHost(who(room, room.host ?? 0).name)),
        !isHost && leave,
      ];
    }
    const ready = h(
      "button",
      { class: "primary", onclick: () => this.send({ type: "ready", mark: room.mark }) },
      t.imReady,
    );
    return [
      room.seats[room.you]?.ready ? status(t.waitingForOthers) : ready,
      isHost && start,
      leave,
    ];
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

/** @param {Room} room @param {number} seat */
function place(room, seat) {
  const { name, away, ready, total } = /** @type {Room["seats"][number]} */ (room.seats[seat]);
  const notes = [seat === room.you && t.you, seat === room.host && t.host, away && t.away];
  const label =
    name ?? (room.games_finished ? who({ ...room, game: null }, seat).name : t.emptySeat);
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
  );
}

/** @param {string} link @param {string} id */
function invitation(link, id) {
  /** @type {HTMLInputElement} */
  const field = h("input", {
    readonly: true,
    value: link,
    "aria-label": t.link,
    onfocus: () => field.select(),
  });
  async function copy() {
    field.select();
    // The clipboard's API is missing without HTTPS, as on a home network.
    if (navigator.clipboard) await navigator.clipboard.writeText(link);
    else document.execCommand("copy");
    toast(t.copied, 2);
  }
  const isLocal = /^(localhost$|127\.|\[::1\]|0\.0\.0\.0)/.test(new URL(link).hostname);
  return panel(
    t.invite,
    h("p", { class: "note" }, t.inviteAbout),
    h("div", { class: "pair" }, field, h("button", { onclick: copy }, t.copy)),
    h("img", { class: "qr", src: `/api/rooms/${id}/qr.svg`, alt: t.qrCode }),
    isLocal && h("p", { class: "note" }, t.localOnly),
  );
}
