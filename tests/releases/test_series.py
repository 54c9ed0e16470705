"""Which tags form a series, and what each release brings."""

import pytest

from tests.support import assert_equals_fresh_index, lines


def tag_in_turn(repo, *names):
    """Make a commit for each name, which is its subject too. A dash gets no tag."""
    repo.import_commits((f"feat: {name}", {"a.py": lines(size).encode()}) for size, name in enumerate(names, 1))
    for age, name in enumerate(reversed(names)):
        if name != "-":
            repo.git("tag", name, f"main~{age}")


def brought(repo):
    query = """select name, count(release) from releases left join release_commits on release = name
        group by name, date order by date, name"""
    return dict(repo.rows(query))


@pytest.mark.parametrize(
    ("names", "counts", "series"),
    [
        ("v1.0.0 v2.0.0-dev.1 v2.0.0-beta.1 v2.0.0", [1, 1, 1, 3], ""),
        ("Shop-v1.0 Shop-v1.1 v1.2", [1, 1, 1], ""),
        ("v0.9 shop-1.0", [1, 1], "shop"),
        ("curl-8_20_0 curl-8_21_0 - rc-8_22_0-1 rc-8_22_0-2 curl-8_22_0", [1, 1, 2, 1, 4], "curl"),
        ("v1.0.0 v1 v1.1.0", [1, 1, 2], ""),
        ("v1.1.0 v1.1 v1.1.1 v1.2.0", [1, 1, 2, 1], ""),
    ],
)
def test_one_series(repo, names, counts, series):
    tag_in_turn(repo, *names.split())
    assert list(brought(repo).values()) == counts
    assert repo.column("select distinct series from releases") == [series]


def test_series_that_overlap_or_do_not_go_on_stay_apart_until_the_settings_join_them(repo):
    tag_in_turn(repo, "Shop-v1.1", "v1.2", "Shop-v1.3", "tool-0.1", "-")
    assert brought(repo) == {"Shop-v1.1": 1, "v1.2": 2, "Shop-v1.3": 2, "tool-0.1": 4}
    repo.write({"gitledger.toml": b'\xef\xbb\xbf[series.aliases]\r\nSHOP = ""\r\n'})
    assert brought(repo) == {"Shop-v1.1": 1, "v1.2": 1, "Shop-v1.3": 1, "tool-0.1": 4}
    assert repo.ledger.notes().commit_count == 2
    assert_equals_fresh_index(repo)


def test_a_series_that_is_its_own_alias_continues_no_other(repo):
    tag_in_turn(repo, "Shop-v1.1", "v1.2")
    repo.write({"gitledger.toml": 'series.aliases.Shop = "Shop"'})
    assert repo.column("select series from releases order by date") == ["Shop", ""]


def test_releases_on_long_branches_add_to_the_highest_lower_one(repo):
    def release(name):
        repo.commit(f"Release {name}", {"VERSION.txt": name})
        repo.git("tag", name)

    repo.commit("Start")
    release("2.0.5")
    repo.commit("feat: for 7.2")
    repo.branch("7.2")
    release("7.2.0")
    repo.switch("main")
    fix = repo.commit("fix: crash", {"b.py": lines(3)})
    repo.branch("7.4")
    release("7.4-rc1")
    repo.switch("7.2")
    repo.git("cherry-pick", "-x", fix)
    copy = repo.head()
    release("7.2.1")
    repo.switch("7.4")
    release("7.4.0")
    repo.switch("7.2")
    release("7.2.2")
    assert repo.rows("select name, line, previous from releases where line != '2.0' order by date") == [
        *(("7.2.0", "7.2", "2.0.5"), ("7.4-rc1", "7.4", "7.2.0"), ("7.2.1", "7.2", "7.2.0")),
        *(("7.4.0", "7.4", "7.4-rc1"), ("7.2.2", "7.2", "7.2.1")),
    ]
    notes = repo.ledger.notes("7.4.0")
    assert (notes.commit_count, notes.entries[0].title, notes.entries[0].shipped_in) == (3, "Crash", "7.2.1")
    assert repo.ledger.notes("7.4-rc1").entries[0].shipped_in is None
    firsts = [(row["release"], row["copy"]) for row in repo.ledger.show(fix).parts["releases"]]
    assert firsts == [("7.4-rc1", None), ("7.2.1", copy)]
