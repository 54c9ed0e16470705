"""Finding things in the report: its search boxes, its filters, and the links that set them."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.page import visit
from tests.report.pages import CVE, card
from tests.support import lines, task

pytestmark = pytest.mark.slow


def test_the_search_reads_bodies_and_puts_the_phrase_first(open_report, repo):
    repo.commit("Bound the length", {"a.py": lines(1)})
    repo.commit("Add a limit\n\nThere was a denial of service here.\r\nNow there is none.", {"a.py": lines(2)})
    repo.commit("Log each denial by the service of quotas", {"a.py": lines(3)})
    repo.git("commit", "--allow-empty", "-qm", "Other work")
    rows = card(open_report("search?q=denial of service"), "Commits").locator("li")
    expect(rows).to_have_text([re.compile(r"^Add a limit.*a denial of service here\.$"), re.compile("^Log each")])


def test_the_search_has_a_folder_first(open_report, repo):
    repo.commit("feat(sync): start", {"lib/sync/a.py": lines(3), "lib/sync/inner/b.py": lines(4)})
    page = open_report("search?q=lib/sync")
    expect(page.locator(".card").first.locator("li")).to_have_text(["lib/sync/", "lib/sync/inner/"])
    page.get_by_role("link", name="lib/sync/", exact=True).click()
    expect(page.locator(".kind")).to_have_text("Folder")


def test_a_person_is_found_by_another_name(open_report, repo):
    for name in ("James Tucker", "James Tucker", "raggi"):
        repo.git("commit", "--allow-empty", "-qm", "Work", f"--author={name} <james@tucker.example>")
    page = open_report("search?q=raggi")
    expect(page.locator(".card").first.locator("tbody th")).to_have_text("James Tucker Also commits as raggi")
    expect(card(page, "Commits").locator("li")).to_have_count(3)
    visit(page, "person/raggi")
    expect(page.locator("h1")).to_have_text("James Tucker")


def test_tasks_in_a_status_come_before_those_that_speak_of_it(open_report, repo):
    plans = {
        "plan/a.md": task("done", "T-1", "Show what is in progress"),
        "plan/archive/b.md": task("in-progress", "T-2"),
        "plan/c.md": task("in-progress", "T-3"),
    }
    repo.commit("Plan", plans)
    page = open_report("search?q=in progress")
    expect(page.locator(".card").first.locator("li b")).to_have_text(["T-3", "T-2", "T-1"])


def test_the_feed_takes_an_author_and_an_id_together(open_report, repo):
    repo.commit("Plan", {"plan/a.md": task(), "plan/b.md": task(id="T-2")})
    repo.commit("Begin", {"plan/a.md": task("active")}, author="Quinn")
    repo.commit("Other", {"plan/b.md": task("done", "T-2")}, author="Quinn")
    repo.commit("Finish", {"plan/a.md": task("done")}, author="Quinn")
    repo.commit("Reword", {"plan/a.md": task("done", body="More words.\n")}, author="Quinn")
    page = open_report("feed?q=quinn T-1")
    expect(page.locator(".rows > li > div:first-child")).to_have_text(["Finish", "Begin"])
    page.get_by_role("link", name="1 more commit only edited or moved them").click()
    expect(page.locator(".tally output")).to_have_text("3 commits")


def test_with_no_security_fix_the_filter_is_there_and_says_what_is_marked(open_report, repo):
    repo.commit("fix: a crash")
    page = open_report("fixes")
    page.get_by_label("Kind of fix").select_option("Security fixes")
    expect(page.locator(".tally output")).to_have_text("0 fixes")
    expect(page.locator(".results")).to_contain_text("A fix that was kept quiet is not marked")


def test_low_confidence_and_no_security_give_the_other_fixes(open_report, repo):
    for subject in ("fix: a crash", f"fix: an overflow ({CVE})", "fix: a typo"):
        repo.commit(subject)
    page = open_report()
    for query, condition in [("confidence=low", "confidence < 0.8"), ("security=no", "not is_security")]:
        subjects = repo.value(f"select list(subject order by date desc) from fixes where {condition}")
        assert 0 < len(subjects) < 3
        visit(page, f"fixes?{query}")
        expect(page.locator(".rows > li > div:first-child > a")).to_have_text(subjects)
        expect(page.get_by_role("alert")).to_have_count(0)


def test_a_value_that_a_filter_does_not_have_is_named(open_page):
    page = open_page()
    unreadable = ["fixes?confidence=middling", "fixes?security=maybe", "commits?refs=none", "files?kind=x"]
    unreadable += [
        "people?sort=age",
        "feed?events=none",
        "board?state=open,x",
        "pulls?size=x",
        "commit/a?constructor=x",
    ]
    unreadable += ["commits?period=2025-02-30", "commits?period=2025-01..2025-04-31", "commits?period=2025-13"]
    for address in unreadable:
        visit(page, address)
        expect(page.get_by_role("alert")).to_contain_text(f"Ignored: this view has no filter “{address.split('?')[1]}”")
    for view, names in [("commits", "feature person release file area entity"), ("board", "type status")]:
        for name in names.split():
            visit(page, f"{view}?{name}=nope")
            expect(page.get_by_role("alert")).to_have_text(f"This report has no {name} “nope”.")
            expect(page.locator(".tally output")).to_have_text(re.compile("^0 "))
    visit(page, "commits?period=2024-02-29")
    expect(page.get_by_role("alert")).to_have_count(0)


@pytest.fixture
def shared_work(repo):
    """Ada and Bo both work on one feature, in one folder and in the folder below it."""
    repo.commit("Plan", {"plan/a.md": task()})
    for number, author in enumerate(["Ada", "Bo", "Ada", "Ada"]):
        repo.commit(f"feat(runtime): step {number}", {"src/run.py": lines(number + 1)}, author=author)
    repo.commit(
        "feat(net): listen for T-1", {"src/net/tcp.py": lines(3), "src/run.py": lines(5), "plan/a.md": task("done")}
    )
    repo.commit("feat(net): send", {"src/net/udp.py": lines(40, "udp")}, author="Bo")
    return repo


def test_a_feature_on_a_persons_page_leads_to_that_persons_commits(open_report, shared_work):
    page = open_report("person/Bo")
    card(page, "Features").get_by_role("link", name="runtime").click()
    expect(page.locator(".rows > li")).to_contain_text(["step 1"])
    expect(page.locator(".tally output")).to_have_text("1 commit")


@pytest.mark.parametrize("address", ["person/Bo", "file/src", "feature/runtime", "entity/T-1", "overview"])
def test_each_count_of_commits_leads_to_as_many(open_report, shared_work, address):
    page = open_report(address, layers=["lines"])
    counts = page.locator("td a[href^='#commits']").evaluate_all("all => all.map(link => [link.hash, link.text])")
    assert len(counts) >= 2
    for target, count in counts:
        visit(page, target)
        expect(page.locator(".tally output")).to_have_text(re.compile(f"^{count} commit"))


def test_owners_have_their_commits_beside_their_lines(open_report, shared_work):
    owners = card(open_report("file/src?period=2001", layers=["lines"]), "Owners")
    expect(owners.locator("tbody th")).to_have_text(["Bo", "Ada"])
    expect(owners.locator("[data-heading=Lines]")).to_have_text(["41", "7"])
    expect(owners.locator("[data-heading=Commits]")).to_have_text(["2", "4"])
