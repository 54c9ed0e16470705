"""Entities that are folders or records, through their history."""

import json
import re
from itertools import product

import pytest

from gitledger import AttributeChange, CriteriaChange
from gitledger.topics.entities.parsing.fields import _PLANNING_STATUS
from tests.support import assert_equals_fresh_index, lines, task


def events(repo, name):
    repo.ledger.update()
    return [(event.subject, event.kind) for event in repo.ledger.history(name)]


def issues(**statuses):
    records = ({"id": id, "title": f"Do {id}", "status": status} for id, status in statuses.items())
    return {"issues.jsonl": "".join(json.dumps(record) + "\n" for record in records)}


def test_a_folder_is_one_entity_from_proposal_to_archive(repo):
    files = {"proposal.md": "# List\n" + lines(9), "specs/cli/spec.md": "# Delta\n- [ ] aside\n", "notes.md": "Hm."}
    repo.commit("Propose", {f"changes/add-list/{name}": text for name, text in files.items()})
    repo.commit("Plan", {"changes/add-list/tasks.md": "- [ ] a\n- [ ] b\n"})
    repo.commit("Think", {"changes/add-list/notes.md": "Aha."})
    repo.commit("Build", {"changes/add-list/tasks.md": "- [x] a\n- [ ] b\n"})
    summary = "select entity_id, entity_type, title, state, is_archived, criteria_count, checked_count from entities"
    assert repo.rows(summary) == [("add-list", "change", "List", "active", False, 2, 1)]
    (repo.path / "changes/archive").mkdir()
    repo.git("mv", "changes/add-list", "changes/archive/2025-01-13-add-list")
    repo.commit("Archive", {})
    assert repo.rows(summary) == [("add-list", "change", "List", "done", True, 2, 1)]
    assert events(repo, "add-list") == [
        *(("Propose", "created"), ("Plan", "criteria"), ("Think", "content")),
        *(("Build", "criteria"), ("Archive", "renamed")),
    ]
    for name in ("changes/add-list/", "changes/add-list/tasks.md", "changes/archive/2025-01-13-add-list/notes.md"):
        assert events(repo, name) == events(repo, "add-list")
    assert repo.ledger.history("add-list")[3].criteria_changes == [CriteriaChange("a", "checked")]
    assert_equals_fresh_index(repo)


def test_a_folder_takes_its_status_from_its_main_file_and_its_boxes_from_all(repo):
    repo.commit("Tasks", {"specs/002-stt/tasks.md": "- [x] a\n", "specs/002-stt/checklists/x.md": "- [x] no\n"})
    repo.commit("Spec", {"specs/002-stt/spec.md": "# STT\n\n**Status**: Draft\n"})
    assert repo.rows("select path, status, checked_count from entities") == [("specs/002-stt/spec.md", "Draft", 1)]
    assert repo.ledger.history("2")[-1].attribute_changes == [AttributeChange("status", None, "Draft")]
    repo.commit("Drop tasks", {"specs/002-stt/tasks.md": None})
    repo.commit("Drop spec", {"specs/002-stt/spec.md": None})
    assert [kind for _, kind in events(repo, "002-stt")] == ["created", "attributes", "criteria", "deleted"]


def test_a_folder_has_one_declared_id(repo):
    repo.commit(files={"work/x/spec.md": task(), "work/x/tasks.md": "- [ ] a", "work/x/plan.md": task(id="T-2")})
    assert repo.rows("select entity_id, criteria_count from entities order by 1") == [("T-1", 0), ("T-2", 1)]


def test_a_document_that_becomes_a_folder_keeps_its_timeline(repo):
    repo.commit("Write", {"keps/0753-side.md": "---\ntitle: Sidecars\nstatus: provisional\n---\n" + lines(30)})
    folder = {"keps/753-x/README.md": lines(30), "keps/753-x/kep.yaml": "title: Sidecars\nstatus: implemented\n"}
    repo.commit("Split", {"keps/0753-side.md": None, **folder})
    assert events(repo, "KEP-753") == [("Write", "created"), ("Split", "renamed"), ("Split", "attributes")]


def test_folders_with_one_file_name_are_never_joined(repo):
    repo.write({".git/info/exclude": "*.toml", "gitledger.toml": 'entities.include = ["changes/*/tasks.md"]'})
    repo.commit(files={"changes/login/tasks.md": "Soon."})
    repo.commit(files={"changes/login/tasks.md": None})
    repo.commit(files={"changes/billing/tasks.md": "Soon."})
    assert repo.column("select distinct entity_id from entity_timeline order by 1") == ["billing", "login"]


def test_a_clean_merge_of_two_files_of_a_folder(repo):
    repo.commit(files={"specs/x/spec.md": "Status: Draft", "specs/x/tasks.md": "- [ ] a"})
    repo.branch("side")
    repo.commit(files={"specs/x/tasks.md": "- [x] a"})
    repo.switch("main")
    repo.commit(files={"specs/x/spec.md": "Status: Done"})
    repo.ledger.update()
    repo.merge("side")
    assert repo.rows("select status, checked_count from entities") == [("Done", 1)]
    assert [kind for _, kind in events(repo, "x")] == ["created", "criteria", "attributes"]


def test_a_key_comes_from_the_first_version_that_calls_itself_an_entity(repo):
    repo.commit(files={"specs/a.md": "# A\nStatus: Draft\n" + lines(9)})
    declaring = repo.commit(files={"specs/a.md": task(body=lines(9))})
    expected = repo.value("select left(sha256(?), 16)", f"{declaring}:specs/a.md")
    assert repo.column("select entity_key from entity_timeline") == [expected] * 2


