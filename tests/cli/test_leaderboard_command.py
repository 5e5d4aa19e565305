import contextlib
import json
import shutil
import sqlite3
import unicodedata
from dataclasses import replace
from datetime import timedelta

import pytest

from tests.play.helpers import DAY, SAMPLES, files_in, play_daily, play_on, timid
from tienlen_sim.errors import BadInput
from tienlen_sim.kit.loader import load_entrant
from tienlen_sim.play.daily.editions import daily_table
from tienlen_sim.play.daily.leaderboard import Leaderboard
from tienlen_sim.play.daily.scores import Score, read_name
from tienlen_sim.play.game.session import Session

EXPORT = SAMPLES / "scores-1.json"


@pytest.fixture(autouse=True)
def quick_builtins(monkeypatch):
    monkeypatch.setattr(
        "tienlen_sim.play.daily.editions.builtin_names", lambda: ["greedy", "random"]
    )


@pytest.fixture
def changed(tmp_path):
    """Writes the sample export with changes to its last score."""

    def write(**changes):
        content = json.loads(EXPORT.read_bytes())
        last = content["scores"][-1]
        last |= {key: new(last[key]) if callable(new) else new for key, new in changes.items()}
        (tmp_path / "changed.json").write_text(json.dumps(content))
        return "changed.json"

    return write


def enter(*rows):
    Leaderboard().add(Score(DAY + timedelta(day), *row, ()) for day, *row in rows)


def test_an_empty_leaderboard_says_how_to_get_on_it_and_makes_no_file(tienlen, data_folder):
    assert "tienlen play --daily" in tienlen("leaderboard").out
    assert tienlen("leaderboard", "--json").json()["daily"] == []
    assert "no such score" in tienlen("leaderboard", "export").refusal()
    assert not data_folder.exists()


def test_ties_share_a_rank_and_all_time_adds_up_the_days(tienlen):
    enter((0, "An", 9, False), (0, "Binh", 9, True), (0, "Chi", 4, False), (1, "Chi", 7, False))
    summary = tienlen("leaderboard", "--date", DAY, "--json").json()
    assert [(row["rank"], row["player"]) for row in summary["daily"]] == [
        (1, "An"),
        (1, "Binh"),
        (3, "Chi"),
    ]
    assert [list(row.values()) for row in summary["all_time"]] == [
        [1, "Chi", 11, 2, 1, 0],
        [2, "An", 9, 1, 1, 0],
        [2, "Binh", 9, 1, 1, 1],
    ]
    assert tienlen("leaderboard", "--json").json()["day"] == "2025-03-10"


def test_the_builtins_stand_beside_the_days_scores_and_a_hint_is_marked(tienlen):
    play_daily("An", hinted=True)
    listed = tienlen("leaderboard", "--json").json()["strategies"]
    marks = {each["name"]: each["points"] for each in listed}
    rows = [line.split() for line in tienlen("leaderboard").out.splitlines()]
    assert ["greedy", f"{marks['greedy']:g}", "built-in,"] in [row[:3] for row in rows]
    assert ["An", "hinted"] in [row[1::2] for row in rows]


@pytest.mark.parametrize(
    "name", ["[red]x[/] :smile:", "'); DROP TABLE scores;--", "李明", "می\u200cخ"]
)
def test_a_name_stays_text_through_the_table_export_and_import(tienlen, data_folder, name):
    play_daily(read_name(name))
    tienlen("leaderboard", "export", "out.json")
    shutil.rmtree(data_folder)
    assert tienlen("leaderboard", "import", "out.json").out == "Added 1 score.\n"
    assert tienlen("leaderboard").out.count(name) == 2


def test_a_name_is_the_same_however_its_accents_and_spaces_were_typed():
    assert read_name(unicodedata.normalize("NFD", " Nguyễn\xa0 Thảo\n")) == "Nguyễn Thảo"


@pytest.mark.parametrize("name", ["", " ", "\u200b", "a\x07", "a\u202eb", "a\udcff"])
def test_a_name_that_is_blank_or_that_a_terminal_would_obey_is_refused(name):
    with pytest.raises(BadInput):
        read_name(name)


def test_importing_twice_changes_nothing(tienlen, data_folder):
    assert tienlen("leaderboard", "import", EXPORT).out == "Added 3 scores.\n"
    before = files_in(data_folder)
    assert tienlen("leaderboard", "import", EXPORT).out == "Added 0 scores; 3 already here.\n"
    assert files_in(data_folder) == before


def test_the_leaderboard_and_the_export_of_format_1_agree(tienlen, data_folder):
    data_folder.mkdir()
    shutil.copy(SAMPLES / "leaderboard-1.sqlite", data_folder / "leaderboard.sqlite")
    assert tienlen("leaderboard", "export").json() == json.loads(EXPORT.read_bytes())


def test_an_import_does_not_replace_a_first_attempt(tienlen):
    first = play_daily("Thảo", timid)
    assert "Left out: Thảo" in tienlen("leaderboard", "import", EXPORT).out
    assert tuple(first.written_deals()) in [score.deals for score in Leaderboard().scores()]


