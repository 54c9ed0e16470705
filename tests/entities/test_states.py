"""An entity's state over time, by its status, its boxes and its folder."""

import random

import pytest

from benchmarks.answers import audit, plans
from gitledger import GitledgerError
from tests.support import HOUR, START, assert_equals_fresh_index, task

CHANGE, ARCHIVED = "openspec/changes/add-list", "openspec/changes/archive/2025-01-13-add-list"
PERIODS = """select state, subject, duration_days * 24 from state_periods join commits using (hash)
    where entity_id = ? order by entered_at"""


def boxes(marks):
    return "".join(f"- [{mark}] step {number}\n" for number, mark in enumerate(marks))


def assert_the_law_holds(repo):
    [(_, differences)] = audit(repo.ledger, 1, [plans.the_lasting_period_is_the_state]).values()
    assert differences == []


def test_boxes_and_an_archive_give_states(repo):
    repo.commit("Propose", {f"{CHANGE}/proposal.md": "# Add a list\n", f"{CHANGE}/tasks.md": boxes("   ")})
    repo.commit("Begin", {f"{CHANGE}/tasks.md": boxes("x  ")}, "Bo")
    repo.commit("Go on", {f"{CHANGE}/tasks.md": boxes("xx ")})
    (repo.path / ARCHIVED).parent.mkdir()
    repo.git("mv", CHANGE, ARCHIVED)
    repo.commit("Archive", {})
    assert repo.rows(PERIODS, "add-list") == [("open", "Propose", 1), ("active", "Begin", 2), ("done", "Archive", None)]
    assert repo.rows("select epoch(started_at), epoch(done_at) from entities") == [(START + 2 * HOUR, START + 4 * HOUR)]
    assert repo.value("select author from state_periods where state = 'active'") == "Bo"
    for state, event in [
        ("open", ("Propose", "created")),
        ("Active", ("Begin", "criteria")),
        ("done", ("Archive", "renamed")),
    ]:
        assert [(each["subject"], each["kind"]) for each in repo.json("history", "--state", state)] == [event]
    with pytest.raises(GitledgerError, match="no entity has the state 'finished'"):
        repo.ledger.history(state="finished")
    assert_the_law_holds(repo)


def test_statuses_of_one_state_are_one_stay_and_what_is_reopened_or_deleted_is_not_done(repo):
    for status in ("backlog", "ready", "doing", "review", "done", "whatever", "doing"):
        repo.commit(status, {"plan/a.md": task(status)})
    stays = [("open", "backlog", 2), ("active", "doing", 2), ("done", "done", 1)]
    assert repo.rows(PERIODS, "T-1") == [*stays, ("active", "doing", None)]
    assert repo.rows("select epoch(started_at), done_at from entities") == [(START + 3 * HOUR, None)]
    repo.commit("Delete", {"plan/a.md": None})
    assert repo.rows(PERIODS, "T-1") == [*stays, ("active", "doing", 1)]


@pytest.mark.parametrize(
    ("status", "in_the_spec", "in_the_list", "state"),
    [
        ("Draft", "", "  ", "open"),
        ("Draft", "", "x" * 191 + " ", "active"),
        ("Draft", "", "xx", "done"),
        ("Draft", "xx", None, "active"),
        ("Blocked", "", "xx", "blocked"),
        ("In review", "", "xx", "active"),
        ("Done", "", "x ", "done"),
    ],
)
def test_boxes_overrule_a_status_that_says_not_begun(repo, status, in_the_spec, in_the_list, state):
    spec = f"# Feature: Log in\n\n**Status**: {status}\n\n## Checks\n\n"
    repo.commit("Specify", {"specs/001-login/spec.md": spec})
    repo.ledger.update()
    files = {"specs/001-login/tasks.md": boxes(in_the_list)} if in_the_list else {}
    repo.commit("Work", files | {"specs/001-login/spec.md": spec + boxes(in_the_spec)})
    assert repo.rows("select status, state from entities") == [(status, state)]
    assert repo.value("select arg_max(new_value, event_id) from events where kind = 'state_changed'") == state
    assert_the_law_holds(repo)


def test_an_event_names_the_commit_that_its_period_does(repo):
    repo.commit()
    repo.ledger.update()
    repo.commit("Plan", {"plan/a.md": task("draft", body=boxes("  "))})
    begun = repo.commit("Begin", {"plan/a.md": task("draft", body=boxes("x "))})
    repo.commit("Go on", {"plan/a.md": task("draft", body=boxes("xx"))})
    assert repo.rows("select new_value, hash from events where kind = 'state_changed'") == [("active", begun)]


def test_a_branch_has_its_own_dates_and_what_loses_in_a_merge_is_no_stay(repo):
    repo.commit("Plan", {"plan/a.md": task(), "plan/b.md": task(id="T-2", title="Pay")})
    repo.branch("topic")
    repo.commit("Begin", {"plan/a.md": task("doing")})
    repo.commit("Finish", {"plan/a.md": task("done"), "plan/b.md": task("dropped", "T-2", "Pay")})
    repo.switch("main")
    repo.commit("Block", {"plan/b.md": (blocked := task("blocked", "T-2", "Pay"))})
    merge = repo.merge("topic", {"plan/b.md": blocked})
    assert repo.rows(PERIODS, "T-1") == [("open", "Plan", 1), ("active", "Begin", 1), ("done", "Finish", None)]
    assert repo.rows(PERIODS, "T-2") == [("open", "Plan", 3), ("blocked", "Block", None)]
    assert repo.value("select landed_by from state_periods where state = 'done'") == merge


