"""The report in a real browser."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

import gitledger.report
from benchmarks.page import disagreements, visit
from gitledger.report import content
from tests.report.firefox import FIREFOX, firefox
from tests.report.pages import ATTACK, CVE, FILLERS, ODD_PATH, YEAR, card
from tests.support import lines, task

pytestmark = pytest.mark.slow


def every_view(project):
    lists = ["overview", "board", "feed", "features", "files", "fixes", "commits", "people", "releases", "search?q=o"]
    lists += ["pulls"]
    things = ["entity/T-1", "entity/T-2", "feature/auth", f"file/{quote(ODD_PATH)}", "release/v1.0.1"]
    things += ["file/src", "person/Bo"]
    return [*lists, *things, f"commit/{project.head()}", f"commit/{project.git('rev-parse', 'HEAD~')}"]


def test_the_figures_are_those_of_the_views(open_page, project):
    page = open_page()
    assert list(disagreements(page, project.ledger)) == []
    assert project.value("select count(*) from fixes") == 2
    visit(page, "overview")
    expect(page.locator(".figures")).to_contain_text("69 commits 1 fix 2 authors")


def test_repository_text_stays_text(open_page, project):
    page = open_page()
    for address in every_view(project):
        visit(page, address)
        text = page.inner_text("main")
        assert (page.locator("img").count(), "`" in text, "Not found" in text) == (0, False, False), address
    assert ATTACK in page.inner_text("h1")
    assert "secret" not in page.content()
    assert page.get_attribute("a.external", "href").startswith("https://github.com/acme/app/commit/")


def test_a_task_has_an_address_and_can_be_read(open_page):
    board = open_page("board")
    board.get_by_role("link", name="T-1 Log in to it").click()
    page = open_page(board.url.partition("#")[2])
    assert page.url.endswith("#entity/T-1")
    expect(card(page, "Criteria").get_by_role("listitem")).to_have_text(["☑ step one", "☐ step two"])
    expect(card(page, "Resolution").locator("strong")).to_have_text("works")
    expect(card(page, "Links")).to_contain_text("blocksT-3 Log out")
    expect(card(page, "Commits that built it")).to_contain_text("log in for T-1")
    expect(card(page, "Timeline").locator("del")).to_have_text(["ready", "OLD-01"])
    expect(open_page("entity/old-1").locator("h1")).to_have_text("T-1 Log in to it")


def test_a_hot_spot_opens_with_its_fixes_owners_and_tasks(open_page):
    page = open_page()
    page.get_by_label("Most fixes").check()
    card(page, "Hot spots").locator("tbody a").first.click()
    assert page.url.endswith("#file/src/login.py")
    expect(card(page, "Fixes")).to_contain_text("Suspect: feat(auth): log in for T-1")
    expect(card(page, "Owners").locator("tbody tr")).to_have_text(["Bo889%12023-11-17", "Ada111%12023-11-17"])
    expect(card(page, "Tasks")).to_contain_text("T-1 Log in")


def test_a_period_leaves_out_old_features(open_page):
    page = open_page()
    expect(page.locator(".lane a")).to_have_text(["core", "legacy", "auth"])
    page.get_by_label("1 year").check()
    expect(page.locator(".lane a")).to_have_text(["core", "auth"])
    assert page.url.endswith("#overview?period=1y")


def test_back_returns_to_the_same_list_and_place(open_page):
    page = open_page("commits")
    page.get_by_role("searchbox").fill("step")
    page.get_by_role("button", name="Show 10 more").click()
    link = page.get_by_role("link", name="feat(core): step 3", exact=True)
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    link.click()
    expect(page.locator("h1")).to_have_text("feat(core): step 3")
    for come_back in (page.go_back, page.reload):
        come_back()
        expect(page.get_by_role("searchbox")).to_have_value("step")
        expect(page.locator(".rows > li")).to_have_count(FILLERS)
        expect(link).to_be_focused()
        assert page.evaluate("scrollY") == place > 0


def test_a_filter_keeps_the_place_in_what_it_does_not_bear_on(open_page):
    page = open_page()
    page.locator(".cells button").first.click()
    page.get_by_label("Most fixes").check()
    card(page, "Hot spots").locator("tbody a").first.click()
    page.go_back()
    expect(page.locator("figcaption").first).to_contain_text("Q4 2017")


def test_only_the_picked_cell_has_links_and_a_row_has_ends(open_page):
    lanes = open_page().get_by_role("group", name="Features over time")
    lanes.locator(".lane").nth(1).locator("button").first.hover()
    expect(lanes.locator("figcaption p")).to_have_text("Q4 2017: 5 commits in legacy")
    lanes.get_by_label("Later").click()
    expect(lanes.locator("figcaption p")).to_have_text("Q4 2023: 60 commits in core Commits")


def test_a_clock_in_the_future_does_not_stretch_the_flow(open_page, written, repo):
    repo.commit("Plan", {"plan/a.md": task()})
    repo.clock += 70 * YEAR
    repo.commit("Finish", {"plan/a.md": task("done")})
    repo.ledger.update()
    expect(open_page("board", written(repo)).locator("figcaption p")).to_have_text("14 Nov 2023: 1 done")


def test_a_chart_gives_its_figures_by_touch(open_page):
    chart = open_page(has_touch=True, is_mobile=True, viewport={"width": 360, "height": 700}).locator("figure").first
    chart.locator(".cells button").first.tap()
    expect(chart.locator("figcaption")).to_contain_text("Q4 2017: 5 commits, 0 fixes")
    chart.get_by_label("Later").tap()
    expect(chart.locator("figcaption")).to_contain_text("Q1 2018: 0 commits")


def test_a_chart_gives_its_figures_by_keyboard(open_page):
    page = open_page()
    page.locator(".figures a").last.focus()
    page.keyboard.press("Tab")
    expect(page.locator("figcaption").first).to_contain_text("Q4 2023: 64 commits, 1 fix")
    for key in ("Home", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".tally output")).to_have_text("5 commits")
    expect(page.locator("h1")).to_be_focused()


def test_more_rows_take_the_focus(open_page):
    page = open_page("feed")
    plan = page.locator(".rows > li").last
    expect(plan.locator(".touched > li")).to_have_count(3)
    plan.get_by_role("button", name="Show 10 more").press("Enter")
    expect(plan.locator(".touched > li")).to_have_count(13)
    expect(plan.locator(".touched > li > a").nth(3)).to_be_focused()


def test_the_board_has_states_ages_and_a_flow(open_page):
    page = open_page("board")
    expect(card(page, "Open").locator("h2")).to_have_text("Open 11")
    expect(page.locator("summary")).to_have_text("Archived 1")
    expect(card(page, "Flow").locator("figcaption")).to_contain_text("11 open, 1 done, 1 archived")
    expect(card(page, "Time in each").locator("tr", has_text="to do")).to_have_text(re.compile(r"^To [Dd]o2\d+ years"))
    page.get_by_role("searchbox").fill("to do")
    expect(page.locator(".tally output")).to_have_text("3 entities")
    expect(page.locator(".details", has_text="Waits for")).to_have_text("Waits for T-3")


def test_the_search_takes_hashes_paths_and_states(open_page, project):
    page, head = open_page("search"), project.head()
    for query, heading, found in [
        *((head[:length], "Commits", "mend login") for length in (4, 40)),
        (head.upper(), "Commits", "mend login"),
        ("old/reactor", "Files", "old/reactor.py"),
        ("archived", "Tasks", "Forgotten"),
    ]:
        page.get_by_role("searchbox").fill(query)
        expect(card(page, heading)).to_contain_text(found)
    page.get_by_role("searchbox").fill("")
    expect(page.locator(".card")).to_have_count(0)


def test_a_release_has_its_notes(open_page):
    expect(card(open_page("release/v1.0.1"), "Notes")).to_contain_text(re.compile("Security 1.*Mend login"))


def test_an_unknown_address_says_so(open_page):
    page = open_page("entity/T-99%")
    expect(page.locator("main")).to_contain_text("This report has no entity “T-99%”")


def test_a_phone_and_the_dark(open_page, project):
    page = open_page(viewport={"width": 320, "height": 700})
    for address in every_view(project):
        visit(page, address)
        assert page.evaluate("document.documentElement.scrollWidth") <= 320, address
    light = page.evaluate("getComputedStyle(document.body).backgroundColor")
    page.emulate_media(color_scheme="dark")
    assert page.evaluate("getComputedStyle(document.body).backgroundColor") != light


def test_each_cut_is_said_in_place_and_changes_no_figure(open_page, written, project, monkeypatch):
    for limit, value in {
        "FULL_HASHES": 1,
        "NAMED_COMMITS": 10,
        "NOTED_COMMITS": 1,
        "EVENTS": 1,
        "FIXES_WITH_VERSIONS": 0,
        "BYTES_OF_BODIES": 0,
    }.items():
        monkeypatch.setattr(content, f"MOST_{limit}", value)
    monkeypatch.setattr(gitledger.report, "MOST_PLAIN_BYTES", 0)
    page = open_page(file=written(project))
    assert page.get_attribute("#data", "type") == "application/gzip"
    assert list(disagreements(page, project.ledger)) == []
    for address, remark in {
        "commits": "the hashes and subjects of the oldest 60 commits are cut",
        "release/v1.0.0": "only the newest releases have their notes here",
        "entity/T-2": "it lacks the oldest 1 event",
        f"commit/{project.head()}": "only the newest fixes have this here",
        f"commit/{project.head()[:9]}": "It has a body, which was left out",
        "search?q=anybody": "it lacks all or part of the body of 2 commits",
    }.items():
        visit(page, address)
        expect(page.locator("main")).to_contain_text(remark)


def test_what_a_repository_lacks_gets_no_section(open_page, written, repo):
    expect(open_page(file=written(repo)).locator("main")).to_contain_text("HEAD has no commits yet")
    repo.commit("Start", {"README.md": "text\n"})
    repo.ledger.update()
    page = open_page(file=written(repo))
    expect(page.locator("nav a")).to_have_text(["Overview", "Files", "Commits", "People", "Search"])
    expect(card(page, "Owners")).to_contain_text("run gitledger index --with lines")


def test_only_security_fixes_pass_their_filter(open_page, written, repo):
    repo.commit("fix: a crash")
    repo.commit(f"fix: an overflow ({CVE})")
    repo.commit("Thank the finder", {"THANKS": "Z\n"}, author="Łucja Wiśniewska")
    repo.ledger.update()
    page = open_page("fixes?security=only", written(repo))
    expect(page.locator(".rows > li")).to_contain_text(["an overflow"])
    expect(page.locator(".tally output")).to_have_text("1 fix")
    visit(page, "search?q=lucja wisniewska")
    expect(card(page, "People")).to_contain_text("Łucja Wiśniewska")


def test_a_folder_has_its_parts_owners_and_fixes(open_page, project):
    page, shown = open_page("file/src"), project.ledger.show("src").facts
    expect(page.locator(".figures")).to_contain_text(f"{shown['commit_count']} commits {shown['fix_count']} fix")
    expect(card(page, "Parts").locator("tbody th").first).to_have_text("core.py")
    expect(card(page, "Owners").locator("thead")).to_contain_text("Last active")
    page.locator(".figures a").nth(1).click()
    expect(page.locator(".rows > li")).to_contain_text(["mend login"])


def test_a_person_has_areas_and_recent_work(open_page):
    page = open_page("people")
    page.get_by_role("link", name="Bo", exact=True).click()
    expect(card(page, "Areas").locator("tbody tr")).to_have_text(["src/ whole folder1"])
    expect(card(page, "Recent work")).to_contain_text("log in for T-1")


def test_a_task_says_what_it_is_about_and_is_found_by_that(open_page):
    page = open_page("entity/T-1")
    expect(page.locator(".prose").first).to_have_text("Members need a session, unlike T-3.")
    assert page.locator(".prose a").get_attribute("href") == "#entity/T-3"
    for word, line in [("session", "Members need a session"), ("two", "step two")]:
        visit(page, f"search?q={word}")
        expect(card(page, "Tasks").locator("li")).to_have_text([re.compile(f"T-1 Log in.*{line}")])


def test_a_milestone_has_its_progress_and_what_is_left_first(open_page, written, repo):
    parts = {f"plan/{n}.md": task("ready" if n == 12 else "done", f"T-{n}", extra="parent: M-1\n") for n in range(13)}
    repo.commit("Plan", parts | {"plan/m.md": task("active", "M-1")})
    repo.ledger.update()
    listed = card(open_page("entity/M-1", written(repo)), "Parts")
    expect(listed.locator("h2")).to_have_text("Parts 12 of 13 done")
    expect(listed.locator("li").first).to_contain_text("T-12")


@pytest.mark.parametrize(
    ("address", "row"),
    [
        ("commits?q=reactor", "old/reactor.py"),
        ("features?q=old", "legacyold/"),
        ("feed?q=old-1", "(formerly OLD-01)"),
        ("feed?q=done", "status: ready → done"),
    ],
)
def test_a_box_shows_what_a_row_was_found_by(open_page, address, row):
    expect(open_page(address).locator(".rows > li, tbody tr").first).to_contain_text(row)


def test_years_weeks_and_several_statuses_have_controls(open_page):
    page = open_page("commits")
    page.get_by_label("Year", exact=True).select_option("2017")
    expect(page.locator(".tally output")).to_have_text("5 commits")
    page.get_by_label("7 days").check()
    expect(page.locator(".tally output")).to_have_text("64 commits")
    expect(page.get_by_label("Year", exact=True)).to_have_value("")
    visit(page, "board")
    expect(page.locator(".tally")).to_contain_text(re.compile(r"History ends \d+ years before that, on 2023-11-17"))
    for status in ("done", "To Do"):
        page.get_by_role("checkbox", name=status).check()
    expect(page.locator(".tally output")).to_have_text("3 entities")


def test_an_unknown_filter_is_named(open_page):
    page = open_page("overview?person=Bo&period=soon")
    expect(page.get_by_role("alert")).to_contain_text("no filter “person=Bo”, “period=soon”")
    visit(page, "overview?period=2w")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_bar_that_the_period_cuts_says_so_and_the_readout_covers_nothing(open_page):
    chart = open_page("overview?period=3y", viewport={"width": 800, "height": 330}).locator("figure").first
    chart.locator(".cells button").first.focus()
    expect(chart.locator("figcaption")).to_contain_text("Part of Nov 2020 (2020-11-17 to 2020-11-30)")
    expect(chart.locator(".partial")).to_have_count(1)
    chart.page.evaluate("scrollTo(0, 0)")
    plot, readout = (chart.locator(each).bounding_box() for each in (".bars", "figcaption"))
    assert readout["y"] >= plot["y"] + plot["height"]


def test_the_feed_has_what_matters_first(open_page, written, repo):
    fields = "".join(f"field{n}: {'src/a.py, ' * 99}\n" for n in range(9))
    repo.commit("Plan", {"plan/a.md": task(body="- [ ] works\n")})
    repo.commit("Finish", {"plan/a.md": task("done", extra=fields, body="- [x] works\n")})
    repo.ledger.update()
    shown = open_page("feed", written(repo)).locator(".changes").first.locator("li").all_inner_texts()
    assert shown[:2] == ["status: ready → done", "☑ works"]
    assert len(shown[2]) < 100


@pytest.mark.parametrize(
    ("origin", "commit", "request_", "file"),
    [
        ("git@github.com:a/b.git", "github.com/a/b/commit/", "github.com/a/b/pull/7", "github.com/a/b/blob/HEAD/"),
        (
            "https://gitlab.com/a/b",
            "gitlab.com/a/b/-/commit/",
            "gitlab.com/a/b/-/merge_requests/7",
            "gitlab.com/a/b/-/blob/HEAD/",
        ),
    ],
)
def test_links_lead_to_the_forge(open_page, written, repo, origin, commit, request_, file):
    repo.git("remote", "add", "origin", origin)
    fix = repo.commit(f"fix: a crash ({'!' if 'lab' in origin else '#'}7)", {"a b#.py": lines(2)})
    repo.git("tag", "v1.0")
    repo.ledger.update()
    page = open_page(file=written(repo))
    for address, target in [
        (f"commit/{fix}", commit + fix),
        ("release/v1.0", request_),
        ("file/a b%23.py", f"{file}a%20b%23.py"),
    ]:
        visit(page, address)
        expect(page.locator("a.external")).to_have_attribute("href", f"https://{target}")


@pytest.mark.skipif(not FIREFOX, reason="no Firefox on PATH, so the report was not tried in it")
def test_firefox_shows_each_kind_of_view_as_chromium_does(open_page, project, tmp_path):
    page, text_of_main = open_page(), "document.querySelector('main').textContent"
    with firefox(tmp_path, page.url) as evaluate:
        for address in every_view(project):
            visit(page, address)
            assert evaluate(f"location.hash = arguments[0]; return {text_of_main}", address) == page.evaluate(
                text_of_main
            )
