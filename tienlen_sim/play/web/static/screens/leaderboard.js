// The daily deal's scores: one day beside the built-in strategies, and all time.

import { h, icon } from "../dom.js";
import { ask } from "../server.js";
import { endOf, localTime, longDate, number, t } from "../words/index.js";
import { panel, scoreTable, topBar } from "./frame.js";

export async function leaderboardPage() {
  const day = new URLSearchParams(location.search).get("day") || "today";
  /** @type {Board} */
  const board = await ask(`leaderboard/${encodeURIComponent(day)}`);
  const careers = board.all_time.map((row) => ({
    cells: [
      String(row.rank),
      [
        h("bdi", {}, row.player),
        row.days_hinted > 0 && h("small", {}, t.daysHinted(row.days_hinted)),
      ],
      String(row.days),
      String(row.days_won),
      number(row.points),
    ],
    style: row.player === board.you ? "you" : "",
  }));
  const isToday = board.day === board.today;
  return h(
    "div",
    { class: "page" },
    topBar(t.leaderboard),
    h(
      "main",
      { class: "columns" },
      h(
        "section",
        { class: "panel" },
        h(
          "div",
          { class: "days" },
          dayLink(board.day, -1),
          h("h2", {}, longDate(board.day)),
          isToday ? h("span") : dayLink(board.day, 1),
        ),
        h(
          "p",
          { class: "note span" },
          t.dealRuns(localTime(Date.parse(board.day)), endOf(board.day)),
        ),
        dayTable(board),
        board.results &&
          h("a", { class: "button wide", href: `/t/${board.results}` }, t.yourResults),
        isToday &&
          !board.daily.some(({ player }) => player === board.you) &&
          h("a", { class: "button primary wide", href: "/#daily" }, t.playDaily),
      ),
      panel(
        t.allTime,
        careers.length
          ? scoreTable([t.rank, t.player, t.days, t.wins, t.pointsHeading], careers)
          : h("p", {}, t.noCareers),
      ),
    ),
  );
}

/** @param {string} day @param {1 | -1} step */
function dayLink(day, step) {
  const other = new Date(Date.parse(day) + step * 86_400_000).toISOString().slice(0, 10);
  const label = step < 0 ? t.earlierDay : t.laterDay;
  return h(
    "a",
    { class: "round", href: `/leaderboard?day=${other}`, "aria-label": label },
    icon(step < 0 ? "back" : "forward"),
  );
}

/** The computers stand among the players, but take no rank. @param {Board} board */
export function dayTable(board) {
  const people = board.daily.map(({ rank, player, points, hinted }) => ({
    points,
    cells: [
      String(rank),
      [h("bdi", {}, player), hinted && h("small", {}, t.hinted)],
      number(points),
    ],
    style: player === board.you ? "you" : "",
  }));
  const computers = board.strategies.map(({ name, points }) => {
    const label = [
      t.strategies[name] ?? name,
      h("small", {}, [t.computer, t.levels[name]?.name].filter(Boolean).join(" · ")),
    ];
    return { points, cells: [icon("robot"), label, number(points)], style: "computer" };
  });
  const rows = [...people, ...computers].sort((a, b) => b.points - a.points);
  return [
    !people.length && h("p", {}, t.noScores),
    rows.length > 0 && scoreTable([t.rank, t.player, t.pointsHeading], rows),
    h("p", { class: "note" }, t.boardNote),
  ];
}
