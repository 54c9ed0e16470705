from datetime import timedelta

import pytest

from gitledger import AttributeChange, CriteriaChange, extract_entity_history
from tests.support import assert_equals_fresh_index, lines, task

PROSE = lines(12, "prose")


def kinds(repo, name="T-1"):
    repo.ledger.update()
    return [event.kind for event in repo.ledger.history(name)]


@pytest.fixture(scope="module")
def life(shared_repo):
    repo, boxes = shared_repo, "".join(f"- [ ] step {number}\n" for number in range(5))
    repo.commit("Plan it", {"plan/a.md": task(body=boxes), "specs/s.md": task("draft", "S-1", "Spec")})
    repo.commit("Block it", {"plan/a.md": task("blocked", body=boxes)}, author="Bo")
    repo.commit("Build the form\n\nCloses T-1.", {"src/login.py": "x = 1\n"})
    repo.git("tag", "v1")
    repo.commit(
        "Finish\nit\n\nAt last.",
        {"plan/a.md": task("done", body=boxes.replace("[ ]", "[x]") + "## Resolution\nShipped.")},
    )
    repo.move("plan/a.md", "plan/login.md", "Rename it")
    repo.ledger.update()
    return repo


def test_views(life):
    times = "created_at, updated_at, status_since, started_at, done_at"
    columns = f"* exclude (entity_key, entity_id, {times}), updated_at - created_at"
    assert life.rows(f"select {columns} from entities where entity_id = 'T-1'") == [
        (
            "task",
            "Log in",
            "done",
            "plan/login.md",
            {"id": "T-1", "status": "done"},
            5,
            5,
            "Shipped.",
            "done",
            False,
            0,
            0,
            timedelta(hours=4),
        )
    ]
    assert life.rows(
        "select status, author, duration from status_periods where entity_id = 'T-1' order by entered_at"
    ) == [
        ("ready", "Ada", timedelta(hours=1)),
        ("blocked", "Bo", timedelta(hours=2)),
        ("done", "Ada", None),
    ]
    statuses = """select position, from_value, to_value from attribute_changes
        where entity_id = 'T-1' and field = 'status' order by position"""
    assert life.rows(statuses) == [(1, None, "ready"), (2, "ready", "blocked"), (3, "blocked", "done")]
    assert life.rows("select action, count(*) from criteria_changes group by 1 order by 1") == [
        ("added", 5),
        ("checked", 5),
    ]
    assert life.rows("select text, is_checked from criteria where position = 2") == [("step 1", True)]
    assert life.value("select count(*) from entity_events where on_head") == 7


def test_python_api(life, monkeypatch):
    events = life.ledger.history("t-1")
    assert [event.kind for event in events] == [
        "created",
        "attributes",
        "attributes",
        "criteria",
        "resolution",
        "renamed",
    ]
    assert events[2].attribute_changes == [AttributeChange("status", "blocked", "done")]
    assert events[3].criteria_changes[0] == CriteriaChange("step 0", "checked")
    assert events[3].message == "Finish\nit\n\nAt last."
    monkeypatch.chdir(life.path / "plan")
    assert extract_entity_history("login.md") == life.ledger.history("plan/a.md") == events
    assert extract_entity_history(life.path / "src/login.py") == []


def test_history_command(life):
    text = life.run("history", "T-1").stdout
    assert text.index("renamed") < text.index("status: blocked → done") < text.index("+2 more") < text.index("created")
    assert "Build the form" in text.partition("Commits that name it:")[2]
    assert "step 4" not in text
    assert "step 4" in life.run("history", "-C", "plan", "login.md", "--all").stdout
    assert "Did you mean T-1" in life.run("history", "T-11", status=1).stderr


def test_feed(life):
    feed = life.run("history").stdout
    assert feed.count("Plan it") == 1
    assert "Rename it" not in feed
    assert "Rename it" in life.run("history", "--all").stdout


