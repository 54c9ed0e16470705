"""From an entity to the commits that built it, its release and its fixes; and the progress of what has parts."""

import json

import pytest

from tests.support import HOUR, edited, lines, task

DAY = 24 * HOUR
TITLES = {
    1: "Log in",
    2: "Never begun",
    7: "Export the ledger as Parquet",
    8: "Publish from CI",
}


def plan(number, status, **options):
    title = TITLES.get(number, f"Item{number}")
    return {f"plan/{number}.md": task(status, f"T-{number}", title, **options)}


def code(name):
    return {f"src/{name}.py": lines(9, name)}


@pytest.fixture(scope="module")
def story(shared_repo):
    repo, named = shared_repo, {}

    def commit(name, message, files):
        named[repo.commit(message, files)] = name

    ready = {}
    for number in (1, 2, 3, 5, 6, 7, 8, 9, 10, *range(20, 28)):
        ready |= plan(number, "ready", extra="milestone: M-1\n" * (number < 4))
    commit("plan", "Plan", ready | {"plan/m.md": task("active", "M-1", "First")})
    commit("login", "T-1: log in\n\nT-2 will need this.", code("login") | plan(1, "done", extra="milestone: M-1\n"))
    commit("too soon", "Try something for T-2", code("sketch"))
    repo.branch("topic")
    commit("on branch", "Add a cart", code("cart"))
    commit("stowaway", "T-10: tax", code("tax") | plan(10, "done"))
    commit("finish", "Finish", plan(3, "done", extra="milestone: M-1\n"))
    commit("review", "Address the review", code("totals"))
    repo.switch("main")
    named[repo.merge("topic", message="Merge pull request #7 from bo/t-3-cart")] = "merge"
    repo.git("tag", "v1.0.0")
    commit("born done", "Add a section", code("section") | plan(4, "done"))
    commit("aside", "Speed up the index, which unblocks T-5", code("index"))
    commit("closing", "Add search\n\nCloses T-5", code("search"))
    commit("alike", "Export a ledger to Parquet files", code("export"))
    commit("no code", "T-8: publish", {".github/workflows/publish.yml": "on: push\n"})
    commit("slashes", "Add three (T-20/21/22)", code("three"))
    commit("range", "Add more (T-23-25)", code("more"))
    commit("commas", "Add two (T-26, 27)", code("two"))
    done = {}
    for number in (5, 6, 7, 8, *range(20, 28)):
        done |= plan(number, "done")
    commit("tidy", "Update the plans", done)
    commit("just after", "T-6: the code", code("six"))
    repo.git("tag", "v1.1.0")
    repo.clock += 400 * DAY
    commit("example", "Allow unassigning\n\nAs in `task edit T-1`.", code("assign"))
    commit("same file", "fix: crash on logout", {"src/login.py": "import os\n" + lines(9, "login") + lines(3, "out")})
    repo.git("tag", "v2.0.0")
    commit("far", "fix: crash when out", {"src/login.py": edited(repo.git("show", ":src/login.py") + "\n", out_1=0)})
    commit(
        "late",
        "fix(auth): T-1 accepts any password",
        {"src/login.py": edited(repo.git("show", ":src/login.py") + "\n", login_4=0)},
    )
    blocked = plan(9, "blocked", extra="depends_on: [T-1]\n")
    commit("block", "Put it on hold\n\nThe vendor has no API yet.", blocked)
    repo.ledger.update(layers=["lines"])
    repo.named = named
    return repo


def names(story, rows):
    return [story.named[row["hash"]] for row in rows]


def test_what_built_each_entity(story):
    built = {}
    for entity, commit, reason in story.rows(
        "select entity_id, hash, reason from entity_commits where relation = 'built'"
    ):
        built.setdefault(entity, {})[story.named[commit]] = reason
    by_subject = "its subject names it"
    assert built == {
        "T-1": {"login": by_subject},
        "T-3": {"on branch": "its branch is named for it", "review": "its branch is named for it"},
        "T-4": {"born done": "it marks it as done"},
        "T-5": {"closing": "its message closes it"},
        "T-6": {"just after": by_subject},
        "T-7": {"alike": "probably: its subject resembles the title"},
        "T-8": {"no code": by_subject},
        "T-10": {"stowaway": by_subject},
        **{f"T-{number}": {"slashes": by_subject} for number in (20, 21, 22)},
        **{f"T-{number}": {"range": by_subject} for number in (23, 24, 25)},
        **{f"T-{number}": {"commas": by_subject} for number in (26, 27)},
    }


