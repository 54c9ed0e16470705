"""A planner's questions: what is open, what blocks what, how the board stood, and why a file is no entity."""

import json
import shutil
import tempfile
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path

import duckdb
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from gitledger import GitledgerError
from tests.support import HOUR, START, Repo, lines, task

DAY = 24 * HOUR


def at(seconds):
    return datetime.fromtimestamp(seconds, UTC)


@pytest.fixture(scope="module")
def plans(shared_repo):
    repo = shared_repo
    blocked = task("Blocked", "T-3", "Ship", "source: S-1\nlabels: [ui, api]\n", "## Dependencies\n- old-1 and T-2")
    repo.commit(
        "Plan",
        {
            "tasks/1.md": task("To Do", "OLD-1", body=lines(9)),
            "tasks/2.md": task("Won't Do", "T-2", extra="blocks: [T-4]\n"),
            "tasks/3.md": blocked,
            "tasks/4.md": task("on hold", "T-4", extra="depends_on: [T-03, T-99]\n"),
            "tasks/10.md": task("Marinating", "T-10"),
            "tasks/archive/5.md": task("In Progress", "T-5"),
            "specs/s.md": task("draft", "S-1", "Spec"),
            "adr/0008-use-x.md": "# Use X\n\nStatus: Approved",
            "pep-0572.rst": "PEP: 572\nStatus: Final",
            "tasks/broken.md": task("[oops", "T-6"),
            "tasks/_template.md": task(),
            "tests/fixtures/a.md": task(id="F-1"),
            "docs/guide.md": "# Guide",
            "src/it's.py": "x = 1\n",
        },
    )
    repo.git("tag", "v1")
    repo.clock += 2 * DAY
    repo.branch("side")
    repo.commit("Finish", {"tasks/1.md": task("✅ Completed", "T-1", body=lines(9))})
    repo.switch("main")
    repo.commit("Build T-2 through T-4, for PEP 572 and ADR-0008")
    repo.clock += DAY
    repo.merge("side")
    repo.ledger.update()
    return repo


def test_states(plans):
    assert dict(plans.rows("select entity_id, state from entities")) == {
        "T-1": "done",
        "T-2": "dropped",
        "T-3": "blocked",
        "T-4": "blocked",
        "T-5": "active",
        "T-10": None,
        "S-1": "open",
        "0008-use-x": "done",
        "pep-0572": "done",
    }
    assert plans.column("select entity_id from entities where is_archived") == ["T-5"]
    stays = "select state, round(duration_days, 2) from status_periods where entity_id = 'T-1' order by entered_at"
    assert plans.rows(stays) == [("open", 2.04), ("done", None)]


def test_a_teams_own_states(repo):
    repo.commit(files={"a.md": task("In QA!"), "b.md": task("Ready", "T-2"), "c.md": task("ready to ship", "T-3")})
    repo.write({"gitledger.toml": '[entities.states]\n"in qa" = "Blocked"\nREADY = "active"\nready-to-ship = "done"'})
    assert repo.column("select state from entities order by entity_id") == ["blocked", "active", "done"]
    repo.write({"gitledger.toml": 'entities.states.qa = "testing"'})
    assert "entities.states.qa: unknown state 'testing'" in repo.run("board", status=1).stderr


@pytest.mark.parametrize(("new_path", "stay_count"), [("tasks/a.md", 1), (".tasks/a.md", 2)])
def test_a_stay_outlasts_a_move_in_two_commits_but_no_deletion(repo, new_path, stay_count):
    repo.commit(files={".tasks/a.md": task(body=lines(9))})
    repo.commit(files={".tasks/a.md": None})
    repo.commit(files={new_path: task(body=lines(9))})
    repo.move(new_path, "tasks/b.md", files={"tasks/b.md": task(id="B-1", body=lines(9))})
    assert repo.value("select count(*) from status_periods") == stay_count
    assert repo.value("select status_since from entities") == at(START + HOUR * (2 * stay_count - 1))


