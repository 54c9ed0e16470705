"""`gitledger search -G`."""

import os
import random
import subprocess

import pytest

from gitledger import GitledgerError, Ledger, Window
from gitledger.topics.search import regexes
from tests.support import lines

TEXT = [
    b"a",
    b"ab",
    b"d",
    b"7",
    b"_",
    b" ",
    b"\t",
    b"\r",
    b"\\",
    b"]",
    b"-",
    b"(",
    b".",
    b"w",
    "é".encode(),
    b"\xe9",
    b"\\xe9",
]
ATOMS = [
    *r"a ab d 7 _ é . \. \\ \d \w \W \s \S [ab] [^a] []a] [^]a] [\w] [a-d] [a-] [[:alpha:]] [^[:space:]] x e9".split(),
    *r"(a|7) (a)\1 ) ] } \( [[:upper:][:digit:]] [[.a.]] ()".split(),
    " ",
]
ANCHORS = r"^ $ \b \B \< \> \` \' |".split()
REPEATS = ["", "", "", "", "*", "+", "?", "{2}", "{,1}", "+?", "*?", "{1,}"]


def gits(repo, regex):
    command = ["git", "log", "-M", f"-G{regex}", "--format=%H"]
    environment = os.environ | {"LC_ALL": "C.UTF-8"}
    return subprocess.check_output(command, cwd=repo.path, env=environment, text=True).split()


def found(ledger, regex, *arguments, **options):
    return [each.hash for each in ledger.search_regex(regex, *arguments, **options).commits]


def test_the_answer_is_gits(repo):
    chance = random.Random(0)

    def line():
        return b"".join(chance.choices(TEXT, k=chance.randint(0, 4)))

    def part():
        return chance.choice(ANCHORS) if chance.random() < 0.3 else chance.choice(ATOMS) + chance.choice(REPEATS)

    repo.import_commits([("Add", {f"{n}.txt": line() + b"\n" + line() * (n % 2)}) for n in range(80)])
    repo.ledger.update(layers=["diffs"])
    telling = 0
    with repo.ledger.open() as opened:
        for regex in [r"\b\b", *("".join(part() for _ in range(chance.randint(1, 3))) for _ in range(80))]:
            expected = gits(repo, regex)
            assert found(opened, regex) == expected, regex
            telling += 0 < len(expected) < 80
    assert telling > 30


@pytest.fixture(scope="module")
def project(shared_repo):
    repo = shared_repo
    repo.added = repo.commit("Add", {"go.mod": "require x/net v0.1.0\n", "a.py": lines(30), "logo": "\0x/net v9"})
    repo.git("tag", "v1.0")
    repo.moved = repo.move("a.py", "b.py")
    repo.bumped = repo.commit("Bump (#3)", {"go.mod": "require x/net v0.2.0\n", "b.py": lines(31)}, author="Bo")
    repo.ledger.update(layers=["diffs"])
    return repo


def test_it_shows_the_first_lines_that_match(project):
    assert project.run("search", "-G", r"net v[0-9]|line_[0-4] ").stdout.splitlines()[1:] == [
        f"  {project.bumped[:7]} 2023-11-15 Bump (#3)",
        "    - go.mod:1: require x/net v0.1.0",
        "    + go.mod:1: require x/net v0.2.0",
        f"  {project.added[:7]} 2023-11-14 Add (released in v1.0)",
        *(f"    + a.py:{number + 1}: line_{number} = {number}" for number in range(3)),
        "    and 2 more in a.py",
        "    + go.mod:1: require x/net v0.1.0",
    ]


def test_the_filters_are_those_of_any_search(project):
    ledger = project.ledger
    assert found(ledger, "line_3", path="b.py") == [project.bumped, project.added]
    assert found(ledger, "x/net", path="b.py") == []
    assert found(ledger, "x/net", Window(range="v1.0..HEAD")) == found(ledger, "x/net", limit=1) == [project.bumped]
    assert found(ledger, "x/net", Window(author="ada")) == [project.added]


def test_git_is_asked_only_about_what_the_layer_leaves_in_doubt(project, monkeypatch):
    asked, ask = [], regexes._matching_paths
    monkeypatch.setattr(regexes, "_matching_paths", lambda *each: asked.extend(each[-1]) or ask(*each))
    assert found(project.ledger, r"\<net\>\s+v[[:digit:]]") == [project.bumped, project.added]
    assert asked == []
    assert found(project.ledger, r"v(0)\.2\.\1") == asked == [project.bumped]


def test_without_the_right_to_build_the_layer_git_answers_alone(project, tmp_path):
    Ledger(project.path, db=tmp_path / "plain.duckdb").update()
    answer = project.json("search", "-G", "x/net", "--db", tmp_path / "plain.duckdb", "--no-update")
    assert [each["hash"] for each in answer["commits"]] == [project.bumped, project.added]
    assert answer["commits"][0]["files"] == [{"path": "go.mod", "lines": [], "match_count": None}]


def test_what_git_reads_otherwise_or_refuses_is_named(project):
    assert project.ledger.search_regex(r"v\d").remarks == [r"As in git, \d stands for the letter d."]
    assert found(project.ledger, "v0{1001}|x/net v0.2") == [project.bumped]
    for regex, cause in [("total(", "git refuses the regular expression"), ("", "nothing to search"), ("\0", "NUL")]:
        with pytest.raises(GitledgerError, match=cause):
            project.ledger.search_regex(regex)
