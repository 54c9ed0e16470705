"""Pull requests in the report: their sizes, their lead times, and the way to them from a commit."""

import pytest
from playwright.sync_api import expect

from benchmarks.page import disagreements, visit
from tests.report.pages import ATTACK, card, fact
from tests.support import HOUR, lines

pytestmark = pytest.mark.slow


@pytest.fixture
def first_commit(repo):
    """Merge a large pull request after three days and return its first commit. Two small squashes follow."""
    repo.commit("Start", {"a.py": lines(3)})
    repo.branch("topic")
    first = repo.commit("feat: parse", {"parse.py": lines(600, "parse")}, author="Bo")
    repo.clock += 3 * 24 * HOUR
    repo.commit("Tidy", {"b.py": lines(4, "b")}, author="Bo")
    repo.switch("main")
    repo.git("merge", "-q", "--no-ff", "topic", "-m", f"Merge pull request #1 from bo/topic\n\nParse {ATTACK}")
    repo.clock += 9 * 24 * HOUR
    repo.commit("fix: a 🐛 crash (#2)", {"a.py": lines(5)})
    repo.commit("feat: more (#3)", {"c.py": lines(10, "c")})
    return first


def test_the_list_has_the_rows_of_the_view(open_report, repo, first_commit):
    page = open_report("pulls", layers=["lines"])
    titles = repo.value("select list(pull_request || ' ' || title order by landed_at desc) from pull_requests")
    expect(page.locator("tbody th > a")).to_have_text(titles)
    expect(page.locator("[data-heading=Lines]")).to_have_text(["+10 −0", "+2 −0", "+604 −0"])
    expect(page.locator("[data-heading='Lead time']")).to_have_text(["not known", "not known", "3 days"])
    assert (len(titles), page.locator("img").count()) == (3, 0)
    assert list(disagreements(page, repo.ledger)) == []


def test_a_median_says_what_it_rests_on(open_report, first_commit):
    page = open_report("pulls", viewport={"width": 320, "height": 700})
    expect(page.locator(".median")).to_have_text(
        ["10 lines, from 3 pull requests", "3 days, from 1 of 3 pull requests"]
    )
    expect(card(page, "Median lead time").locator("figcaption")).to_contain_text("not known for 2 pull requests")
    expect(card(page, "Median lead time").locator(".hatched")).to_have_count(1)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320


def test_the_filters(open_report, first_commit):
    page = open_report()
    for query, names in {
        "size=large": ["#1"],
        "size=small&fixes=only": ["#2"],
        "person=Bo": ["#1"],
        "q=crash": ["#2"],
        "period=7d": ["#3", "#2"],
        "sort=largest": ["#1", "#3", "#2"],
        "sort=slowest": ["#1", "#3", "#2"],
    }.items():
        visit(page, f"pulls?{query}")
        expect(page.locator("tbody th b")).to_have_text(names)


def test_a_commit_leads_to_the_pull_request_that_merged_it(open_report, first_commit):
    page = open_report(f"commit/{first_commit}")
    fact(page, "Pull request").get_by_role("link").click()
    assert page.url.endswith("#pull/1")
    expect(fact(page, "Lead time")).to_have_text("3 days")
    expect(card(page, "Commits").locator("li")).to_contain_text(["Merge pull request #1", "Tidy", "feat: parse"])
