"""`gitledger search -S`, and the layer `words`."""

import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gitledger import Window
from tests.support import Repo, lines

PIECES = st.sampled_from(["recv", "_many", "Recv", " ", "\n", "\n", "(", "->", "é", "\r\n", "+", "x1"])
TEXTS = st.lists(PIECES, max_size=12).map("".join)
CONTENTS = st.one_of(TEXTS, TEXTS, TEXTS.map(lines(9).__add__), TEXTS.map("\0".__add__), st.none())
COMMITS = st.dictionaries(st.sampled_from(["a.c", "b.c", "c.po"]), CONTENTS, min_size=1)


def found(repo, string, *arguments, **options):
    return [each.hash for each in repo.ledger.search_string(string, *arguments, **options).commits]


def gits(repo, string):
    return repo.git("log", "-M", f"-S{string}", "--format=%H").split()


def test_the_answer_is_gits(repo):
    repo.ledger.update(layers=["words"])
    reached = Counter()

    @settings(max_examples=12)
    @given(
        st.lists(COMMITS, min_size=8, max_size=14),
        st.lists(st.lists(PIECES, min_size=1, max_size=3).map("".join), min_size=5, max_size=5),
    )
    def compare(commits, strings):
        with tempfile.TemporaryDirectory() as folder:
            own = repo.copy(Path(folder, "repo"))
            own.import_commits(
                [
                    ("Edit", {path: None if text is None else text.encode() for path, text in files.items()})
                    for files in commits
                ]
            )
            own.ledger.update()
            with own.ledger.open() as opened:
                for string in [*strings, "cv", "v_m"]:
                    ours = opened.search_string(string).commits
                    assert [each.hash for each in ours] == gits(own, string), string
                    assert all(file.old_count != file.new_count for each in ours for file in each.files)
                    reached["several lines" if "\n" in string else "a word" if "c" in string else "other"] += bool(ours)
            reached["renamed"] += own.value("select count(*) from file_changes where change = 'renamed'")
            reached["binary"] += own.value("select count(*) from file_changes where is_binary")

    compare()
    assert set(+reached) == {"several lines", "a word", "other", "renamed", "binary"}


@pytest.fixture
def story(repo):
    repo.added = repo.commit("Add it (#3)", {"a.py": lines(20) + "recv_many()\n"})
    repo.git("tag", "v1.0")
    repo.move("a.py", "b.py")
    repo.commit("Indent it", {"b.py": lines(20) + "  recv_many()\n"})
    repo.moved = repo.commit("Move it", {"b.py": lines(20), "c.py": "recv_many(1)\n"}, author="Bo")
    repo.branch("side")
    repo.removed = repo.commit("Drop it", {"c.py": None})
    repo.switch("main")
    return repo


def test_each_commit_has_its_files_pull_request_and_release(story):
    done = story.run("search", "-S", "recv_many")
    assert done.stdout.splitlines() == [
        "Commits",
        f"  {story.moved[:7]} 2023-11-15 Move it",
        "    removed in b.py: 1 → 0",
        "    added in c.py: 0 → 1",
        f"  {story.added[:7]} 2023-11-14 Add it (#3) (released in v1.0)",
        "    added in a.py: 0 → 1",
    ]
    assert "Building the layer words" in done.stderr
    rows = story.json("search", "-S", "recv_many")["commits"]
    assert [(row["change"], row["pull_request"]) for row in rows] == [("moved", None), ("added", "#3")]
    assert found(story, "recv_many", Window(range="main..side")) == [story.removed]
    assert found(story, "recv_many", Window(author="bo")) == found(story, "recv_many", limit=1) == [story.moved]
    in_b = story.ledger.search_string("recv_many", path="b.py").commits
    assert [[file.path for file in each.files] for each in in_b] == [["b.py"], ["a.py"]]


def test_git_is_asked_only_about_the_commits_that_have_the_words(story, monkeypatch):
    story.commit("Other", {"d.py": "send_many()\n"})
    story.ledger.update()
    assert story.json("search", "-S", "ecv_man", "--no-update")["commits"][1]["hash"] == story.added
    assert "words" not in story.ledger.status().layers
    asked = []
    monkeypatch.setattr("gitledger.topics.search.strings.read_with_pickaxe", lambda _, own, __: asked.extend(own) or [])
    assert (found(story, "ecv_man"), len(asked)) == ([], 3)


def test_long_patches_long_lines_links_and_submodules_are_searched_too(repo, monkeypatch):
    monkeypatch.setattr("gitledger.git.scanner.PIECE_BYTES", 400)
    monkeypatch.setattr("gitledger.git.scanner._PIPE_BYTES", 400)
    repo.commit("Many lines", {"a.c": lines(99) + "needle\n"})
    repo.commit("One line", {"b.js": "x " * 999 + "needle\n"})
    (repo.path / "a.c").unlink()
    (repo.path / "a.c").symlink_to("needle/needle")
    repo.commit("A link", {})
    Repo.create(repo.path / "sub").commit()
    repo.commit("A submodule", {})
    repo.ledger.update()
    for string, count in [("needle", 3), ("Subproject commit", 1)]:
        assert (found(repo, string), len(gits(repo, string))) == (gits(repo, string), count)


def test_a_missing_file_is_owned_up_to(story):
    story.ledger.update(layers=["words"])
    story.lose("HEAD:c.py")
    assert "lacks some files" in story.ledger.search_string("recv_many").remarks[0]
