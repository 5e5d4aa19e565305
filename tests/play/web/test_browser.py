"""Whole games in a browser, against `tienlen serve` in a process of its own.

The browser is Chromium. With TIENLEN_TEST_FIREFOX set to its path, it is Firefox. Firefox 153
needs Playwright 1.60 for that: 1.66 sends a command that it does not have.
"""

import contextlib
import os
import re
import shutil
import signal
import subprocess
import sys
from datetime import date
from itertools import combinations
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.play.helpers import events_of_every_kind
from tests.play.web.pages import act, expect, first_of, play_to_the_end, play_until
from tests.play.web.visitors import Visitor
from tienlen_sim.play import web
from tienlen_sim.play.daily import days
from tienlen_sim.play.game import flow
from tienlen_sim.play.web import menu
from tienlen_sim.play.web.messages import VERDICTS
from tienlen_sim.play.web.store import WebStore
from tienlen_sim.rules import PRESETS, load_rules

PHONE, SMALL_PHONE, DESKTOP = (390, 780), (360, 620), (1280, 760)
OWN = ("http://127.0.0.1:", "https://127.0.0.1:", "blob:")
FIREFOX = os.environ.get("TIENLEN_TEST_FIREFOX")
OPENING_SEED = 6  # deals the player the 3♠
MARKUP = "<img src=x onerror=alert(1)>"


class ServerProcess:
    def __init__(self, folder):
        self.folder, self.port = folder, "0"

    def start(self):
        command = [sys.executable, "-m", "tienlen_sim", "serve", "--pace", "0", "--port", self.port]
        environment = os.environ | {"TIENLEN_DATA_DIR": str(self.folder)}
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        found = re.search(r"http://127.0.0.1:(\d+)", self.process.stdout.readline())
        self.url, self.port = found.group(0, 1)

    def stop(self, how):
        self.process.send_signal(how)
        self.process.communicate()
        return self.process.returncode


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    server = ServerProcess(tmp_path_factory.mktemp("served"))
    server.start()
    yield server
    server.process.kill()
    server.process.communicate()


@pytest.fixture(scope="module")
def chosen_browser(request):
    if not FIREFOX:
        yield request.getfixturevalue("browser")
        return
    with sync_playwright() as playwright:  # this channel drives an ordinary Firefox, over BiDi
        launched = playwright.firefox.launch(
            channel="moz-firefox",
            executable_path=FIREFOX,
            firefox_user_prefs={"ui.prefersReducedMotion": 1},
        )
        yield launched
        launched.close()


@pytest.fixture
def visit(chosen_browser, site):
    """Opens a page as a new visitor. No page may fail, or load anything from elsewhere."""
    faults = []

    def open_page(path="/", size=PHONE, locale="en", before=None, **more):
        viewport = dict(zip(("width", "height"), size, strict=True))
        options = {"viewport": viewport, "locale": locale}
        options |= {} if FIREFOX else {"reduced_motion": "reduce"}
        context = chosen_browser.new_context(base_url=site.url, **options, **more)
        page = stack.enter_context(context).new_page()
        page.set_default_timeout(60_000)
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Policy" in said.text and faults.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(OWN) or faults.append(asked.url))
        if before:
            page.add_init_script(before)
        page.goto(path)
        return page

    with contextlib.ExitStack() as stack:
        yield open_page
    # Firefox counts it as the page's error when a server that was killed does not answer.
    assert [fault for fault in faults if "establish a connection" not in str(fault)] == []


def hand(page):
    expect(page.locator(".table")).to_be_visible()
    return page.locator(".hand button").evaluate_all("all => all.map(card => card.dataset.card)")


def totals(page):
    return sorted(page.locator(".sheet td:last-child").all_text_contents())


def open_table(page, preset, players, name="An"):
    page.click("#friends")
    page.fill("[name=name]", name)
    page.check(f"[value={preset}]")
    page.check("[value=greedy]")
    page.select_option("[name=players]", str(players))
    page.click("form .primary")
    expect(page.locator(".places li")).to_have_count(players)


