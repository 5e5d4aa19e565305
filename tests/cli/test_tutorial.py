import re
import shlex
from pathlib import Path

TUTORIAL = Path(__file__).parents[2] / "docs" / "tutorial.md"


def test_following_the_tutorial_ends_in_beating_greedy(tienlen):
    screens = []
    blocks = re.findall(r"```(\w+)\n(.*?)```", TUTORIAL.read_text(encoding="utf-8"), re.DOTALL)
    for language, text in blocks:
        if language == "python":
            named = re.match(r"# (\w+\.py)\n", text)
            Path(named[1] if named else "my_bot.py").write_text(text, encoding="utf-8")
            continue
        for line in text.splitlines():
            done = tienlen(*shlex.split(line.removeprefix("$ tienlen ")))
            assert done.status == 0, done.err
            screens.append(" ".join(done.out.split()))

    _, checked, guessed, tuned, confirmed, reviewed, improved = screens
    assert "Legal yes" in checked
    assert "greedy is better than my_bot.py" in guessed
    assert "The tuned values are better" in tuned
    assert re.search(r"my_bot\.py:\S+ is better than greedy", confirmed)
    assert "disagree" not in confirmed
    assert re.search(r"Spent a 2 [^A-Z]+█", reviewed)
    assert "led the wrong shape against a last card" in reviewed
    assert "better.py is better than my_bot.py" in improved