def test_links(plans):
    assert plans.rows("select entity_id, relation, field, target, target_id from entity_links order by all") == [
        ("T-2", "blocks", "blocks", "T-4", "T-4"),
        ("T-3", "depends_on", "Dependencies", "T-2", "T-2"),
        ("T-3", "depends_on", "Dependencies", "old-1", "T-1"),
        ("T-3", "implements", "source", "S-1", "S-1"),
        ("T-4", "depends_on", "depends_on", "T-03", "T-3"),
        ("T-4", "depends_on", "depends_on", "T-99", None),
    ]
    text = " ".join(plans.run("history", "T-1").stdout.split())
    assert "blocks T-3 (Blocked) Ship" in text
    assert f"landed in {plans.head()[:7]}" in text
    assert "implements S-1 (draft) Spec" in " ".join(plans.run("history", "T-3").stdout.split())


def test_a_record_names_its_siblings_without_their_prefix(repo):
    def record(id, *dependencies, **more):
        return {"id": id, "title": "A", "status": "todo", "dependencies": dependencies, **more}

    tasks = [record(1), record(2, 1, subtasks=[record(1), record(2, 1, "3.1")]), record(3, subtasks=[record(1)])]
    repo.commit(files={"tasks.json": json.dumps({"main": {"tasks": tasks}, "next": {"tasks": [record(1)]}})})
    assert repo.rows("select entity_id, target_id from entity_links where relation = 'depends_on' order by all") == [
        *(("main/2", "main/1"), ("main/2.2", "main/2.1"), ("main/2.2", "main/3.1"))
    ]


def test_short_names_and_ranges(plans):
    for name in ("8", "0008", "ADR-0008", "adr 8"):
        assert plans.ledger.history(name)[0].entity_id == "0008-use-x"
    linked = plans.column("select target from commit_links where kind != 'pull_request' order by 1")
    assert linked == ["0008-use-x", "T-2", "T-3", "T-4", "pep-0572"]


def test_the_board(plans):
    done = plans.run("board", "--type", "Task")
    assert [" ".join(line.split()) for line in done.stdout.splitlines() if line] == [
        "blocked (2)",
        "T-3 Blocked 2023-11-14 Ship [unblocked: its blockers are done]",
        f"blocked in {plans.git('rev-parse', 'v1')[:7]}: Plan",
        "T-4 on hold 2023-11-14 Log in [waits for T-3, T-99]",
        "no known state (1)",
        "T-10 Marinating 2023-11-14 Log in",
        "1 done, 1 dropped, 1 archived; --all lists them.",
        "To give a status its state, name it in gitledger.toml under [entities.states].",
    ]
    assert "tasks/broken.md: the front matter is not valid YAML" in done.stderr
    assert "T-5" in plans.run("board", "--all").stdout
    assert [item["entity_id"] for item in plans.json("board", "--where", "Labels=API")] == ["T-3"]
    assert [item.entity_id for item in plans.ledger.board(where={"state": "blocked", "source": "s-1"})] == ["T-3"]
    assert "Did you mean labels" in plans.run("board", "--where", "label=ui", status=1).stderr
    assert "milestone=v1.0" in plans.run("board", "--where", "ui", status=2).stderr


@pytest.mark.parametrize(
    ("when", "status"),
    [
        ("v1", "To Do"),
        ("HEAD~1", "To Do"),
        ("side", "✅ Completed"),
        ("2023-11-17T12:00", "To Do"),
        ("1d", "✅ Completed"),
    ],
)
def test_the_board_then(plans, when, status):
    assert {item["entity_id"]: item["status"] for item in plans.json("board", "--at", when)}["T-1"] == status


def test_the_board_then_has_the_links_and_blockers_of_then(repo):
    def waiting(*options):
        [item] = [item for item in repo.ledger.board(*options) if item.entity_id == "T-3"]
        return item.waits_for, item.is_unblocked

    repo.commit(files={"a.md": task(), "b.md": task(id="T-2"), "c.md": task("blocked", "T-3", extra="needs: T-1\n")})
    repo.commit(files={"a.md": task("done")})
    repo.commit(files={"c.md": task("blocked", "T-3"), "b.md": task(id="T-2", extra="blocks: T-3\n")})
    repo.ledger.update()
    assert [waiting(f"HEAD~{back}") for back in (2, 1, 0)] == [(["T-1"], False), ([], True), (["T-2"], False)]
    assert waiting() == waiting("HEAD")