def test_why_the_others_did_not(story):
    query = "select entity_id, hash, relation, reason from entity_commits where entity_id in ('T-1', 'T-2', 'T-3')"
    found = {
        (entity, story.named[commit]): rest for entity, commit, *rest in story.rows(f"{query} and relation != 'built'")
    }
    assert found == {
        **{(entity, "plan"): ["planned", "it creates the entity"] for entity in ("T-1", "T-2", "T-3")},
        ("T-1", "example"): ["mentions", "its message names it in passing"],
        ("T-1", "late"): ["mentions", "its subject names it, but the work was over by then"],
        ("T-2", "login"): ["mentions", "its message names it in passing"],
        ("T-2", "too soon"): ["mentions", "its subject names it, but the entity was never begun"],
        ("T-3", "stowaway"): ["mentions", "its branch is named for it, but its subject names another"],
        ("T-3", "finish"): ["planned", "it marks it as done, but it changes no code"],
        ("T-3", "merge"): ["mentions", "its subject names it, but it changes no code"],
    }


def test_a_release_and_later_fixes_stand_on_what_built_it(story):
    parts = story.ledger.show("T-1").parts
    assert [row["release"] for row in parts["releases"]] == ["v1.0.0"]
    assert (names(story, parts["commits"]), names(story, parts["mentions"])) == (["login"], ["late", "example"])
    assert names(story, parts["later_fixes"]) == ["same file", "late"]


def test_without_lines_a_later_fix_is_any_to_its_files(story, tmp_path):
    repo = story.copy(tmp_path / "copy")
    repo.ledger.update(without=["lines"])
    found = repo.json("show", "T-1", "--no-update")
    assert names(story, found["later_fixes"]) == ["same file", "far", "late"]


def test_a_commit_and_a_file_list_their_tasks(story):
    hashes = {name: commit for commit, name in story.named.items()}
    tasks = story.ledger.show(hashes["login"]).parts["tasks"]
    assert [(row["entity_id"], row["relation"]) for row in tasks] == [("T-1", "built"), ("T-2", "mentions")]
    assert [row["entity_id"] for row in story.ledger.show("src/login.py").parts["tasks"]] == ["T-1"]
    assert story.ledger.show("src/assign.py").parts["tasks"] == []


def test_a_milestone_has_the_progress_code_and_release_of_its_parts(story):
    assert story.rows("select entity_id, part_count, done_part_count from entities where part_count > 0") == [
        ("M-1", 3, 2)
    ]
    parts = story.ledger.show("M-1").parts
    assert [row["entity_id"] for row in parts["parts"]] == ["T-2", "T-1", "T-3"]
    assert names(story, parts["commits"]) == ["review", "on branch", "login"]
    assert [row["release"] for row in parts["releases"]] == ["v1.0.0"]
    assert "2 of 3 done" in story.run("show", "M-1").stdout
    assert story.run("board", "m-1").stdout.startswith("M-1  First  [2 of 3 done]\n\nopen (1)\n  T-2 ")
    then = story.ledger.board("v1.0.0^", milestone="M-1")
    assert [(item.entity_id, item.state) for item in then] == [("T-2", "open"), ("T-3", "open"), ("T-1", "done")]
    assert "no entity has the id or path 'M-2'" in story.run("board", "M-2", status=1).stderr


def test_a_stale_block_says_what_blocked_it(story):
    facts = story.ledger.show("T-9").facts
    assert (facts["is_unblocked"], story.named[facts["blocked_in"]]) == (True, "block")
    for text in (story.run("board").stdout, story.run("show", "T-9").stdout):
        assert "its blockers are done" in text
        assert "Put it on hold The vendor has no API yet." in text


def test_parts_of_specs_and_epics_and_a_milestone_with_no_file(repo):
    records = [
        {"id": "bd-1", "title": "Epic", "status": "open", "milestone": "Spring"},
        {"id": "bd-2", "title": "Kept", "status": "closed", "parent": "bd-1"},
        {"id": "bd-3", "title": "Given up", "status": "wontfix", "parent": "bd-1"},
    ]
    files = {"issues.jsonl": "".join(json.dumps(record) + "\n" for record in records)}
    files |= {"specs/s.md": task("accepted", "S-1"), "tasks/a.md": task(extra="source: S-1\n")}
    repo.commit("Plan", files | code("unrelated"))
    repo.clock += 30 * DAY
    later = repo.commit("Carry out S-1", code("spec"))
    query = "select entity_id, part_count, done_part_count from entities where part_count > 0 order by all"
    assert repo.rows(query) == [("S-1", 1, 0), ("bd-1", 1, 1)]
    assert later in repo.column("select hash from entity_commits where entity_id = 'S-1' and relation = 'built'")
    assert [item.entity_id for item in repo.ledger.board(milestone="spring")] == ["bd-1"]