def test_a_game_alone_has_a_clock_a_hint_a_cheat_and_a_review(visit):
    page = visit()
    page.get_by_role("button", name="New game").click()
    page.check("[name=preset][value=fayetteville]")
    page.get_by_role("button", name="Deal the cards").click()
    play_until([page], ".your-turn")
    expect(page.get_by_role("timer")).to_have_text(re.compile(r"\d+"))
    page.get_by_role("button", name="How to play").click()
    expect(page.locator(".clock")).to_have_count(0)
    page.keyboard.press("Escape")
    expect(page.locator(".clock")).to_have_count(1)
    page.get_by_role("button", name="Cheat").click()
    page.get_by_role("button", name="Tiger").click()
    expect(page.locator("aside")).to_contain_text(re.compile("peek at Tiger|caught peeking"))
    page.get_by_role("button", name="Hint").click()
    expect(best := page.locator(".advised").first).to_be_focused()
    cards = best.locator(".chip").count()
    best.click()
    expect(page.locator(".hand [aria-pressed=true]")).to_have_count(cards)
    page.keyboard.press("Escape")
    play_to_the_end(page)
    assert sum(map(int, totals(page))) == 5  # one point a deal
    expect(page.locator(".results")).to_contain_text(re.compile("cost about|No decision clearly"))
    page.get_by_role("button", name="Play again").click()
    expect(page.get_by_role("heading", name="Deal 1 of 5")).to_be_visible()


def test_the_daily_game_in_vietnamese_reaches_the_leaderboard_and_a_name_stays_text(visit):
    page = visit(locale="vi-VN")
    page.get_by_role("button", name="Bài hôm nay").click()
    page.get_by_label("Tên của bạn").fill(MARKUP)
    page.keyboard.press("Enter")
    play_to_the_end(page)
    assert sum(map(int, totals(page))) == 30
    points = page.locator(".sheet .you td:last-child").text_content()
    page.get_by_role("link", name="Bảng xếp hạng").click()
    expect(page.locator(".you").first).to_have_text(f"1{MARKUP}{points}")
    expect(page.locator(".computer", has_text="Biết tính")).to_be_visible()
    assert page.locator("img").count() == 0
    page.get_by_role("button", name="English").click()
    expect(page.get_by_role("heading", name="All time")).to_be_visible()


def test_two_friends_play_through_a_reload_and_a_killed_server_to_a_rematch(visit, site):
    host = visit()
    open_table(host, "nhat-an-tat", 4, name=MARKUP)
    expect(host.get_by_alt_text("QR code")).not_to_have_js_property("naturalWidth", 0)
    guest = visit(host.get_by_label("Link to this table").input_value(), SMALL_PHONE)
    guest.get_by_label("Your name").fill("Bình")
    guest.get_by_role("button", name="Take a seat").click()
    expect(host.locator(".places")).to_contain_text("Bình")
    expect(guest.locator(".places")).to_contain_text(MARKUP)
    host.get_by_role("button", name="Deal the cards").click()
    pages = [host, guest]
    has_played = ".your-turn .seat:first-child .count:not([aria-label^='13'])"
    while not first_of(guest, has_played, ".results", seconds=0.2):
        act(guest) or act(host)
    held = hand(guest), guest.locator("aside").text_content()
    guest.reload()
    assert (hand(guest), guest.locator("aside").text_content()) == held

    site.process.kill()
    site.process.communicate()
    for page in pages:
        expect(page.get_by_role("alert")).to_contain_text("Reconnecting")
    site.start()
    for page in pages:
        expect(page.get_by_role("alert")).to_be_empty()
    assert (hand(guest), guest.locator("aside").text_content()) == held

    play_to_the_end(*pages)
    assert totals(host) == totals(guest)
    host.get_by_role("button", name="Rematch").click()
    expect(guest.get_by_role("heading", name="Running score after 1 game")).to_be_visible()
    guest.get_by_role("button", name="Rematch").click()
    for page in pages:
        expect(page.get_by_role("heading", name="Deal 1 of 5")).to_be_visible()


def test_the_keyboard_alone_opens_a_game_and_plays_only_what_is_legal(visit, server, monkeypatch):
    monkeypatch.setattr("tienlen_sim.play.web.room.new_seed", lambda: OPENING_SEED)
    page = visit(f"http://127.0.0.1:{server.port}", DESKTOP)
    page.locator("#solo").press("Enter")
    page.locator("form .primary").press("Enter")
    expect(page.get_by_role("button", name="3 of spades")).to_be_focused()
    line = page.get_by_role("status")
    for keys, verdict in [
        (["ArrowLeft", "Space"], "single: must include your lowest card"),
        (["3"], "Not a combination"),
    ]:
        for key in [*keys, "Enter"]:
            page.keyboard.press(key)
        expect(line).to_have_text(verdict)
        expect(page.locator("#play")).to_be_disabled()
    page.keyboard.press("Escape")
    page.keyboard.press("3")
    expect(line).to_have_text("single: ready to lead")
    page.keyboard.press("Enter")
    expect(page.locator(".hand button")).to_have_count(12)
    expect(page.locator("#spoken")).to_contain_text("You play 3 of spades")
    page.keyboard.press("p")
    expect(page.locator("#spoken")).to_contain_text("You pass")


BOXES = "all => all.map(each => each.getBoundingClientRect().toJSON())"


