"""The audit of answers, on generated histories: it finds no difference, and it would find one."""

import random

import pytest

from benchmarks.answers import LAWS, audit, bugs, copies, counts, diffs, doors, hunting, plans, verdicts
from gitledger import Ledger, sqlfiles
from gitledger.topics.notes import entries
from tests.support import Repo, edited, lines, task

SUBJECTS = [
    "fix({}): crash on an empty input",
    "Fix a leak in {} when it is closed twice",
    "feat({}): add an option",
    "{}: avoid a hang when the queue is full",
    "perf({}): fix the size of the buffer",
    "Tidy up {}",
]
PATHS = ["cart/core/total.py", "cart/core/tax.py", "auth/login.py"]


def generate(path, seed):
    """Make a history with releases, pull requests, bots, a task, and backports that may be merged up."""
    repo, chance = Repo.create(path), random.Random(seed)
    repo.commit("Start", {name: lines(99) for name in PATHS} | {"plan/a.md": task()})
    repo.git("tag", "v1.0.0")
    repo.git("branch", "1.x")

    def change(number, subject):
        name = chance.choice(PATHS)
        files = {name: edited((path / name).read_text(), **{f"line_{3 * number}": -number})}
        return repo.commit(subject.format(name.partition("/")[0]), files, chance.choice(["Ada", "Bo", "renovate[bot]"]))

    for number in range(1, 13):
        if number % 4 == 1:
            repo.branch("topic")
            for part in (number + 12, number + 13):
                change(part, chance.choice(SUBJECTS))
            repo.switch("main")
            repo.merge("topic", {"plan/a.md": task(f"step {number}")}, f"Merge pull request #{number} from bo/t-1")
            continue
        is_backported = number % 4 == 2
        commit = change(number, f"{chance.choice(SUBJECTS[:2] if is_backported else SUBJECTS)} (#{number})")
        if is_backported:
            repo.switch("1.x")
            repo.git("cherry-pick", "-x", commit)
            repo.git("tag", f"v1.0.{number}")
            repo.switch("main")
            if chance.random() < 0.6:
                repo.merge("1.x")
        if number % 4 == 0:
            repo.git("tag", f"v1.{number}.0")
    change(27, "Bound the size of {} (CVE-2031-1234)")
    return repo


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("audit") / "repo", seed=0)


def assert_is_clean(findings):
    assert [difference for _, differences in findings.values() for difference in differences] == []
    assert all(count for count, _ in findings.values())


def test_every_law_holds(history):
    assert_is_clean(audit(history.ledger, size=2))


def test_the_laws_hold_on_another_history(tmp_path):
    laws = [law for law in LAWS if law is not doors.every_door_says_the_same]
    assert_is_clean(audit(generate(tmp_path / "repo", seed=1).ledger, size=2, laws=laws))


def test_the_law_of_affected_releases_builds_the_layer_that_it_reads(repo):
    repo.commit("Start", {"a.py": lines(9)})
    repo.git("tag", "v1.0.0")
    repo.commit("Add a total", {"b.py": "total = price - tax\n"})
    repo.git("tag", "v1.1.0")
    repo.commit("Fix the sign of the tax", {"b.py": "total = price + tax\n"})
    assert_is_clean(audit(repo.ledger, size=1, laws=[bugs.affected_releases_are_gits]))


@pytest.mark.parametrize(
    ("law", "statement", "old", "new"),
    [
        (copies.copies_are_mutual, "show/commit.copies", "hash != $key", "hash != $key and first_copy = $key"),
        (counts.counts_equal_lists_and_views, "show/path.facts", "count(distinct fix_key)", "count(*)"),
        (counts.commits_are_those_of_git, "show/commit.files", "order by", "and false order by"),
        (verdicts.a_commit_has_one_verdict, "report/history.fixes", "order by", "where confidence < 0.9 order by"),
        (verdicts.security_fixes_are_fixes, "fixes/queries.candidates", "(is_security or", "(true or"),
        (hunting.strings_are_found_as_by_git, "search/pickaxe.with_words", "or contains(", "or not contains("),
        (hunting.regexes_are_found_as_by_git, "search/pickaxe.matching_files", "where is_doubtful or", "where not"),
        (diffs.a_past_line_is_shown_as_it_was, "show/lines.writers", "unnest($origins::integer[])", "20"),
        (
            plans.the_lasting_period_is_the_state,
            "entities/queries.board_now",
            "(attributes)\n",
            "(attributes) replace ('done' as state)\n",
        ),
        (hunting.a_review_knows_only_its_base, "review/queries.files", "from counts", "from counts where false"),
        (hunting.a_lines_history_starts_with_its_writer, "show/lines.runs", "select true_origin", "select 1"),
    ],
)
def test_a_law_finds_a_wrong_statement(history, monkeypatch, law, statement, old, new):
    file, section = statement.split(".")
    monkeypatch.setitem(sqlfiles.sections(file), section, sqlfiles.query(statement).replace(old, new))
    [(_, differences)] = audit(history.ledger, size=2, laws=[law]).values()
    assert differences


def test_a_fix_under_another_heading_is_found(history, monkeypatch):
    monkeypatch.setattr(entries, "_section", lambda *_: "change")
    [(_, differences)] = audit(history.ledger, size=1, laws=[verdicts.a_commit_has_one_verdict]).values()
    assert " is a fix\n    notes: False\n    fixes: True" in differences[0]


def test_a_door_that_answers_by_itself_is_found(history, monkeypatch):
    monkeypatch.setattr(
        doors, "_questions", lambda sample: [doors.Question("fixes", {}, Ledger.fixes(sample.ledger)[1:])]
    )
    [(count, differences)] = audit(history.ledger, size=1, laws=[doors.every_door_says_the_same]).values()
    assert len(differences) == count == 2