@pytest.mark.parametrize(
    ("options", "subjects"),
    [
        ("--type spec,epic", ["Plan it"]),
        ("--author bo@", ["Block it"]),
        ("--status DONE", ["Finish it"]),
        ("--range v1.. --limit 2", ["Finish it"] * 2),
        ("--range HEAD~4..HEAD~3", ["Block it"]),
        ("--since 2023-11-15T02:00", ["Finish it"] * 3),
        ("--since 7d", []),
    ],
)
def test_feed_filters(life, options, subjects):
    assert [event["subject"] for event in life.json("history", *options.split())] == subjects


def test_parallel_branches_give_no_phantom_flips(repo):
    repo.commit(files={"a.md": task(body=PROSE + "- [ ] a\n")})
    repo.branch("side")
    repo.commit(files={"a.md": task("done", body=PROSE + "- [ ] a\n")})
    repo.switch("main")
    repo.commit(files={"a.md": task(body=PROSE + "- [x] a\n")})
    assert repo.rows("select kind, on_head from entity_events order by 1") == [
        ("attributes", False),
        ("created", True),
        ("criteria", True),
    ]
    repo.merge("side")
    assert kinds(repo) == ["created", "attributes", "criteria"]
    assert repo.rows("select status, checked_count from entities") == [("done", 1)]


@pytest.mark.parametrize(
    ("result", "last_kind", "open_status"),
    [
        (task("done"), "attributes", ["done"]),
        (task("review"), "attributes", ["review"]),
        (None, "deleted", []),
    ],
)
def test_a_merge_decides_a_conflict(repo, result, last_kind, open_status):
    repo.commit(files={"a.md": task()})
    repo.branch("side")
    repo.commit(files={"a.md": task("done")})
    repo.switch("main")
    repo.commit(files={"a.md": task("blocked")})
    merge = repo.merge("side", {"a.md": result})
    assert kinds(repo)[-1] == last_kind
    assert repo.value("select count(*) from entity_timeline where hash = ?", merge) == (result != task("done"))
    assert repo.column("select status from entities") == open_status
    assert repo.column("select status from status_periods where left_at is null") == open_status


@pytest.mark.parametrize(
    ("own_text", "own_kinds"),
    [("", []), ("A line of the merge.\n", ["content"]), ("## Resolution\nNo.", ["resolution"])],
)
def test_a_merge_has_an_event_only_for_lines_of_its_own(repo, own_text, own_kinds):
    repo.commit(files={"a.md": task(body=PROSE)})
    repo.branch("side")
    repo.commit(files={"a.md": task(body="Before.\n" + PROSE)})
    repo.switch("main")
    repo.commit(files={"a.md": task(body=PROSE + "After.\n")})
    merge = repo.merge("side", {"a.md": task(body=f"Before.\n{PROSE}After.\n{own_text}")})
    assert repo.column("select kind from entity_events where hash = ?", merge) == own_kinds


def test_a_merge_that_keeps_the_side_on_which_no_entity_changed(repo):
    repo.commit(files={"a.md": task()})
    repo.git("branch", "side")
    repo.commit(files={"a.md": task("done"), "b.md": task(id="T-2")})
    repo.switch("side")
    repo.commit()
    repo.switch("main")
    repo.ledger.update()
    repo.merge("side", {"a.md": task(), "b.md": None})
    assert repo.rows("select path, status from entities") == [("a.md", "ready")]
    assert_equals_fresh_index(repo)


def test_events_leave_with_their_commits_although_the_file_stays_the_same(repo):
    repo.commit(files={"a.md": task()})
    repo.commit(files={"a.md": task("done")})
    repo.commit(files={"a.md": task()})
    assert kinds(repo) == ["created", "attributes", "attributes"]
    repo.git("reset", "--hard", "HEAD~2")
    assert kinds(repo) == ["created"]
    assert_equals_fresh_index(repo)


def test_a_file_that_two_branches_move_apart_becomes_two_entities(repo):
    repo.commit(files={"a.md": task(body=PROSE)})
    repo.branch("side")
    repo.move("a.md", "b.md")
    repo.switch("main")
    repo.move("a.md", "c.md")
    repo.merge("side", dict.fromkeys(["b.md", "c.md"], task(body=PROSE)))
    assert repo.column("select path from entities order by path") == ["b.md", "c.md"]
    assert repo.value("select count(distinct entity_key) from entities") == 2


