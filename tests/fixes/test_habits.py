"""What a project writes on nearly every commit is no evidence."""

import pytest

from tests.support import assert_equals_fresh_index

YEAR = 366 * 24 * 3600
CLOSING = "Round down\n\nCloses #{}"
HABITS = [
    CLOSING,
    "Round down (fixes #{})",
    "Round down\n\nIt is neater. Resolves https://example.com/shop/issues/{}",
    "SHOP-{}: Round down",
    "Round down\n\n## Which bug does this fix?\n\nNone.",
]


def add_commits(repo, messages):
    """Commit each message with a number of its own and a small edit."""
    start = repo.clock % 100_000
    numbered = list(enumerate(messages, start))
    repo.import_commits([(text.format(number), {"a.c": b"%d\n" % number}) for number, text in numbered])


def fix_count(repo):
    return repo.value("select count(*) from fixes")


@pytest.fixture(scope="module")
def history(shared_repo):
    """Each message is first rare, and years later a habit."""
    add_commits(shared_repo, ["Round down"] * 9 + HABITS)
    for message in HABITS:
        shared_repo.clock += 4 * YEAR
        add_commits(shared_repo, [message] * 14 + [f"Plug a leak\n\n{message}", "Round up\n\nFixed #1"])
    return shared_repo.rows("select fix_chance, is_fix from classifications join commits using (hash) order by date")[
        8:
    ]


@pytest.mark.parametrize("number", range(len(HABITS)), ids=HABITS)
def test_words_are_evidence_until_they_are_a_habit(history, number):
    plain, *rare = history[: 1 + len(HABITS)]
    *habitual, leak, own_words = history[1 + len(HABITS) + 16 * number :][:16]
    assert rare[number] > plain
    assert habitual == [plain] * 14
    assert (plain[1], leak[1], own_words[1]) == (False, True, True)


def test_verdicts_follow_a_habit_as_it_comes_and_goes(repo):
    add_commits(repo, ["Start", *[CLOSING] * 10])
    assert fix_count(repo) == 10
    add_commits(repo, [CLOSING])
    assert fix_count(repo) == 0
    assert_equals_fresh_index(repo)
    add_commits(repo, ["Work"] * 5)
    assert fix_count(repo) == 11
    repo.git("update-ref", "refs/heads/main", "main~5")
    assert fix_count(repo) == 0
    assert_equals_fresh_index(repo)


def test_a_quiet_year_has_the_habits_of_its_neighbours(repo):
    add_commits(repo, ["Start", CLOSING])
    assert fix_count(repo) == 1
    repo.clock += YEAR
    add_commits(repo, [CLOSING] * 12)
    assert fix_count(repo) == 0
    assert_equals_fresh_index(repo)
