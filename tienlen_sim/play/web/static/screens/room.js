// A room: keeps the connection, and shows the lobby, the table or the results.

import { byId, closeDialog, download, fill, toast } from "../dom.js";
import { connect } from "../server.js";
import { showDeal } from "../table/history.js";
import { Table } from "../table/table.js";
import { complaint, t } from "../words/index.js";
import { noticePage, problemPage } from "./frame.js";
import { Lobby } from "./lobby.js";
import { Results } from "./results.js";

/** @param {string} id @param {Home} home */
export function enterRoom(id, home) {
  /** @type {Lobby | Table | Results | undefined} */
  let screen;
  /** @type {Room} */
  let latest;
  // The game whose last deal is still on the table. The history keeps it through a reload.
  let watched = Number(history.state?.watched ?? 0);
  let lost = false;
  let reading = false;

  fill(byId("app"), noticePage(t.settingUp));
  const send = connect(id, receive, (code) => {
    if (["no_room", "damaged_room", "no_cookie"].includes(code)) {
      fill(byId("app"), problemPage(code));
      return false;
    }
    lost = true;
    toast(complaint(code), 0);
    document.body.classList.add("offline");
    return true;
  });

  // Whoever plays alone can read the rules or the moves without the clock running.
  new MutationObserver(() => {
    if (reading === Boolean(document.querySelector("dialog :is(.help, .history)"))) return;
    reading = !reading;
    send({ type: "reading", reading });
  }).observe(document.body, { childList: true });

  /** @param {Room | Reply} message */
  function receive(message) {
    if (message.type === "written") return download("tienlen-game.txt", message.text);
    if (message.type === "deal") return showDeal(latest, message.game, send);
    if (message.type !== "room") return screen?.hear(message);
    latest = message;
    show(message);
    if (lost) {
      lost = false;
      toast("");
      document.body.classList.remove("offline");
      screen?.reconnected();
      if (reading) send({ type: "reading", reading });
    }
  }

  /** @param {number} game */
  function watch(game) {
    if (game !== watched) history.replaceState({ watched: game }, "");
    watched = game;
  }

  function seeResults() {
    watch(0);
    show(latest);
  }

  /** @param {Room} room */
  function show(room) {
    const { game, you } = room;
    if (!game || you === null || (!room.under_way && room.seats[you]?.ready)) {
      return open(Lobby, () => new Lobby(send, id, home)).show(room);
    }
    if (room.under_way) watch(game.number);
    if (screen instanceof Results && screen.game !== game.number) screen = undefined;
    const seated = { ...room, game, you };
    if (watched === game.number) open(Table, () => new Table(send, id, seeResults)).show(seated);
    else open(Results, () => new Results(send, seated)).show(seated);
  }

  /**
   * The screen of this kind, which replaces any other.
   * @template {Lobby | Table | Results} Kind
   * @param {new (...values: never[]) => Kind} kind @param {() => Kind} make
   */
  function open(kind, make) {
    if (screen instanceof kind) return screen;
    if (screen instanceof Table) screen.close();
    closeDialog();
    const made = make();
    screen = made;
    fill(byId("app"), made.element);
    made.element.querySelector("h1")?.focus();
    return made;
  }
}