def overlap(a, b):
    across = min(a["right"], b["right"]) - max(a["left"], b["left"])
    return across > 1 and min(a["bottom"], b["bottom"]) - max(a["top"], b["top"]) > 1


@pytest.mark.parametrize("players", [2, 5, 8, 12])
def test_seats_never_overlap_and_every_card_is_in_reach(visit, players):
    page = visit()
    open_table(page, "new-orleans", players, name="W" * 40)
    page.get_by_role("button", name="Deal the cards").click()
    expect(page.locator(".seat")).to_have_count(players)
    for width, height in (SMALL_PHONE, PHONE, DESKTOP):
        page.set_viewport_size({"width": width, "height": height})
        seats = page.locator(".seat").evaluate_all(BOXES)
        assert not [pair for pair in combinations(seats, 2) if overlap(*pair)]
        for box in page.locator(".hand button, .buttons button:visible").evaluate_all(BOXES):
            assert min(box["width"], box["height"]) >= 44
            assert 0 <= box["left"] < box["right"] <= width
            assert box["bottom"] <= height


_WORDS = """async events => {
  const {t} = await import('/static/words/index.js');
  const {eventSpoken} = await import('/static/table/story.js');
  const room = {you: 0, game: null, seats: []};
  const keys = Object.entries(t).map(([name, words]) => [name, Object.keys(words)]);
  return [Object.fromEntries(keys), events.map(event => eventSpoken(room, event))];
}"""

_HELP = """async preset => {
  const {showHelp, rulesOnOffer} = await import('/static/screens/help.js');
  await showHelp(preset, rulesOnOffer(preset, 4, {}));
}"""


@pytest.mark.parametrize("locale", ["en", "vi"])
def test_each_language_has_words_for_all_that_the_server_can_send(visit, locale):
    page = visit(locale=locale)
    expect(page.locator(".home")).to_be_visible()
    words, sentences = page.evaluate(_WORDS, events_of_every_kind())
    source = "".join(path.read_text("utf-8") for path in Path(web.__file__).parent.glob("*.py"))
    refusals = re.findall(r'(?:Refused\(|Allowance\([\w.]+, )"(\w+)"', source)
    needed = {
        "presets": PRESETS,
        "levels": [level for preset in PRESETS for level in menu.levels(load_rules(preset))],
        "verdicts": VERDICTS.values(),
        "refusals": refusals,
    }
    assert len(set(refusals)) > 15
    assert [key for name, keys in needed.items() for key in keys if key not in words[name]] == []
    assert [line for line in sentences if re.search("undefined|NaN|_", line)] == []
    for preset in PRESETS:
        page.evaluate(_HELP, preset)
        assert not re.search("undefined|NaN|_", page.locator("dialog .help").text_content())


@pytest.mark.skipif(os.name != "posix", reason="Windows has no SIGINT to send")
def test_the_server_is_healthy_and_ctrl_c_stops_it(visit, site):
    assert visit().request.get("/healthz").status == 200
    status = site.stop(signal.SIGINT)
    site.start()
    assert status == 130


@pytest.mark.skipif(os.name != "posix", reason="Windows has no SIGTERM to send")
def test_a_copy_of_the_folder_is_whole_and_after_sigterm_so_is_the_file_alone(site, tmp_path):
    room = Visitor(site.port).open_room("daily", name="Copied")["id"]
    shutil.copytree(site.folder / "web", tmp_path / "running")
    site.stop(signal.SIGTERM)
    shutil.copy(site.folder / "web" / "tables.sqlite", tmp_path)
    site.start()
    for folder in (tmp_path / "running", tmp_path):
        with contextlib.closing(WebStore(folder / "tables.sqlite")) as store:
            assert store.load(room)
            assert "Copied" in store.names()


def at(server, path="/"):
    return f"http://127.0.0.1:{server.port}{path}"


def test_house_rules_are_changed_saved_shown_to_a_guest_and_played(visit):
    host = visit()
    host.click("#friends")
    host.fill("[name=name]", "An")
    host.check("[value=greedy]")
    host.get_by_text("Change house rules").click()
    expect(cards := host.get_by_label("Each player gets")).to_have_value("13")
    expect(host.get_by_label("A red 2 costs")).to_have_count(0)
    host.get_by_label("A loser pays for each 2").check()
    host.get_by_label("A red 2 costs").fill("7")
    cards.fill("99")
    cards.blur()
    expect(host.locator("[data-key=hand_size]")).to_contain_text("out of range")
    host.click("form .primary")
    expect(host.locator("form > .problem")).to_contain_text("was refused")
    cards.fill("5")
    host.click("form .primary")
    guest = visit(host.get_by_label("Link to this table").input_value())
    expect(guest.locator(".departures li")).to_have_text(
        ["Each player gets 5 cards.", re.compile("A loser pays"), "A red 2 costs 7."]
    )
    if not FIREFOX:  # it saves the file, but Playwright is not told
        with guest.expect_download() as saved:
            guest.get_by_role("button", name="Save these rules").click()
        ours = load_rules(hand_size=5, rotten_payments=True, price_red_two=7)
        assert load_rules(saved.value.path()) == ours
    host.get_by_role("button", name="Deal the cards").click()
    assert len(hand(host)) == 5


