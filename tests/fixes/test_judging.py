"""Verdicts, habits and signatures of a copy, as pure functions. No repository is needed."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gitledger.topics.fixes.copy_signatures import copy_signatures_of
from gitledger.topics.fixes.judging.habits import find_habits
from gitledger.topics.fixes.judging.shape import Shape, shape_of
from gitledger.topics.fixes.judging.verdict import judge
from gitledger.topics.messages.message import parse_message
from gitledger.topics.stored_commits import StoredCommit, StoredFile

CODE = StoredFile("cart.py", edit_key="1")
TEST = StoredFile("test_cart.py", "test", "test", adds_test=True)
DOC = StoredFile("README.md", "doc", "doc")
WORDS = "fix fix: feat: crash add typo when empty Revert bump v1.2 CVE-2031-1234 #12 Closes not leak lint é \n".split(
    " "
)
TEXTS = st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=8).map(" ".join)
FILES = st.lists(st.sampled_from([CODE, TEST, DOC, StoredFile("a.toml", "config", "settings")]), unique=True)


def verdict(text, *files, **context):
    subject, _, body = text.partition("\n\n")
    return judge(parse_message(subject, body), shape_of(files or [CODE]), **context)


@pytest.mark.parametrize(
    ("fix", "near_miss", "what_that_is"),
    [
        ("fix: round down", "feat: round down", "feature"),
        ("Fix the total", "Fix a typo", "docs"),
        ("Fix a crash in the linter", "Fix clippy warnings", "format"),
        ("Avoid a crash on close", "Add a crash reporter", "feature"),
        ("Patch the hole in the reader", "Apply the patch", "other"),
        ("Fix the prefix", "Use a prefix", "other"),
        ("Bound it (GO-2031-1234)", "Bump net from 0.1 to 0.2 (GO-2031-1234)", "dependencies"),
        ("Tweak it\n\nFixes: 4f2a9c1d", "Tweak it\n\nSee: 4f2a9c1d", "other"),
        ("Fix the crash", 'Revert "Fix the crash"', "revert"),
    ],
)
def test_a_fix_and_its_near_miss(fix, near_miss, what_that_is):
    assert (verdict(fix).category, verdict(near_miss).category) == ("fix", what_that_is)


@pytest.mark.parametrize("text", ["Bound it (GO-2031-1234)", "Bound it\n\nFixes GO-2031-1234"])
def test_an_advisory_counts_in_the_subject_as_in_the_body(text):
    found = verdict(text)
    assert (found.category, found.is_about_security, found.advisories) == ("fix", True, ["GO-2031-1234"])


def test_an_advisory_that_is_only_an_example_does_not():
    assert verdict("Bound it\n\nThis is similar to CVE-2031-1234").advisories == []


def test_a_keyword_must_be_a_whole_word():
    assert [verdict(text, keywords=["mend"]).category for text in ("Mend it", "Amend it")] == ["fix", "other"]


def test_a_habit_is_no_evidence():
    habits = find_habits([("Round down", f"Fixes #{number}") for number in range(12)])
    text = "Tweak trimming\n\nFixes #237"
    assert (verdict(text).category, verdict(text, habits=habits).category) == ("fix", "other")


@pytest.mark.parametrize(("with_it", "without", "is_a_habit"), [(8, 4, True), (8, 5, False), (11, 0, False)])
def test_a_habit_takes_two_in_three_of_a_dozen(with_it, without, is_a_habit):
    assert bool(find_habits([("A", "Closes #1")] * with_it + [("A", "")] * without)) == is_a_habit


@given(TEXTS, TEXTS, FILES)
def test_any_commit_gets_a_verdict_that_the_order_of_its_files_does_not_change(subject, body, files):
    message = parse_message(subject.replace("\n", ""), body)
    found = judge(message, shape_of(files))
    assert found.reason
    assert 0 <= found.confidence <= 1
    assert found == judge(message, shape_of(files[::-1]))


@given(TEXTS, st.lists(st.sampled_from([TEST, DOC]), unique=True))
def test_no_words_make_a_fix_of_a_commit_without_implementation(subject, files):
    assert judge(parse_message(subject), shape_of(files)).category != "fix"


@given(TEXTS)
def test_a_merge_that_writes_nothing_is_a_merge(subject):
    assert judge(parse_message(subject), Shape(is_merge=True)).category == "merge"


def share_a_sign(*commits):
    signatures = []
    for number, (subject, body, file) in enumerate(commits):
        commit = StoredCommit(f"{number:040}", subject, body, "Ada", "a@b", number, 2031, False, False, [file])
        signatures.append(set(copy_signatures_of(commit, parse_message(subject, body))))
    return bool(set.intersection(*signatures))


@pytest.mark.parametrize(
    ("subject", "body", "file", "is_a_copy"),
    [
        ("Backport it", "", CODE, True),
        ("[1.x] fix: a (#1) (#2)", "", CODE._replace(edit_key="2"), True),
        ("fix: a", "", CODE._replace(path="moved.py"), True),
        ("Backport it", "", CODE._replace(path="moved.py"), False),
        ("fix: a (#2)", "", CODE._replace(edit_key="2"), False),
    ],
)
def test_signatures_of_a_copy(subject, body, file, is_a_copy):
    assert share_a_sign(("fix: a (#1)", "", CODE), (subject, body, file)) == is_a_copy


def test_two_picks_of_one_commit_share_a_sign():
    body = f"(cherry picked from commit {9:040})"
    assert share_a_sign(("Backport it", body, CODE), ("Pick it", body, CODE._replace(edit_key="2")))