@pytest.mark.parametrize(
    ("on_the_branch", "stays"), [(["blocked", "doing"], ["active", "blocked", "active"]), (["done"], ["active"])]
)
def test_a_merge_that_changes_no_state_keeps_only_a_round_trip(repo, on_the_branch, stays):
    repo.commit("Begin", {"plan/a.md": task("doing")})
    repo.branch("topic")
    for status in on_the_branch:
        repo.commit(status, {"plan/a.md": task(status)})
    repo.switch("main")
    repo.merge("topic", {"plan/a.md": task("doing")})
    assert [state for state, *_ in repo.rows(PERIODS, "T-1")] == stays


def test_the_tick_that_a_merge_brings_finishes_what_two_branches_shared(repo):
    def plan(marks):
        return {f"{CHANGE}/tasks.md": "\ntext\n\n".join(boxes(marks).splitlines(keepends=True))}

    repo.commit("Propose", {f"{CHANGE}/proposal.md": "# Add a list\n"} | plan("  "))
    repo.git("branch", "topic")
    repo.commit("First half", plan("x "))
    repo.switch("topic")
    repo.commit("Second half", plan(" x"))
    repo.switch("main")
    repo.merge("topic")
    assert [row[:2] for row in repo.rows(PERIODS, "add-list")][1:] == [
        ("active", "First half"),
        ("done", "Second half"),
    ]
    assert [each.subject for each in repo.ledger.history(state="done")] == ["Second half"]


@pytest.mark.parametrize("seed", range(3))
def test_the_lasting_period_is_the_state_whatever_branches_do(repo, seed):
    chance = random.Random(seed)

    def edit():
        folder = ARCHIVED if (repo.path / ARCHIVED).exists() else CHANGE
        marks = "".join(chance.choices("x ", k=2))
        header = chance.choice(["", "Status: Draft", "Status: Blocked"])
        return chance.choice(
            [
                {"plan/a.md": task(chance.choice(["ready", "doing", "done", "odd"]), body=boxes(marks))},
                {f"{folder}/tasks.md": boxes(marks)},
                {f"{folder}/proposal.md": f"# Add a list\n\n{header}\n"},
                dict.fromkeys(chance.choices(repo.git("ls-files").split())),
            ]
        )

    repo.commit(
        "Start", {"plan/a.md": task(), f"{CHANGE}/proposal.md": "# Add a list\n", f"{CHANGE}/tasks.md": boxes("  ")}
    )
    repo.git("branch", "topic")
    for _ in range(14):
        own, other = chance.sample(["main", "topic"], 2)
        repo.switch(own)
        if (roll := chance.random()) < 0.3:
            repo.git(
                "merge",
                "--no-ff",
                "--no-commit",
                *chance.choice([["-Xours"], ["-Xtheirs"], ["-sours"]]),
                other,
                check=False,
            )
            repo.commit("Merge", {"kept.c": "\n"})
        elif roll < 0.4 and (repo.path / CHANGE).exists() and not (repo.path / ARCHIVED).exists():
            (repo.path / CHANGE).rename(repo.path / "moving")
            (repo.path / ARCHIVED).parent.mkdir(exist_ok=True)
            (repo.path / "moving").rename(repo.path / ARCHIVED)
            repo.commit("Archive", {})
        else:
            repo.commit("Edit", edit() | {"kept.c": "\n"})
    for branch in ("topic", "main"):
        repo.switch(branch)
        assert_the_law_holds(repo)
        assert repo.value("select count(*) = count(distinct (entity_key, hash)) from state_periods")
    assert_equals_fresh_index(repo)


def test_a_folders_own_files_are_no_blockers_and_a_boxs_details_no_attributes(repo):
    needs = "**Prerequisites**: plan.md, spec.md, contracts/, specs/001-login/spec.md, ../gone/spec.md\n\n"
    details = "- [ ] 1. Set up\n  - Create it\n  - _Requirements: 4.1, 4.5_\n\n- [x] 2. Test\n\t- Status: done\n"
    files = {
        "specs/001-login/spec.md": "# Log in\n\nStatus: Draft\n",
        "specs/002-pay/spec.md": "# Pay\n\nStatus: Draft\n",
        "specs/002-pay/tasks.md": f"# Tasks\n\n{needs}{boxes(' ')}",
        "docs/plans/spec.txt": "unrelated\n",
        ".kiro/specs/cart/tasks.md": f"# Implementation Plan\n\nOwner: Ada\n\n{details}",
    }
    repo.commit("Plan", files)
    repo.ledger.update()
    assert {each.entity_id: each.waits_for for each in repo.ledger.board()} == {
        "001-login": [],
        "002-pay": ["../gone/spec.md", "001-login"],
        "cart": [],
    }
    assert repo.value("select attributes from entities where entity_id = 'cart'") == {"Owner": "Ada"}