def test_a_private_link_takes_a_seat_to_another_browser(visit):
    old = visit()
    open_table(old, "playpendium", 2, name="Mai")
    old.goto("/")
    old.click("#link")
    new = visit(old.get_by_role("textbox", name="Your private link").input_value())
    expect(new.locator("dialog")).to_contain_text("the name Mai and 1 open table")
    assert "key" not in new.url
    new.click("#take")
    new.locator(".game a").click()
    expect(new.locator(".places li").first).to_contain_text("Maiyou · host")


def test_a_page_left_open_overnight_starts_no_attempt_unawares(visit, server, monkeypatch):
    monkeypatch.setattr(days, "today", lambda: date(2025, 3, 9))
    page = visit(at(server), timezone_id="America/Chicago")
    expect(page.locator("#daily")).to_contain_text(re.compile(r"March 9, 2025.*Mar 9, 7:00\sPM"))
    page.click("#daily")
    page.get_by_label("Your name").fill("Earl")
    monkeypatch.setattr(days, "today", lambda: date(2025, 3, 10))
    page.keyboard.press("Enter")
    expect(page.locator("dialog")).to_contain_text("A new day's deal has come")
    expect(page.locator("#daily")).to_contain_text("March 10, 2025")
    assert server.store.count_rooms() == 0


def test_a_bill_is_in_sight_and_survives_a_stray_space_and_a_reload(visit, server, deal):
    deal("4S 9C 2H", "3S", "5S 6S", "7S 8S")
    page = visit(at(server), (740, 360))
    page.click("#solo")
    page.check("[value=dem-la]")
    page.click("form .primary")
    for number in range(1, 6):
        expect(page.get_by_role("heading", name=f"Deal {number} of 5")).to_be_visible()
        page.keyboard.press("Space")
        if number == 5:
            page.reload()
        expect(bill := page.locator(".bills li", has_text="You pay Tiger 138")).to_be_in_viewport()
        expect(bill.get_by_role("img")).to_have_accessible_name("2 of hearts")
        page.click("#next")
    page.get_by_role("button", name="Deal 2").click()
    expect(page.locator("dialog")).to_contain_text(re.compile("Deal 2 of 5.*You pay Tiger 138"))


def test_a_chop_after_passing_takes_one_tap(visit, server, deal, monkeypatch):
    monkeypatch.setattr(flow, "CHOP_SECONDS", 1000)
    deal("3S 2H 9D", "QS QC QD QH KS", "5S 6C")
    friend = server.visitor().start("friends", players=3)
    page = visit(at(server, f"/t/{friend.room_id}"))
    page.get_by_label("Your name").fill("Bình")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="I'm ready").wait_for()
    friend.do("start")
    friend.move("3S")
    page.click("#pass")
    while not friend.game["turn"]:
        friend.hear("room")
    friend.move("2H")
    page.click("#play")
    expect(page.locator("#spoken")).to_contain_text("You chop!")


_SOCKETS = """window.sockets = [];
window.WebSocket = class extends WebSocket {
  constructor(url) { super(url); sockets.push(this); }
};"""


def test_a_phone_that_wakes_with_a_dead_socket_reconnects(visit):
    page = visit(before=_SOCKETS)
    open_table(page, "playpendium", 2)
    page.evaluate("""() => {
      sockets[0].send = sockets[0].onmessage = () => {};  // dead, and never closed
      document.dispatchEvent(new Event('visibilitychange'));
    }""")
    page.wait_for_function("() => sockets.length > 1")  # its notice is too brief to wait for
    expect(page.locator("#toast")).to_be_empty()
    page.get_by_role("button", name="Deal the cards").click()
    assert len(hand(page)) == 13


def test_plain_http_leads_to_the_https_address_and_a_broken_link_is_named(visit, serve):
    expect(visit("/t/").get_by_role("status")).to_contain_text("no such table")
    server, page = serve(url="https://127.0.0.1:8443"), visit()
    page.route("https://127.0.0.1:8443/**", lambda route: route.fulfill(body="secure"))
    page.goto(at(server, "/t/abc"), wait_until="commit")
    page.wait_for_url("https://127.0.0.1:8443/t/abc")