def test_renumbering_archiving_areas_and_an_escaped_emoji(repo):
    def draft(name, title, filler):
        return {f"drafts/{name}.md": task(id=name, title=title, body=lines(20, filler))}

    waiting = {"tasks/a.md": task(extra='depends_on: [task-8]\ntitle: "Ship \\ud83d\\ude80 \\\\ud83d"\n')}
    specs = {f"openspec/specs/{area}/login/spec.md": f"# Login on {area}\n" for area in ("mobile", "web", "done")}
    repo.commit("Plan", draft("task-8", "Set up", "a") | draft("task-9", "Forms", "b") | waiting | specs)
    renumbered = draft("DRAFT-5", "Set up", "c") | draft("DRAFT-6", "Tables", "d")
    repo.commit("Renumber", renumbered | {"drafts/task-8.md": None, "drafts/task-9.md": None})
    repo.move("tasks/a.md", "archive/tasks/a.md", "Retire")
    repo.move("archive/tasks/a.md", "archive/tasks/b.md", "Rename")
    assert repo.column("select entity_id from entities order by all") == [
        *("DRAFT-5", "DRAFT-6", "T-1", "login", "mobile/login", "web/login")
    ]
    assert repo.rows("select target, target_id from entity_links") == [("task-8", "DRAFT-5")]
    assert repo.column("select entity_id from entity_timeline where kind = 'deleted'") == ["task-9"]
    assert repo.value("select title from entities where entity_id = 'T-1'") == "Ship 🚀 \\ud83d"
    feed = repo.run("history").stdout
    assert "T-1  archived as archive/tasks/a.md" in feed
    assert "Rename" not in feed


def test_a_renumbered_record_keeps_its_work_and_its_id_brings_none_along(repo):
    def issues(status, *titles):
        records = ({"id": f"bd-{n}", "title": title, "status": status} for n, title in enumerate(titles, 1))
        return {"issues.jsonl": "".join(json.dumps(record) + "\n" for record in records)}

    repo.commit("Fix bd-2 of the old tracker", code("ancient"))
    repo.clock += 9 * DAY
    repo.commit("Plan", issues("open", "Stop the race", "Export labels"))
    repo.commit("Fix bd-1", code("race"))
    labels = repo.commit("Fix bd-2", code("labels"))
    repo.commit("Renumber", issues("closed", "Export labels", "Paint the logo"))
    built = repo.rows("select entity_id, hash from entity_commits where relation = 'built'")
    assert built == [("bd-1", labels)]


def built(repo):
    query = "select entity_id, list(subject order by date) from entity_commits join commits using (hash)"
    return dict(repo.rows(f"{query} where relation = 'built' group by entity_id"))


def plans(status, *numbers, **options):
    return {path: text for number in numbers for path, text in plan(number, status, **options).items()}


@pytest.mark.parametrize(
    ("subject", "own"),
    [("Rework it\n\nT-8 - the workflow", "T-8"), ("Export a ledger as Parquet", "T-7"), ("Rework it", None)],
)
def test_a_commit_that_sets_many_statuses_builds_only_the_task_that_it_works_on(repo, subject, own):
    repo.commit("Plan", plans("ready", 1, 7, 8))
    repo.commit("T-1: the code", code("login"))
    repo.clock += 28 * DAY
    repo.commit(subject, code("other") | plans("done", 1, 7, 8))
    others = [own] if own else ["T-7", "T-8"]
    assert built(repo) == {"T-1": ["T-1: the code"]} | dict.fromkeys(others, subject.split("\n")[:1])
    for name in {"T-7", "T-8"}.difference(others):
        assert "none was found" in repo.run("show", name).stdout
    assert "none was found" not in repo.run("show", "T-1").stdout


def test_the_id_with_the_title_counts_whenever_it_lands(repo):
    repo.commit("Plan", plans("done", 7, 8))
    repo.clock += 8 * DAY
    repo.commit("T-7 - Export the ledger as Parquet", code("export"))
    repo.commit("T-8 - Mend a crash", code("crash"))
    assert built(repo) == {"T-7": ["T-7 - Export the ledger as Parquet"]}
    repo.branch("topic")
    repo.commit("Write the job", code("job"))
    repo.switch("main")
    repo.merge("topic", message="Merge pull request #7 from bo/topic\n\nT-8 - Publish from CI")
    assert built(repo)["T-8"] == ["Write the job"]


