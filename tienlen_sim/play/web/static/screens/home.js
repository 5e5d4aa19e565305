// The first page: the ways to play, today's deal, and the games to continue.

import { face } from "../cards.js";
import { byId, confirmFirst, fill, h, icon, iconButton, toast } from "../dom.js";
import { ask } from "../server.js";
import {
  complaint,
  endOf,
  levelName,
  localTime,
  longDate,
  presetName,
  rulesName,
  t,
} from "../words/index.js";
import { languageButton, nameField } from "./frame.js";
import { rulesOnOffer, showHelp } from "./help.js";
import { chooseTable, openForm, openRoom, sizeFor, usual } from "./new_table.js";
import { keyIn, offerToTake, showPrivateLink } from "./private_link.js";

const ICONS = { solo: "robot", daily: "calendar", friends: "people" };
const ROOMS_SHOWN = 5;

/** What the page shows now. */
let home = /** @type {Home} */ ({});
let nextDayAt = 0;

/** The page keeps itself up to date, also when it is left open overnight. @param {Home} first */
export function openHome(first) {
  show(first);
  const followTheHash = () => {
    const [hash, key] = [location.hash, keyIn(location.hash)];
    history.replaceState(null, "", "/");
    if (key !== undefined) offerToTake(key, home);
    else if (hash === "#daily") askBeforeDaily();
  };
  followTheHash();
  addEventListener("hashchange", followTheHash);
  document.addEventListener("visibilitychange", () => document.hidden || refresh());
  // By the clock, as a long timer stands still while a computer sleeps.
  setInterval(() => Date.now() >= nextDayAt && refresh(), 2000);
}

async function refresh() {
  await ask("home").then(show, () => {}); // if the server is away, the page stays as it is
}

/** @param {Home} latest */
function show(latest) {
  const timeless = (/** @type {Home} */ each) =>
    JSON.stringify({ ...each, seconds_to_next_day: 0 });
  const isNews = timeless(latest) !== timeless(home);
  home = latest;
  nextDayAt = Date.now() + 1000 * home.seconds_to_next_day;
  if (isNews) fill(byId("app"), homePage());
}

function homePage() {
  const daily = `${longDate(home.today)}. ${dailyStanding()} ${t.nextDaily(endOf(home.today))}`;
  const help = () =>
    showHelp(
      presetName(usual(home).name),
      rulesOnOffer(usual(home).name, sizeFor(usual(home)), {}),
    );
  const link = h(
    "button",
    { class: "quiet", id: "link", onclick: () => showPrivateLink(home) },
    icon("person"),
    t.privateLink,
  );
  const rows = home.rooms.map(roomRow);
  const more = rows.splice(ROOMS_SHOWN);
  return h(
    "div",
    { class: "page home" },
    h("header", { class: "bar" }, link, languageButton(true)),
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
        tile("daily", t.daily, daily, playDaily),
        home.results &&
          h("a", { class: "button quiet", href: `/t/${home.results}` }, t.yourResults),
        tile("friends", t.friends, t.friendsAbout, () => chooseTable("friends", home)),
        h(
          "div",
          { class: "actions" },
          h("a", { class: "button quiet", href: "/leaderboard" }, icon("cup"), t.leaderboard),
          h("button", { class: "quiet", onclick: help }, icon("help"), t.howToPlay),
        ),
        rows.length > 0 &&
          h(
            "section",
            { class: "continue" },
            h("h2", {}, t.continue),
            rows,
            more.length > 0 && h("details", {}, h("summary", {}, t.moreGames(more.length)), more),
          ),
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

/** @param {OpenRoom} room */
function roomRow(room) {
  const title = room.day ? `${t.daily}: ${longDate(room.day)}` : rulesName(room);
  const company =
    room.kind === "solo" ? levelName(room.level) : room.friends.slice(0, 4).join(", ");
  const notes = [
    room.day ? (room.practice ? t.practice : t.counts) : company,
    room.deal ? t.dealNumber(room.deal) : t.waiting,
    room.used && localTime(1000 * room.used),
  ];
  const details = notes
    .filter(Boolean)
    .flatMap((note, place) => [place > 0 && " · ", h("bdi", {}, String(note))]);
  const words = h("span", {}, h("b", {}, title), h("small", {}, details));
  const [action, warning] =
    room.kind === "friends"
      ? [t.leave, t.leaveWarning]
      : [t.discard, room.day && !room.practice ? t.discardAttempt : t.discardWarning];
  const discard = () =>
    ask(`rooms/${room.id}/discard`, {}).then(refresh, (error) => toast(complaint(error)));
  return h(
    "div",
    { class: "game" },
    h("a", { href: `/t/${room.id}` }, icon(ICONS[room.kind]), words),
    iconButton("close", `${action}: ${title}`, () => confirmFirst(action, warning, discard)),
  );
}

/** Whether a game of today's deal would count. */
function dailyStanding() {
  const unfinished = home.rooms.find((room) => room.day === home.today);
  if (unfinished) return unfinished.practice ? t.dailyPractising : t.dailyUnfinished;
  return home.attempted ? t.dailyDone : t.dailyAbout;
}

/** The server refuses a day that is over, so that nobody starts an attempt unawares. @param {string} name @param {string} day */
async function openDaily(name, day) {
  try {
    await openRoom({ kind: "daily", name, day });
  } catch (error) {
    if (!(error instanceof Error && error.message === "new_day")) throw error;
    await refresh();
    askBeforeDaily(complaint(error));
  }
}

function playDaily() {
  if (home.name) openDaily(home.name, home.today).catch((error) => toast(complaint(error)));
  else askBeforeDaily();
}

function askBeforeDaily(news = "") {
  const { name, today } = home;
  const fields = [
    news && h("p", { class: "problem" }, news),
    h("p", {}, name ? dailyStanding() : t.dailyRules, " ", t.nextDaily(endOf(today))),
    !name && nameField(t.dailyName),
    !name && h("p", { class: "note" }, t.dailyNameNote),
  ];
  openForm(`${t.daily}: ${longDate(today)}`, t.deal, fields, (typed) =>
    openDaily(name ?? typed("name"), today),
  );
}
