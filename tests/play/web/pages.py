"""Playing in a browser as a person does: by looking at the page, and tapping."""

import time

from playwright.sync_api import expect

expect.set_options(timeout=60_000)  # a busy machine must not fail a test

# Playwright's own clicks and waits would take a minute a game. These tap where a thing is drawn.
_FIRST_OF = """async ([selectors, milliseconds]) => {
  const deadline = performance.now() + milliseconds;
  do {
    for (const selector of selectors) {
      const box = document.querySelector(selector)?.getBoundingClientRect();
      const mark = document.querySelector('.table')?.dataset.mark;
      if (box) return {selector, x: box.x + 14, y: box.y + box.height / 2, mark};
    }
    await new Promise(wake => setTimeout(wake, 2));
  } while (performance.now() < deadline);
}"""
_NEXT = "body:not(.offline) .tally:not([hidden]) #next:enabled"
_READY = ".tally:not([hidden]) #next:disabled"  # the hidden button stays disabled in the next deal
_PASS = "body:not(.offline) #pass:enabled"
_DECLINE = "body:not(.offline) .chop-window #pass:enabled"
_CARD = (
    "body:not(.offline) .your-turn:is(:has(#pass:disabled), "
    ":has(.play:last-of-type > :only-child)) .hand button:not(.useless)"
)


def first_of(page, *selectors, seconds=60):
    return page.evaluate(_FIRST_OF, [selectors, seconds * 1000])


def tap(page, found):
    page.mouse.click(found["x"], found["y"])


def act(page):
    """Lead the lowest card, and answer a single with the lowest that beats it. Else pass."""
    if not (found := first_of(page, _NEXT, _DECLINE, _CARD, _PASS, seconds=0)):
        return False
    tap(page, found)
    if found["selector"] == _CARD:
        assert first_of(page, ".line b")
        tap(page, first_of(page, "#play:enabled", _PASS))
    moved_on = f'.table:not([data-mark="{found["mark"]}"])'
    assert first_of(page, moved_on, _READY, ".results")
    return True


def play_until(pages, selector):
    """Take turns on each page until all show this."""
    deadline = time.monotonic() + 600
    for page in pages:
        page.wait_for_url("**/t/*")
    while waiting := [page for page in pages if not first_of(page, selector, seconds=0)]:
        assert time.monotonic() < deadline, "the game has stalled"
        for page in waiting:
            act(page)


def play_to_the_end(*pages):
    play_until(pages, ".results")
