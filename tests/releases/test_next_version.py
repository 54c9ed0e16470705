"""The next version that unreleased notes imply."""

import pytest

from gitledger import NoteEntry
from gitledger.topics.notes.next_version import Tagged, find_next_version
from tests.support import lines


@pytest.mark.parametrize(
    ("sections", "held", "elsewhere", "expected"),
    [
        ("fix change", "v1.4.2 v1.3.9", "", "1.4.3"),
        ("security feature", "v1.4", "", "1.5.0"),
        ("feature breaking", "shop-v1.10.0 shop-v1.9.0", "", "2.0.0"),
        ("breaking", "0.4.2", "", "0.5.0"),
        ("fix", "v1.4.2", "v2.0.0", "1.4.3"),
        ("fix", "v1.4.0", "v1.4.1 v1.5.0", "1.6.0"),
        ("fix", "v1.4.0 v2.0.0-rc1 v1.4.0-rc1", "", "2.0.0"),
        ("fix", "v1.0.0-rc1", "", "1.0.0"),
        ("upkeep", "v1.4.2", "", None),
        ("fix", "2026.10.1", "", None),
        ("fix", "", "", None),
    ],
)
def test_the_gravest_change_raises_the_latest_release(sections, held, elsewhere, expected):
    entries = [NoteEntry(section, None, "Title", None, ["0" * 40], [], [], []) for section in sections.split()]
    releases = [Tagged(name, "rc" in name, name in held.split()) for name in f"{held} {elsewhere}".split()]
    found = find_next_version(entries, releases)
    assert (found and found.version) == expected


def test_major_numbers_that_are_years_get_no_next_version():
    entries = [NoteEntry("breaking", None, "Title", None, ["0" * 40], [], [], [])]
    for first_year, version in ((2025, None), (2019, "27.0.0")):
        releases = [Tagged("25.1.0", False, True, first_year), Tagged("26.1.0", False, True, 2026)]
        assert getattr(find_next_version(entries, releases), "version", None) == version


def test_a_deprecation_raises_the_minor_number():
    entry = NoteEntry("change", None, "`total` is deprecated", None, ["0" * 40], [], [], [])
    assert find_next_version([entry], [Tagged("v1.4.2", False, True)]).version == "1.5.0"


def test_notes_say_it_and_leave_out_what_an_older_line_has_shipped(repo):
    repo.commit("Start")
    repo.git("tag", "v1.0.0")
    repo.git("branch", "stable")
    repo.commit("feat: more", {"a.py": lines(3)})
    repo.git("tag", "v1.1.0")
    backported = repo.commit("fix!: refuse a bad key", {"b.py": lines(3)})
    repo.commit("feat: add a cart (#7)", {"c.py": lines(3, "cart")})
    repo.switch("stable")
    repo.git("cherry-pick", "-x", backported)
    repo.git("tag", "v1.0.1")
    repo.switch("main")
    done = repo.run("notes")
    assert done.stdout.startswith("## Unreleased\n\nThe next version is 1.2.0, because of #7.\n")
    assert ("bad key" in done.stdout, "1 change that an older line has shipped left out" in done.stderr) == (
        False,
        True,
    )
    assert "Already in v1.0.1" in repo.run("notes", "--all").stdout
    assert "The next version is 1.2.0" in repo.run("notes", "--format", "json").stderr
    assert repo.ledger.notes("v1.1.0").next_version is None
