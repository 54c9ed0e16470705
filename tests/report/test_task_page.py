"""Tasks in the report: their texts, their releases, and their states over time."""

import re

import pytest
from playwright.sync_api import expect

from benchmarks.page import visit
from tests.report.pages import card, fact
from tests.support import HOUR, lines, task

pytestmark = pytest.mark.slow


def test_a_done_task_says_why_it_names_no_release(open_report, repo):
    repo.commit("Plan", {"plan/a.md": task(), "plan/b.md": task("done", "T-2")})
    repo.commit("feat: start", {"a.py": lines(2)})
    repo.git("tag", "v1.0.0")
    repo.commit("feat: build T-1", {"plan/a.md": task("done"), "a.py": lines(9)})
    page = open_report("entity/T-1")
    expect(fact(page, "Released in")).to_have_text("Not released yet.")
    visit(page, "entity/T-2")
    expect(fact(page, "Built by")).to_contain_text("none was found")
    expect(fact(page, "Released in")).to_contain_text("Not known")


def test_a_task_has_links_where_its_markdown_has_links_or_ids(open_report, repo):
    text = (
        "See [the `spec`](https://example.com/a_(b)), [a guide](../docs/guide.md), [this](javascript:alert(1))"
        " and t-02, but not `T-2`, `[a](b)` or T-22. Also https://example.com/x.\n"
    )
    files = {"plan/a.md": task(extra="created_date: 2023-01-02\nafter: T-2\n", body=text), "docs/guide.md": "text\n"}
    repo.commit("Plan", files | {"plan/b.md": task(id="T-2")})
    page = open_report("entity/T-1")
    prose = page.locator(".prose")
    expect(prose).to_have_text(
        "See the spec, a guide, this and t-02, but not T-2, [a](b) or T-22. Also https://example.com/x."
    )
    targets = [link.get_attribute("href") for link in prose.locator("a").all()]
    assert targets == ["https://example.com/a_(b)", "#file/docs/guide.md", "#entity/T-2", "https://example.com/x"]
    expect(fact(page, "created date")).to_have_text("2023-01-02")
    expect(fact(page, "after").locator("a")).to_have_attribute("href", "#entity/T-2")


def test_a_title_does_not_repeat_its_id(open_report, repo):
    titles = {"cli-init": "cli-init Specification", "v1.0.0": "v1.0.0 — Editors", "v1.1": "v1.1.5 and later"}
    repo.commit("Plan", {f"plan/{name}.md": task("active", name, title) for name, title in titles.items()})
    page = open_report("board")
    expect(card(page, "Active").locator("li > div > a")).to_have_text(
        ["cli-init Specification", "v1.0.0 Editors", "v1.1 v1.1.5 and later"]
    )
    visit(page, "entity/v1.0.0")
    expect(page.locator("h1")).to_have_text("v1.0.0 Editors")


def test_statuses_are_visible_checkboxes(open_page):
    box = open_page("board").get_by_role("checkbox", name="done")
    expect(box).to_have_css("opacity", "1")
    expect(box.locator("..")).to_have_css("border-top-style", "solid")


def test_a_task_with_no_status_has_states_and_a_cycle_time(open_report, repo):
    def change(name, ticked):
        boxes = "".join(f"- [{'x' if number < ticked else ' '}] step {number}\n" for number in range(2))
        folder = f"openspec/changes/{name}"
        return {f"{folder}/proposal.md": f"# Change {name}\n\nWhy.\n", f"{folder}/tasks.md": boxes}

    repo.commit("Propose", change("add-login", 0) | change("add-logout", 0) | change("add-help", 0))
    repo.clock += 5 * 24 * HOUR
    repo.commit("Begin", change("add-login", 1) | change("add-help", 1))
    repo.clock += 3 * 24 * HOUR
    repo.commit("Finish", change("add-login", 2) | change("add-logout", 2))
    page = open_report("entity/add-login")
    expect(fact(page, "Cycle time")).to_have_text("3 days")
    expect(card(page, "States").locator("tbody .tag")).to_have_text(["open", "active", "done"])
    expect(card(page, "States").locator("[data-heading=Stayed]")).to_have_text(["5 days", "3 days", "still"])
    visit(page, "entity/add-logout")
    expect(fact(page, "Cycle time")).to_contain_text("Not known")
    visit(page, "entity/add-help")
    started = repo.value("select started_at::date from entities where entity_id = 'add-help'")
    expect(fact(page, "State")).to_contain_text(re.compile(f"^active for .* since {started}"))
    visit(page, "board")
    expect(card(page, "Cycle time").locator("tbody td")).to_have_text(["2", "1", "3 days"])
    expect(card(page, "Time by state").locator("[data-heading='Median stay']")).to_have_text(["5 days", "3 days", "–"])