def test_an_export_can_be_narrowed_and_never_overwrites_unasked(tienlen, tmp_path):
    enter((0, "An", 9, False), (1, "An", 3, False), (1, "Chi", 7, False))
    (tmp_path / "out.json").write_text("mine")
    export = ("leaderboard", "export", "out.json", "--name", "An", "--since", "2025-03-10")
    assert "--force" in tienlen(*export).refusal()
    assert (tmp_path / "out.json").read_text() == "mine"
    assert tienlen(*export, "--force").status == 0
    (score,) = json.loads((tmp_path / "out.json").read_bytes())["scores"]
    assert score["points"] == 3
    assert "Choices: An, Chi." in tienlen("leaderboard", "export", "--name", "an").refusal()
    assert "cannot be written" in tienlen("leaderboard", "export", "no/folder.json").refusal()
    assert "is not a file" in tienlen("leaderboard", "export", ".", "--force").refusal()


@pytest.mark.parametrize(
    ("change", "complaint"),
    [
        ({"points": 15}, "not 15"),
        ({"points": float("nan")}, "not nan"),
        ({"points": 10**400}, "not inf"),
        ({"day": "2025-03-11"}, "Deal 1, move"),
        ({"day": "9999-01-01"}, "has not begun"),
        ({"deals": lambda deals: deals[:4]}, "stop before the game ends"),
        ({"deals": []}, "stop before the game ends"),
        ({"deals": lambda deals: deals * 2}, "The game is over"),
        ({"deals": lambda deals: [deals[0] + ", pass", *deals[1:]]}, "The deal is over"),
        ({"deals": ["5H " * 16]}, "Deal 1, move 1"),
        ({"deals": ["5H " * 99]}, "is not a move"),
        ({"player": "a\x1b[2J"}, "control character"),
        ({"hinted": "no"}, "'hinted' cannot be 'no'"),
    ],
)
def test_one_false_score_stops_the_whole_import(tienlen, data_folder, changed, change, complaint):
    assert complaint in tienlen("leaderboard", "import", changed(**change)).refusal()
    assert not data_folder.exists()


def test_a_legal_game_against_softer_opponents_is_a_forgery(tienlen, changed):
    soft = play_on(Session(replace(daily_table(DAY), seats=(None, *[load_entrant(timid)] * 3))))
    forged = changed(day=str(DAY), points=soft.view_of(0).score(0), deals=soft.written_deals())
    assert "does not make that move" in tienlen("leaderboard", "import", forged).refusal()


def test_an_import_runs_no_code_that_it_names(tienlen, tmp_path, changed):
    (tmp_path / "bot.py").write_text("open('ran', 'w').close()")
    named = changed(player="bot.py", opponents=[{"name": "bot.py", "spec": "bot.py"}])
    assert tienlen("leaderboard", "import", named).status == tienlen("leaderboard").status == 0
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le"])
def test_an_export_saved_again_on_windows_still_imports(tienlen, tmp_path, encoding):
    (tmp_path / "w.json").write_text(EXPORT.read_text("utf-8"), encoding, newline="\r\n")
    assert tienlen("leaderboard", "import", "w.json").out == "Added 3 scores.\n"


def test_an_export_pasted_from_a_chat_still_imports(tienlen, tmp_path):
    (tmp_path / "chat.txt").write_bytes(b"```json\n" + EXPORT.read_bytes() + b"```\n")
    assert tienlen("leaderboard", "import", "chat.txt").out == "Added 3 scores.\n"


@pytest.mark.parametrize(
    ("content", "complaint"),
    [
        pytest.param(b"", "not JSON", id="empty"),
        pytest.param(EXPORT.read_bytes()[:500], "damaged", id="cut short"),
        pytest.param(b"\x89PNG\xff\xfe", "not UTF-8", id="a picture"),
        pytest.param(b"[" * 100_000, "tienlen-scores", id="nested"),
        pytest.param(b" " * 10_000_001, "over 10 MB", id="huge"),
        pytest.param(b'{"format": "tienlen-scores", "format_version": 2}', "newer", id="newer"),
        pytest.param((SAMPLES / "free-game-1.json").read_bytes(), "tienlen-scores", id="a save"),
    ],
)
def test_a_file_that_is_no_export_is_refused(tienlen, tmp_path, content, complaint):
    (tmp_path / "file.json").write_bytes(content)
    assert complaint in tienlen("leaderboard", "import", "file.json").refusal()


def run_sql(statement):
    def damage(path):
        with contextlib.closing(sqlite3.connect(path, isolation_level=None)) as database:
            database.execute(statement)

    return damage


@pytest.mark.parametrize(
    ("damage", "complaint"),
    [
        (lambda path: path.write_text("not a database at all"), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-5000]), "is damaged"),
        (lambda path: path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096), "is damaged"),
        (run_sql("DROP TABLE scores"), "is damaged"),
        (run_sql("UPDATE scores SET points = 'many'"), "is damaged"),
        (run_sql("UPDATE scores SET points = 9e999"), "is damaged"),
        (run_sql("PRAGMA user_version = 2"), "newer tienlen"),
        (run_sql("PRAGMA application_id = 0"), "another program"),
    ],
)
def test_a_damaged_database_is_named_and_left_alone(tienlen, data_folder, damage, complaint):
    enter((0, "An", 9, False))
    damage(Leaderboard().path)
    before = files_in(data_folder)
    for command in ([], ["export"], ["import", EXPORT]):
        assert complaint in tienlen("leaderboard", *command).refusal()
    with pytest.raises(BadInput, match=complaint):
        play_daily("Binh")
    assert {k: v for k, v in files_in(data_folder).items() if k.name != ".lock"} == before