def test_proposals_by_their_headers_name_and_their_stage_of_review(repo):
    states = {
        "Active review (May 1...May 14, 2024)": "active",
        "Awaiting review": "active",
        "Scheduled for review": "active",
        "Returned for revision": "active",
        "Awaiting implementation": "blocked",
        "Pitch": "open",
        "Expired": "dropped",
    }
    repo.commit(
        files={
            f"proposals/{number:04}-{'long-' * 5 * number}name.md": (
                f"# Title\n\n* Proposal: [SE-{min(number, 6):04}](x.md)\n* Status: **{status}**\n"
            )
            for number, status in enumerate(states, 1)
        }
    )
    repo.commit("Build SE-0002, and not SE-0008")
    assert dict(repo.rows("select status, state from entities")) == states
    assert {event.path[10:14] for event in repo.ledger.history("se-6")} == {"0006"}
    links = repo.rows("select kind, target[:7] from commit_links order by kind")
    assert links == [("entity", "0002-lo"), ("issue", "SE-0008")]
    active = repo.run("board").stdout.splitlines()[1:5]
    assert len({line.index("Title") for line in active}) == 1
    assert (" Active review  " in active[0], " Returned for revision " in active[3]) == (True, True)


def test_with_no_entities_history_says_so(repo):
    repo.commit()
    assert "no file here looks like a plan" in repo.run("history", "T-1", status=1).stderr


def test_the_board_before_history_and_at_nothing(plans):
    assert plans.ledger.board(at(START)) == []
    with pytest.raises(GitledgerError, match="unknown revision"):
        plans.ledger.board("someday")


def test_entities_at_reads_only_its_own_ledger(plans, repo):
    repo.commit()
    repo.ledger.update()
    with duckdb.connect() as connection:
        connection.execute(
            f"attach '{plans.ledger.path}' as a (read_only); attach '{repo.ledger.path}' as b (read_only)"
        )
        assert connection.execute("use a; from b.entities_at(now())").fetchall() == []
        with pytest.raises(duckdb.Error, match="first run USE"):
            connection.execute("from a.entities_at(now()) union all from b.entities_at(now())").fetchall()


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("tasks/broken.md", "not valid YAML"),
        ("T-6", "tasks/broken.md: the front matter is not valid YAML"),
        ("tasks/_template.md", "it is a template"),
        ("tests/fixtures/a.md", "its role is test"),
        ("docs/guide.md", 'entities.include = ["docs/guide.md"]'),
        ("src/it's.py", "from file_history where 'src/it''s.py'"),
        (".git/HEAD", "not been committed"),
    ],
)
def test_why_a_file_is_no_entity(plans, name, words):
    assert words in plans.run("history", name, status=1).stderr


STATUSES = st.sampled_from(["open", "doing", "done"])
TASK_FILES = st.sampled_from(["tasks/a.md", "tasks/b.md", "specs/x/spec.md", "specs/y/spec.md"])
EDITS = st.one_of(
    st.tuples(TASK_FILES, STATUSES.map("Status: {}\n".format) | st.none()),
    st.tuples(st.just("specs/x/tasks.md"), st.sampled_from(["- [ ] a\n", "- [x] a\n", None])),
    st.tuples(
        st.just("issues.jsonl"),
        st.dictionaries(st.sampled_from("123"), STATUSES).map(
            lambda found: "".join(json.dumps({"id": id, "status": status}) + "\n" for id, status in found.items())
        ),
    ),
)
STEPS = st.tuples(
    st.sampled_from(["commit", "on side", "on side", "merge", "keep ours", "keep theirs", "move"]),
    EDITS,
    st.sampled_from([0, 0, DAY, 2 * DAY, -DAY]),
)


def in_files(repo, commit):
    """Read a commit's plans with none of the product's code: (path, status, ticked boxes) for each."""
    files = {
        path: repo.git("show", f"{commit}:{path}") for path in repo.git("ls-tree", "-r", "--name-only", commit).split()
    }
    found = [("issues.jsonl", json.loads(line)["status"], 0) for line in files.get("issues.jsonl", "").splitlines()]
    boxes = files.get("specs/x/tasks.md")
    for path, text in files.items():
        if text.startswith("Status"):
            found.append((path, text.split()[1], int(path == "specs/x/spec.md" and boxes == "- [x] a")))
    if boxes and "specs/x/spec.md" not in files:
        found.append(("specs/x/tasks.md", None, int(boxes == "- [x] a")))
    return Counter(found)


