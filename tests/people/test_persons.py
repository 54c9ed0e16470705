"""Who is one person."""

import unicodedata
from collections import Counter

import pytest

from gitledger.topics.people.joining import name_persons
from tests.support import assert_equals_fresh_index, lines

NO_REPLY = "users.noreply.github.com"


def persons(*identities):
    found = name_persons(Counter(tuple(each.split("|")) for each in identities), agents={})
    return sorted(set(found.values()))


@pytest.mark.parametrize(
    "identities",
    [
        ("inder123|I@x.org", "René Roy|i@x.org"),
        ("René Roy|a@x.org", unicodedata.normalize("NFD", "RENÉ  ROY") + "|b@y.org"),
        (f"René Roy|12+rr@{NO_REPLY}", f"rr|RR@{NO_REPLY}", f"renamed|12+new@{NO_REPLY}"),
        ("René Roy|a@x.org", "rr|a@x.org", "rené roy|b@y.org", "root|b@y.org"),
        ("René Roy|a@x.org", "René Roy|a@x.org", "reneroy77|a@x.org", "reneroy77|b@y.org"),
        ("René Roy|a@x.org", "Rene Roy|b@y.org"),
        ("René Roy|a@x.org", "René Roy (rroy)|b@y.org", "Roy, René|c@z.org", "Roy, René|c@z.org"),
    ],
)
def test_one_human(identities):
    assert persons(*identities) == ["René Roy"]


@pytest.mark.parametrize(
    "identities",
    [
        *(
            (f"Ada Byron|{address}", f"Bo Li|{address}")
            for address in ("you@example.com", "a@localhost", "pi@raspberrypi", "", "none")
        ),
        ("Ada Byron|noreply@github.com", "Bo Li|noreply@github.com"),
        ("Ada Byron|team@x.org", "Bo Li|team@x.org", "Cy Young|team@x.org"),
        *((f"{name}|a@x.org", f"{name}|b@y.org") for name in ("root", "Max", "Your Name", "System Administrator", "")),
        ("Max (work)|a@x.org", "Max (work)|b@y.org"),
        ("Ada Byron, Jr.|a@x.org", "Jr. Ada Byron|b@y.org"),
        ("ハラ ケン|a@x.org", "バラ ケン|b@y.org"),
        (f"Ada|ada@{NO_REPLY}", "Ada|ada@users.noreply.gitlab.com"),
    ],
)
def test_strangers_have_different_names(identities):
    assert len(persons(*identities)) == len(identities)


def test_a_person_goes_by_the_name_with_the_most_commits(repo):
    for name, person in [("Bin Zhu", "Bin Zhu"), ("Binbin", "Bin Zhu"), ("Binbin", "Binbin")]:
        repo.git("commit", "--allow-empty", "-m", "change", "--author", f"{name} <bin@x.org>")
        assert repo.column("select distinct person from commits") == [person]


def test_people_in_the_views(repo):
    repo.write({".mailmap": "Cy Young <cy@example.com> <old@example.com>\n"})
    first = repo.commit("a\n\nCo-Authored-By: cy <old@example.com>\nCo-authored-by: Ada <ada@example.com>")
    repo.commit(files={"counter.c": lines(2)}, author="Copilot")
    assert repo.rows("select person, is_co_author from commit_authors where hash = ? order by 1", first) == [
        *(("Ada", False), ("Cy Young", True))
    ]
    repo.write({"counter.c": lines(3)})
    repo.git("commit", "-am", "b", "--author", "Ada Byron <ADA@example.com>")
    assert repo.rows("select author, person, is_bot from commits order by all") == [
        *(("Ada", "Ada Byron", False), ("Ada Byron", "Ada Byron", False), ("Copilot", "Copilot", True))
    ]
    assert repo.rows("select commit_count, author_count from hotspots") == [(3, 2)]
    repo.git("reset", "--hard", "HEAD~1")
    assert repo.column("select person from people order by 1") == ["Ada", "Copilot", "Cy Young"]
    assert_equals_fresh_index(repo)
