"""What else a review tells: forgotten files, tests, fragile files, functions, people and plans."""

import pytest

from tests.review.shop import CART, FIXED, TEST, review
from tests.support import HOUR, edited, lines, task

EDITED = {CART: FIXED.replace("> 20", "> 25")}


def test_an_ordinary_change_gets_a_few_lines(shop):
    shop.branch("topic")
    shop.commit("Raise the limit", EDITED, author="Cy")
    assert shop.run("review").stdout.splitlines() == [
        "Review of the work since the fork from main: 1 file. No undone fix was found.",
        "Tests to run",
        f"  {TEST}: changed with {CART} in 2 of its last 2 changes",
        "Reviewers",
        "  Ada: wrote 1 of the 1 lines that this touches",
    ]


def test_a_file_that_nearly_always_comes_along_is_missed_with_the_evidence(repo):
    history = [
        (
            f"Step {n}",
            {"schema.py": b"n = %d\n" % n}
            | ({"client.py": b"n = %d\n" % n} if n not in (7, 12) else {})
            | ({"NEWS": b"%d\n" % n} if n % 4 == 0 else {}),
        )
        for n in range(24)
    ]
    repo.import_commits(history)
    repo.git("reset", "-q", "--hard")
    repo.move("client.py", "remote.py")
    repo.write({"schema.py": "n = 99\n"})
    [missed] = review(repo).companions
    assert (missed.path, missed.reason) == ("remote.py", "changed with schema.py in 18 of its last 20 changes")
    assert 0.5 < missed.confidence < 1
    repo.write({"remote.py": "n = 99\n"})
    assert review(repo).companions == []
    repo.commit("Drop the client", {"remote.py": None})
    repo.write({"schema.py": "n = 100\n"})
    assert review(repo).companions == []


@pytest.mark.parametrize("constant", ["", "c0ffee" * 100_000, "7" * 600_000], ids=["plain", "long hex", "long number"])
def test_a_file_that_still_has_a_dropped_version_is_missed(repo, constant):
    for n in range(9):
        version = {"about.py": f"version = '1.{n}.0'\n\n\n\nkey = '{constant}'\n"} if n % 2 == 0 else {}
        repo.commit("Go on", {"setup.cfg": f"version = 1.{n // 2 * 2}.0\n\n\n\nstep = {n}\n"} | version)
    repo.write({"setup.cfg": "version = 1.9.0\n\n\n\nstep = 8\n"})
    [missed] = review(repo).companions
    assert missed.path == "about.py"
    assert missed.reason.endswith("and still has `1.8.0`, which this removes")


def test_a_dropped_name_may_start_with_a_digit(repo):
    for n in range(9):
        listed = {"steps.py": f"last = '000{n}_schema'\n"} if n % 2 == 0 else {}
        repo.commit("Go on", {"setup.cfg": f"first = 000{n // 2 * 2}_schema\n\n\n\nstep = {n}\n"} | listed)
    repo.write({"setup.cfg": "first = none\n\n\n\nstep = 8\n"})
    [missed] = review(repo).companions
    assert missed.reason.endswith("and still has `0008_schema`, which this removes")


def test_tests_are_found_by_history_and_by_name(repo):
    names = ["tests/checkout_test.go", "tests/tax_rate_test.go", "tests/mail_test.go", "tests/data.json"]
    for name in [*names, "src/TaxRate.go"]:
        repo.commit("Add", {name: "n := 0\n"})
    for n in range(1, 4):
        repo.commit("Go on", dict.fromkeys(["src/TaxRate.go", names[0], names[3]], f"n := {n}\n"))
    repo.write({"src/TaxRate.go": "n := 9\n", "tests/new_test.go": "n := 9\n"})
    assert {each.path: each.reason for each in review(repo).tests} == {
        "tests/new_test.go": "the change edits it",
        names[0]: "changed with src/TaxRate.go in 3 of its last 4 changes",
        names[1]: "it is named like src/TaxRate.go",
    }