def test_a_subtask_is_built_by_its_merge_and_by_its_parents_squash(repo):
    def subtask(number, status):
        return {f"plan/1.{number}.md": task(status, f"T-1.{number}", f"Part{number}")}

    repo.commit("Plan", plans("ready", 1, 2, 3) | subtask(1, "ready") | subtask(2, "ready"))
    repo.branch("topic")
    repo.commit("T-1 - the form", code("form"))
    repo.switch("main")
    repo.merge("topic", subtask(1, "done"), "Merge pull request #7 from bo/topic\n\nT-1.1 - The form")
    repo.commit("T-1 - the rest", code("rest") | plans("done", 1) | subtask(2, "done"))
    repo.commit("Add two\n\nImplement T-2 (carts) and T-3 (taxes):", code("two") | plans("doing", 2, 3))
    found = built(repo)
    assert (found["T-1.1"], found["T-1.2"], found["T-3"]) == (["T-1 - the form"], ["T-1 - the rest"], ["Add two"])


def test_the_branch_that_finishes_a_task_and_work_beside_the_plans_folder(repo):
    def site_plan(number, status):
        return {f"site/{path}": text for path, text in plan(number, status).items()}

    repo.commit("Plan", site_plan(3, "ready") | site_plan(4, "ready") | {"site/app.js": "1"})
    repo.branch("topic")
    repo.commit("Rework the cart", code("cart"))
    repo.commit("Finish", site_plan(3, "done"))
    repo.switch("main")
    repo.merge("topic")
    repo.commit("Write the page", site_plan(4, "done") | {"site/guide.md": "Text\n"})
    assert built(repo) == {"T-3": ["Rework the cart"], "T-4": ["Write the page"]}


@pytest.mark.parametrize(("commit_count", "built_count"), [(15, 15), (16, 0)])
def test_a_long_branch_is_not_the_work_of_the_task_that_it_is_named_for(repo, commit_count, built_count):
    repo.commit("Plan", plan(3, "doing"))
    repo.branch("topic")
    for number in range(commit_count):
        repo.commit(f"Step {number}", code(f"step{number}"))
    repo.switch("main")
    repo.merge("topic", message="Merge pull request #7 from bo/t-3-cart")
    assert sum(subject.startswith("Step") for subject in built(repo).get("T-3", [])) == built_count


def test_an_id_means_the_task_that_its_author_knew_by_it(repo):
    def own_task(name, number, status):
        return {f"plan/t-{number} - {name}.md": task(status, f"T-{number}", name, body=lines(20, name))}

    repo.commit("Start", code("start"))
    for name in ("browser", "filter"):
        repo.branch(name, "main")
        repo.commit("Plan", own_task(name, 5, "doing"))
    for number, name in enumerate(("browser", "filter"), 6):
        repo.switch(name)
        repo.commit(f"T-5 - for the {name}", code(name))
        repo.commit("Renumber", own_task(name, number, "done") | dict.fromkeys(own_task(name, 5, "doing")))
        repo.switch("main")
        repo.merge(name, message="Merge it")
    assert built(repo) == {"T-6": ["T-5 - for the browser"], "T-7": ["T-5 - for the filter"]}


def test_a_small_commit_with_the_id_does_not_displace_the_work(repo):
    repo.commit("Plan", plans("ready", 1, 2, 7))
    repo.commit("T-1: scaffold", code("scaffold"))
    repo.commit("Keep sessions", code("sessions") | plans("done", 1))
    repo.commit("Zip the dumps", code("zip") | plans("done", 2))
    repo.commit("T-2: a typo", code("typo"))
    repo.commit("Export the ledger as Parquet", code("export"))
    repo.clock += 28 * DAY
    repo.commit("Rework the index", code("index") | plans("done", 7))
    repo.commit("T-2: never begun", code("again"))
    assert built(repo) == {
        "T-1": ["T-1: scaffold", "Keep sessions"],
        "T-2": ["Zip the dumps", "T-2: never begun"],
        "T-7": ["Export the ledger as Parquet"],
    }


@pytest.mark.parametrize("ticked", [(1,), (1, 2)], ids=["alone", "with another"])
def test_later_work_that_ticks_one_tasks_boxes_counts_beside_a_commit_with_the_id(repo, ticked):
    def with_box(mark, *numbers):
        return {
            path: text for each in numbers for path, text in plan(each, "doing", body=f"- [{mark}] It works\n").items()
        }

    repo.commit("Plan", with_box(" ", 1, 2))
    repo.commit("T-1: scaffold", code("scaffold"))
    repo.clock += 28 * DAY
    repo.commit("Keep sessions", code("sessions") | with_box("x", *ticked))
    assert built(repo)["T-1"] == ["T-1: scaffold", *["Keep sessions"] * (len(ticked) == 1)]
