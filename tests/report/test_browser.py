"""Every kind of report in Chromium, at a desktop's width and at a phone's."""

import shutil

import pytest

from tests.report.runs import NAMES, RUNS, SCRIPT

DESKTOP, TABLET, PHONE = 1280, 720, 360
SMALLEST_TEXT = 9  # pixels

# What is wrong with each drawing that is on show.
FAULTS = """smallest => [...document.querySelectorAll('svg')].flatMap(svg => {
  const frame = svg.getBoundingClientRect();
  if (!frame.width) return [];
  const chart = svg.closest('figure')?.id;
  const zoom = frame.width / svg.viewBox.baseVal.width;
  const texts = [...svg.querySelectorAll('text')].map(text => ({
    words: text.textContent,
    box: text.getBoundingClientRect(),
    size: parseFloat(getComputedStyle(text).fontSize) * zoom,
  }));
  const faults = [];
  const coloured = [...svg.querySelectorAll('[clip-path]')].filter(e => e.getBBox().width);
  if (!texts.length || !(coloured.length || svg.querySelector('use'))) faults.push('empty');
  texts.forEach(({words, box, size}, index) => {
    if (size < smallest) faults.push(`too small: ${words}`);
    if (box.left < frame.left - 1 || box.right > frame.right + 1 ||
        box.top < frame.top - 1 || box.bottom > frame.bottom + 1) faults.push(`clipped: ${words}`);
    for (const other of texts.slice(index + 1)) {
      const across = Math.min(box.right, other.box.right) - Math.max(box.left, other.box.left);
      const down = Math.min(box.bottom, other.box.bottom) - Math.max(box.top, other.box.top);
      if (across > 0.5 && down > 2 * zoom) faults.push(`overlap: ${words} | ${other.words}`);
    }
  });
  return faults.map(fault => `${chart}: ${fault}`);
})"""


@pytest.fixture
def page(browser):
    with browser.new_context(offline=True) as context:
        yield context.new_page()


@pytest.mark.parametrize("run", RUNS)
def test_nothing_is_clipped_overlapping_empty_or_too_small(page, reported, run, tmp_path):
    _, folder = reported(run)
    alone = shutil.copy(folder / "report.html", tmp_path / "report.html")
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(alone.as_uri())
    assert requests == [alone.as_uri()]
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for width in (DESKTOP, TABLET, PHONE):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert page.locator("svg:visible").count() == len(list(folder.glob("charts/*.png"))) > 0
        assert page.evaluate(FAULTS, SMALLEST_TEXT) == []


@pytest.mark.parametrize("run", ["twelve_names", "tournament"])
def test_the_svg_files_are_sound_in_their_own_font(page, reported, run):
    for chart in reported(run)[1].glob("charts/*.svg"):
        page.goto(chart.as_uri())
        assert page.evaluate(FAULTS, SMALLEST_TEXT) == [], chart.name


def test_the_check_sees_text_that_has_outgrown_its_room(page, reported):
    page.goto((reported("tournament")[1] / "report.html").as_uri())
    page.add_style_tag(content="svg text { font-size: 40px !important }")
    kinds = {fault.split(": ")[1] for fault in page.evaluate(FAULTS, SMALLEST_TEXT)}
    assert kinds == {"clipped", "overlap"}


def test_names_are_shown_and_never_obeyed(page, reported):
    page.goto((reported("tournament")[1] / "report.html").as_uri())
    assert page.locator("script").count() == 0
    shown = page.locator(".strategies li").all_text_contents()
    assert shown == [name.replace("\a", r"\x07").replace("\n", r"\n") for name in NAMES]
    labels = page.locator("#chart-points .wide text").all_text_contents()
    assert r"$\frac{1}{$ and $x_1$" in labels
    assert SCRIPT in "".join(labels)