def test_fragile_files_come_first_and_fixed_functions_are_listed(deep_repo):
    repo, text = deep_repo, "def parse():\n" + lines(6, "  a") + "def show():\n  pass\n"
    repo.commit("Start", {"old.py": lines(6), "parser.py": text})
    for n in range(5):
        repo.commit(f"fix: old crash {n}", {"old.py": lines(7 + n)})
    repo.clock += 400 * 24 * HOUR
    fixes = [repo.commit(f"fix: crash {n}", {"parser.py": text.replace("= 1", f"= {n}0")}) for n in range(1, 4)]
    repo.write({"old.py": lines(1), "parser.py": (repo.path / "parser.py").read_text().replace("= 5", "= 55")})
    found = review(repo)
    assert [(f.path, f.commit_count, f.fix_count, f.recent_fix_count, f.is_fragile) for f in found.files] == [
        ("parser.py", 4, 3, 3, True),
        ("old.py", 6, 5, 0, False),
    ]
    assert [(f.name, [fix["hash"] for fix in f.fixes]) for f in found.functions] == [("parse", fixes[::-1])]
    assert "parser.py: 3 fixes in the last year, and 3 in all its 4 commits" in repo.run("review").stdout


def test_reviewers_wrote_the_lines_are_active_and_are_neither_the_author_nor_bots(repo, monkeypatch):
    text = lines(10)
    repo.commit("Start", {"app.py": text}, author="Gone")
    repo.clock += 400 * 24 * HOUR
    for author, changes in [("Bo", (1, 2)), ("Cy", (3,)), ("Me", (4,)), ("renovate[bot]", (5,)), ("Far", (9,))]:
        text = edited(text, **{f"line_{n}": 100 for n in changes})
        repo.commit("Go on", {"app.py": text}, author=author)
    repo.commit("Style", {"app.py": text.replace(" = ", "=")}, author="Tidy")
    repo.git("config", "user.name", "Me")
    repo.git("config", "user.email", "me@example.com")
    repo.write({"app.py": "".join(text.replace(" = ", "=").splitlines(keepends=True)[6:])})
    monkeypatch.setattr("gitledger.topics.review.reviewing.COMMITS_OF_A_SMALL_HISTORY", 0)
    assert [(each.person, each.reason) for each in review(repo).reviewers] == [
        (person, "made 1 of the 7 commits to these files") for person in ("Tidy", "Far", "Cy")
    ]
    assert "lines" not in repo.ledger.status().layers
    repo.ledger.update(layers=["lines"])
    assert [(each.person, each.reason) for each in review(repo).reviewers] == [
        ("Bo", "wrote 2 of the 6 lines that this touches"),
        ("Cy", "wrote 1 of the 6 lines that this touches"),
    ]


def test_the_tasks_that_it_builds_and_the_decisions_behind_the_code(shop):
    def plan(number, status, ticks="  ", extra=""):
        boxes = f"- [{ticks[0]}] one\n- [{ticks[1]}] two\n"
        return {f"tasks/t-{number}.md": task(status, f"T-{number}", f"Task {number}", extra, boxes)}

    decision = task("accepted", "ADR-1", "Keep cents", "type: decision\n")
    files = plan(1, "ready", extra="implements: ADR-1\n") | plan(2, "ready") | plan(3, "ready") | plan(4, "ready")
    shop.commit("Plan", files | plan(5, "ready") | {"docs/adr/adr-1.md": decision})
    shop.commit("T-1: use cents", plan(1, "done", "xx", "implements: ADR-1\n") | {CART: FIXED + "CENTS = 100\n"})
    shop.branch("t-4-limits")
    shop.commit("T-2: raise the limit\n\nUnlike T-5, this is small.", {CART: FIXED + "CENTS = 100\nMOST = 9\n"})
    shop.write(plan(3, "ready", "x ") | plan(6, "ready"))
    found = review(shop).entities
    assert [(each.entity_id, each.relation, each.reason, each.open_criteria) for each in found] == [
        ("T-2", "builds", "a subject names it", ["one", "two"]),
        ("T-4", "builds", "the branch is named for it", ["one", "two"]),
        ("T-3", "builds", "the change ticks its criteria", ["two"]),
        ("ADR-1", "behind", f"T-1, which changed {CART}, names it", []),
    ]
    assert {each.entity_key for each in found} < set(shop.column("select entity_key from entities"))
    assert "  T-3 Task 3 (ready): the change ticks its criteria\n    open: two\n" in shop.run("review").stdout


def test_a_fragment_a_shipped_helper_and_a_chance_companion_are_no_tests_to_run(repo):
    for n in range(20):
        others = {"changes/12.feature": f"{n}\n", "lib/plug/test.ex": f"{n}\n"} | (
            {"test/mail_test.exs": "a\n"} if n == 9 else {}
        )
        repo.commit("Go on", {"lib/plug/conn.ex": f"n = {n}\n"} | others)
    repo.write({"lib/plug/conn.ex": "n = 99\n", "changes/13.feature": "New\n", "lib/plug/test.ex": "99\n"})
    assert review(repo).tests == []