def test_only_the_records_that_change_are_stored(repo):
    repo.commit("Plan", issues(a="open", b="open", c="open"))
    repo.commit("Shuffle", {"issues.jsonl": issues(c="open", b="open", a="open")["issues.jsonl"].replace(": ", ":")})
    repo.commit("Close", issues(a="closed", b="open"))
    assert repo.value("select count(*) from raw.entity_versions") == 5
    assert events(repo, "a") == [("Plan", "created"), ("Close", "attributes")]
    assert repo.rows("select entity_id, state from entities order by 1") == [("a", "done"), ("b", "open")]
    repo.commit("Break", {"issues.jsonl": '<<<<<<< HEAD\n{"id": "a", "status": "open"}'})
    assert repo.value("select count(*) from entities") == 2
    assert "issues.jsonl: the file is not valid JSON" in repo.run("board").stderr
    repo.commit("Mend", issues(a="closed", b="closed"))
    assert events(repo, "b") == [("Plan", "created"), ("Mend", "attributes")]


def test_records_follow_their_file_and_a_new_prefix(repo):
    tasks = [{"id": number, "title": "Test it", "status": "todo"} for number in (1, 2)]
    repo.commit("Plan", {"tasks.json": json.dumps({"tasks": tasks})})
    repo.move("tasks.json", "x/tasks.json", "Move")
    repo.commit("Tag", {"x/tasks.json": json.dumps({"master": {"tasks": tasks[::-1]}})})
    assert events(repo, "master/2") == [("Plan", "created"), ("Move", "renamed"), ("Tag", "renamed")]
    assert AttributeChange("id", None, "2") in repo.ledger.history("master/2")[0].attribute_changes


@pytest.mark.parametrize(
    ("result", "own_events"),
    [({"a": "closed", "b": "blocked"}, 0), ({"a": "open", "b": "blocked"}, 0), ({"a": "review", "b": "open"}, 1)],
)
def test_a_merge_of_records(repo, result, own_events):
    repo.commit(files=issues(a="open", b="open"))
    repo.branch("side")
    repo.commit(files=issues(a="open", b="blocked"))
    repo.switch("main")
    repo.commit(files=issues(a="closed", b="open"))
    repo.ledger.update()
    merge = repo.merge("side", issues(**result))
    assert dict(repo.rows("select entity_id, status from entities")) == result
    assert repo.value("select count(*) from entity_timeline where hash = ?", merge) == own_events
    assert_equals_fresh_index(repo)


def test_the_settings_override_roles_and_say_when_a_file_yields_nothing(repo):
    files = {"tests/a.md": "# A", "plan/add-tests/b.md": task(), "tests/x.json": '[{"id": 1, "name": "A"}]'}
    repo.commit(files=files | {"tests/y.json": "{}"})
    assert repo.column("select entity_id from entities") == ["T-1"]
    repo.write({"gitledger.toml": 'entities.include = ["tests/"]'})
    assert "tests/y.json: entities.include names it" in repo.run("index").stderr
    assert repo.column("select entity_id from entities order by 1") == ["1", "T-1", "a"]


@pytest.mark.parametrize(
    ("path", "version", "problem_count"),
    [("README.md", lambda n: f"# Hello {n}".encode("utf-16"), 0), ("a.md", lambda n: task(f"[{n}").encode(), 150)],
    ids=["UTF-16", "broken YAML"],
)
def test_unreadable_versions_start_no_process_each(repo, path, version, problem_count):
    edits = [("Edit", {path: version(number)}) for number in range(150)]
    repo.import_commits([("Plan", {"a.md": task().encode()}), *edits, ("Finish", {"a.md": task("done").encode()})])
    assert repo.run("index", "-v", "--jobs", "1").stderr.count(": git ") < 30
    assert repo.value("select count(*) from problems") == problem_count
    assert events(repo, "T-1") == [("Plan", "created"), ("Finish", "attributes")]


def test_a_bare_number_in_another_folder_is_another_entity(repo):
    repo.commit(files={"epics/auth/001.md": "# Schema\nStatus: closed"})
    repo.commit(files={"epics/auth/001.md": None})
    repo.commit(files={"epics/pay/001.md": "# Webhooks\nStatus: open"})
    assert repo.value("select count(distinct entity_key) from entity_timeline") == 2


def test_a_folder_has_the_first_title_that_says_something(repo):
    repo.commit(files={"specs/x/spec.md": "# Design Document", "specs/x/tasks.md": "# Log in\n- [ ] a"})
    assert repo.column("select title from entities union all select title from entities_at(now())") == ["Log in"] * 2


def test_the_statuses_that_mark_a_plan_have_states(repo):
    """The words in Python decide what is an entity, and those in SQL its state. Neither list should leave the other."""
    pieces = {"", *re.findall("[a-z]+", _PLANNING_STATUS.pattern.replace("[sc]", "s"))}
    spellings = {joint.join(pair).strip() for pair in product(pieces, repeat=2) for joint in ("", " ")}
    statuses = [status for status in spellings if _PLANNING_STATUS.fullmatch(status)]
    assert len(statuses) > 70
    query = "from (select unnest(?) as status) where rules.usual_state(rules.status_words(status), 'task') is null"
    assert set(repo.column(query, statuses)) == {  # The rule does not know these spellings yet.
        *("in discussion", "indiscussion", "inqa", "inreview", "intesting", "under progress", "underprogress"),
        *("underdevelopment", "underdiscussion", "underqa", "underreview", "undertesting"),
    }