def test_a_rename_on_one_branch_and_an_edit_on_another(repo):
    repo.commit(files={"a.md": task(body=PROSE)})
    repo.branch("side")
    repo.move("a.md", "b.md")
    repo.switch("main")
    repo.commit(files={"a.md": task("done", body=PROSE)})
    repo.merge("side")
    assert kinds(repo) == ["created", "renamed", "attributes"]
    assert repo.rows("select path, status from entities") == [("b.md", "done")]


def test_an_unreadable_version_neither_ends_the_entity_nor_invents_changes(repo):
    repo.commit(files={"a.md": task(body=PROSE)})
    broken = repo.commit(files={"a.md": task("[oops", body=PROSE)})
    repo.move("a.md", "b.md")
    assert repo.rows("select path, status from entities") == [("b.md", "ready")]
    assert repo.column("select kind from problems where hash = ?", broken) == ["unreadable_entity"]
    repo.commit(files={"b.md": task("done", body=PROSE)})
    assert kinds(repo) == ["created", "renamed", "attributes"]
    assert repo.ledger.history("T-1")[-1].attribute_changes == [AttributeChange("status", "ready", "done")]


def test_a_timeline_follows_a_change_of_id_and_a_rewrite(repo):
    repo.commit(files={"task-3.md": task(id="task-3", body=PROSE)})
    repo.move("task-3.md", "back-3.md", files={"back-3.md": task(id="BACK-3", body=PROSE)})
    repo.move("back-3.md", "done/x.md", files={"done/x.md": task(id="BACK-3", title="Other", body=lines(40))})
    assert (
        kinds(repo, "task-3") == kinds(repo, "task-3.md") == ["created", "renamed", "attributes", "renamed", "content"]
    )
    assert repo.column("select distinct entity_id from entity_timeline") == ["BACK-3"]
    repo.commit(files={"task-3.md": task(id="task-3")})
    assert kinds(repo, "task-3") == kinds(repo, "task-3.md") == ["created"]


@pytest.mark.parametrize(("title", "first_id"), [("Billing", "N-9"), ("Log in by e-mail", "T-1")])
def test_a_shared_template_alone_makes_no_rename(repo, title, first_id):
    repo.commit(files={"a.md": task(body=PROSE)})
    repo.move("a.md", "b.md", files={"b.md": task(id="N-9", title=title, body=PROSE)})
    repo.ledger.update()
    assert AttributeChange("id", None, first_id) in repo.ledger.history("N-9")[0].attribute_changes


def test_returns_are_matched_one_to_one(repo):
    titles = {"old/a.md": "A", "old/b.md": "B", "old/c.md": "C"}
    repo.commit(files={path: task(title=title) for path, title in titles.items()})
    repo.commit(files=dict.fromkeys(titles))
    repo.commit(files={"new/1.md": task(title="D"), "new/2.md": task(title="A"), "new/b.md": task(title="Changed")})
    assert repo.column(
        "select list(path order by position) as paths from entity_timeline group by entity_key order by paths"
    ) == [
        ["old/a.md", "old/a.md", "new/2.md"],
        ["old/b.md", "old/b.md", "new/b.md"],
        ["old/c.md", "old/c.md", "new/1.md"],
    ]


def test_two_files_with_one_id_are_two_entities(repo):
    repo.commit(files={"a.md": task(title="First")})
    repo.commit(files={"b.md": task(title="Second")})
    assert repo.value("select count(distinct entity_key) from entities") == 2
    text = repo.run("history", "T-1").stdout
    assert "T-1  First" in text
    assert "T-1  Second" in text


def test_fixtures_and_vendored_files_are_recorded_but_not_shown(repo):
    repo.commit(
        files={
            "tests/fixtures/a.md": task(),
            "vendor/x/a.md": task(),
            "docs/adr/0001-x.md": "Status: accepted",
        }
    )
    assert repo.column("select entity_id from entities") == ["0001-x"]
    assert repo.rows("select count(*), (select count(*) from raw.entity_events) from entity_events") == [(1, 3)]