def take_step(repo, how, path, text):
    if how == "move" and (repo.path / "tasks/a.md").exists():
        repo.move("tasks/a.md", "tasks/b.md")
    elif how in ("commit", "on side", "move"):
        repo.switch("side" if how == "on side" else "main")
        repo.commit(files={path: text} if text or (repo.path / path).exists() else {})
        repo.switch("main")
    else:
        strategy = ["-X", "theirs"] if how == "merge" else ["-s", "ours"]
        repo.git("merge", "--no-ff", "--no-commit", *strategy, "side", check=False)
        if how == "keep theirs":
            repo.git("read-tree", "-u", "--reset", "side")
        repo.commit("Merge", {})


@pytest.mark.slow
def test_entities_at_equals_the_files_of_the_first_parent_line(empty_ledger_folder):
    reached = Counter()

    @settings(max_examples=10, phases=[Phase.generate])
    @given(st.lists(STEPS, min_size=8, max_size=14))
    def check(steps):
        with tempfile.TemporaryDirectory() as folder:
            repo = Repo.create(Path(folder, "repo"))
            shutil.copytree(empty_ledger_folder, repo.path / ".git/gitledger", symlinks=True)
            repo.commit(files={"tasks/a.md": "Status: open\n"})
            repo.git("branch", "side")
            for how, (path, text), skip in steps:
                repo.clock += skip
                take_step(repo, how, path, text)
                if skip == 0:
                    repo.ledger.update()
            compare(repo)

    def compare(repo):
        repo.ledger.update()
        with repo.ledger.connect() as connection:
            for line in repo.git("log", "--first-parent", "--format=%ct %p").splitlines():
                time, *parents = line.split()
                tip = repo.git("rev-list", "-1", "--first-parent", f"--until={time}", "HEAD")
                rows = connection.execute("select path, status, checked_count from entities_at(?)", [at(int(time))])
                assert Counter(rows.fetchall()) == in_files(repo, tip)
                reached["merge that changes the line"] += len(parents) > 1 and in_files(repo, tip) != in_files(
                    repo, parents[0]
                )
                reached["wrong clock"] += repo.git("log", "-1", "--format=%ct", tip) != time
            now = connection.sql("select path, status, checked_count from entities").fetchall()
            assert Counter(now) == in_files(repo, "HEAD")
            for (day,) in connection.sql("select distinct day from entity_flow").fetchall():
                end = datetime(day.year, day.month, day.day, tzinfo=UTC) + timedelta(days=1, seconds=-1)
                then = connection.execute("select entity_type, state, count(*) from entities_at(?) group by all", [end])
                flow = "select entity_type, state, entity_count from entity_flow where day = ?"
                assert Counter(then.fetchall()) == Counter(connection.execute(flow, [day]).fetchall())
                reached["day"] += 1

    check()
    assert min(reached[case] for case in ("merge that changes the line", "wrong clock", "day")) > 0, reached


def test_a_reused_id_means_the_entity_of_its_time(repo):
    repo.commit("Plan T-1", {"tasks/old.md": task(title="Old")})
    repo.commit("Work on T-1")
    repo.commit("Renumber", {"tasks/old.md": task(id="T-2", title="Old")})
    repo.commit("Plan another T-1", {"tasks/new.md": task(title="New")})
    repo.commit("More on T-1")
    named = "select target, list(subject order by date) from commit_links join commits using (hash) group by 1"
    assert dict(repo.rows(named)) == {"T-2": ["Plan T-1", "Work on T-1"], "T-1": ["Plan another T-1", "More on T-1"]}


def test_a_limit_holds_for_the_commits_that_name_an_entity_too(repo):
    repo.commit("Plan T-1", {"tasks/a.md": task()})
    last = repo.commit("Work on T-1")
    heading, line = repo.run("history", "T-1", "--limit", "1").stdout.splitlines()[-2:]
    assert (heading, last[:7] in line) == ("Commits that name it (1 of 2):", True)
