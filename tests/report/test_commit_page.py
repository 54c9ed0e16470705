"""The page of a commit: its message, suspect, releases and affected versions."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.page import visit
from gitledger.report import content
from tests.report.pages import CVE, card, fact
from tests.support import edited, lines

pytestmark = pytest.mark.slow


def test_a_fix_has_its_message_and_the_versions_that_show_gives(open_page, project):
    page = open_page("fixes")
    page.get_by_label("Kind of fix").select_option("Security fixes")
    page.get_by_role("link", name="mend login").click()
    expect(card(page, "Message")).to_contain_text("It let anybody in.")
    expect(fact(page, "Advisories")).to_have_text(CVE)
    assert_versions_are_as_shown(page, project.ledger.show(project.head()))
    visit(page, f"commit/{project.git('rev-parse', 'HEAD~')}")
    expect(fact(page, "Releases")).to_have_text("Not released yet.")


def assert_versions_are_as_shown(page, shown):
    bounds = card(page, "Versions").locator(".bound")
    expect(bounds.locator("h3")).to_have_text(["Cannot be ruled out", "Likely"])
    for bound, part, name in zip(
        bounds.all(), ("affected", "likely_affected"), ("not ruled out", "likely"), strict=True
    ):
        rows = [
            f"{row['versions']}{row['first_affected']}{row['last_affected']}{row['fixed_in'] or 'no fix released'}"
            for row in shown.parts[part]
        ]
        evidence = [
            f"Begins with {row['subject']} · {row['date'].date()}Evidence: {row['evidence']} {row['line']}"
            for row in shown.parts["beginnings"]
            if row["range"] == name
        ]
        assert rows
        assert evidence
        expect(bound.locator("tbody tr")).to_have_text(rows)
        expect(bound.locator(".beginning")).to_have_text(evidence)
    expect(card(page, "Versions")).to_contain_text(shown.remarks[-1])


def test_versions_that_are_not_known_do_not_look_like_none(open_report, repo, monkeypatch):
    repo.commit("feat: start", {"a.py": lines(9)})
    address = "commit/" + repo.commit("fix: a crash", {"a.py": edited(lines(9), line_4="None")})
    page = open_report(address)
    expect(card(page, "Versions")).to_contain_text("Not known: no tag of this repository is a release.")
    expect(fact(page, "Releases")).to_contain_text("no tag of this repository is a release")
    repo.git("tag", "v1.0.0", "HEAD~")
    page = open_report(address)
    expect(card(page, "Versions")).to_contain_text(re.compile("rules out no version.*index --with lines"))
    expect(fact(page, "Suspect")).to_have_text("Not known to this report")
    expect(fact(page, "Releases")).to_have_text("Not released yet.")
    monkeypatch.setattr(content, "MOST_FIXES_WITH_VERSIONS", 0)
    page = open_report(address, layers=["lines"])
    expect(card(page, "Versions")).to_contain_text(re.compile("rules out no version.*gitledger show"))


def test_a_body_is_absent_whole_or_cut(open_report, repo):
    absent, whole, cut = (repo.commit(f"Work{body}") for body in ("", "\n\nAnd so on…", "\n\n" + "word " * 500))
    page = open_report(f"commit/{absent}")
    expect(card(page, "Message")).to_have_text("MessageIt has only a subject, and no body.")
    visit(page, f"commit/{whole}")
    expect(card(page, "Message")).to_have_text("MessageAnd so on…")
    visit(page, f"commit/{cut}")
    expect(card(page, "Message")).to_contain_text("The body is cut here")


def test_a_copy_of_a_fix_has_the_suspect_and_says_whose_versions_it_shows(open_page, project):
    page = open_page(f"commit/{project.git('rev-parse', 'stable')}")
    expect(fact(page, "Suspect")).to_contain_text("log in for T-1")
    expect(card(page, "Versions")).to_contain_text(f"worked out from its copy {project.head()[:7]}")


def test_first_releases_are_in_the_order_of_versions_and_a_range_stays_whole(open_report, repo):
    repo.commit("feat: start", {"a.py": lines(9)})
    for line in (9, 10):
        repo.commit(f"feat: part {line}", {f"part{line}.py": lines(3, f"part{line}")})
        repo.git("tag", f"a-long-package-name-v1.{line}.0")
    fix = repo.commit("fix: a crash", {"a.py": edited(lines(9), line_4="None")})
    repo.git("tag", "a-long-package-name-v1.10.1")
    repo.branch("stable", "a-long-package-name-v1.9.0")
    repo.git("cherry-pick", "-x", fix)
    repo.commit("Prepare the release", {"NEWS": "text\n"})  # So the lower version is the later one.
    repo.git("tag", "a-long-package-name-v1.9.1")
    repo.switch("main")
    page = open_report(f"commit/{fix}", layers=["lines"], viewport={"width": 360, "height": 700})
    expect(fact(page, "First released in").locator("li")).to_contain_text(["v1.9.1", "v1.10.1"])
    tops_of_lines = """(range) => {
        const text = document.createRange();
        text.selectNodeContents(range);
        return new Set([...text.getClientRects()].map((box) => box.top)).size;
    }"""
    assert {each.evaluate(tops_of_lines) for each in page.locator(".range").all()} == {1}


def test_notes_say_what_a_release_now_needs(open_report, repo):
    manifest = '{"name": "app", "version": "%s", "engines": {"node": ">=%s"}}\n'
    repo.commit("feat: start", {"package.json": manifest % ("1.0.0", 18), "a.js": lines(3)})
    repo.git("tag", "v1.0.0")
    repo.commit("chore: move on", {"package.json": manifest % ("1.0.0", 22)})
    repo.git("tag", "v2.0.0")
    page = open_report("release/v2.0.0")
    [entry] = repo.ledger.notes("v2.0.0").entries
    assert entry.raised_minimum == "node >=22"
    expect(card(page, "Notes")).to_contain_text(re.compile(r"Breaking changes 1.*\)\. Needs node >=22"))
