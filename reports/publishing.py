"""Writes the studies' pages, their index, and the findings in the project's README."""

import re
from collections.abc import Sequence
from pathlib import Path

from reports.page import Figure, Page
from tienlen_sim.report.drawing.pictures import png_of

IN_THE_README = ("house-rules", "presets", "tips")
_FINDINGS = re.compile(r"(?<=<!-- findings -->).*?(?=<!-- /findings -->)", re.DOTALL)
_TOP_OF_A_PAGE = re.compile(r"# (.+)\n\n\*\*(.+)\*\*\n\n(`.+`)\n")


def publish(name: str, page: Page, out: Path, scale: float) -> Path:
    (out / "charts").mkdir(parents=True, exist_ok=True)
    again = f"python -m reports {name}" + f" --scale {scale:g}" * (scale != 1)
    parts = [f"# {page.title}", f"**{page.headline}**", f"`{page.command or again}`"]
    if scale < 1:
        parts.append(f"> A draft, from {scale:g} of the usual games.")
    for part in page.body:
        if isinstance(part, Figure):
            file = f"charts/{name}-{part.chart.name.replace('_', '-')}.png"
            (out / file).write_bytes(png_of(*part))
            parts.append(f'<img src="{file}" width="720" alt="{part.chart.title}">')
        elif part:
            parts.append(part)
    if page.cover:
        (out / "charts/readme.png").write_bytes(png_of(*page.cover))
    commands = "\n".join(page.commands)
    parts += [
        "## Repeat it",
        f"`{again}` writes this page, with every figure in it. ± and (low–high) are 95% intervals.",
        f"<details><summary>Its commands</summary>\n\n```sh\n{commands}\n```\n\n</details>",
    ]
    return _write(out / f"{name}.md", "\n\n".join(parts) + "\n")


def update_summaries(out: Path, names: Sequence[str]) -> None:
    """Both are read back from the pages, so that making one study again keeps the others."""
    pages = (out / f"{name}.md" for name in names)
    tops = {
        page.stem: top.groups()
        for page in pages
        if page.is_file() and (top := _TOP_OF_A_PAGE.match(page.read_text(encoding="utf-8")))
    }

    def listing(chosen: Sequence[str], folder: str) -> str:
        found = ((name, *tops[name]) for name in chosen if name in tops)
        return "".join(
            f"- **[{title}]({folder}{name}.md)** {line}<br>{command}\n"
            for name, title, line, command in found
        )

    making = (
        "The command under a finding prints its figures. `make reports` plays all the studies "
        "again and rewrites these pages. `python -m reports NAME` makes one, and `--scale 0.1 "
        "--out DIR` a quick draft elsewhere. `--cache DIR` keeps the runs and reuses them, so "
        "empty that folder when a strategy changes. The studies' code is in `studies/`."
    )
    _write(out / "README.md", f"# Studies\n\n{listing(names, '')}\n{making}\n")
    readme = out.absolute().parent / "README.md"
    if readme.is_file() and _FINDINGS.search(text := readme.read_text(encoding="utf-8")):
        findings = listing(IN_THE_README, f"{out.absolute().name}/")
        if findings:
            _write(readme, _FINDINGS.sub(lambda _: f"\n{findings}", text))


def _write(path: Path, text: str) -> Path:
    path.write_text(text, encoding="utf-8", newline="\n")
    return path
