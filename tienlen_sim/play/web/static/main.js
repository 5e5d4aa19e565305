// Shows the screen that the address names.

import { byId, fill } from "./dom.js";
import { problemPage } from "./screens/frame.js";
import { openHome } from "./screens/home.js";
import { leaderboardPage } from "./screens/leaderboard.js";
import { enterRoom } from "./screens/room.js";
import { ask } from "./server.js";
import { language, ruleWords } from "./words/index.js";

document.documentElement.lang = language;
// A page that the browser kept for its Back button is out of date.
addEventListener("pageshow", (event) => event.persisted && location.reload());

try {
  /** @type {Home} */
  const home = await ask("home"); // this also sets the cookie
  Object.assign(ruleWords, home.words[language]);
  const [, page, room] = location.pathname.split("/");
  if (location.protocol === "http:" && home.url?.startsWith("https:")) {
    // The cookie is for HTTPS only. The page, unlike the server, is sure how it was reached.
    location.replace(home.url + location.pathname + location.search + location.hash);
  } else if (page === "t" && room) enterRoom(room, home);
  else if (page === "leaderboard") fill(byId("app"), await leaderboardPage());
  else if (page) fill(byId("app"), problemPage(page === "t" ? "no_room" : "no_page"));
  else openHome(home);
} catch (error) {
  fill(byId("app"), problemPage(error));
}
