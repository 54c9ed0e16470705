"""The fixes that a branch lacks, and whether they apply there."""

import pytest

from gitledger import Ledger
from tests.support import HOUR, assert_equals_fresh_index, edited, lines


@pytest.fixture(scope="module")
def branches(shared_repo):
    repo = shared_repo

    def edit(message, path="src/cart.py", **values):
        return repo.commit(message, {path: edited((repo.path / path).read_text(), **values)})

    def insert(message, after, line):
        text = (repo.path / "src/cart.py").read_text()
        return repo.commit(message, {"src/cart.py": text.replace(after, f"{after}{line}\n")})

    def pick(*commits):
        repo.switch("1.x")
        repo.clock += HOUR
        repo.git("cherry-pick", "-x", *commits)
        repo.switch("main")

    def squash(number, first_line, picked_count):
        subjects = [f"Mend part {part} of {number}" for part in range(3)]
        repo.branch("topic")
        parts = [edit(subject, **{f"line_{first_line + 4 * n}": -1}) for n, subject in enumerate(subjects)]
        repo.switch("main")
        repo.git("merge", "--squash", "topic")
        squashed = repo.commit(f"fix: totals (#{number})\n\n" + "".join(f"* {each}\n\n" for each in subjects), {})
        repo.git("branch", "-D", "topic")
        pick(*parts[-picked_count:])
        return squashed

    repo.commit("Start", {"src/cart.py": lines(99), "tax.py": lines(20, "tax")})
    repo.git("tag", "v1.0.0")
    repo.git("branch", "1.x")
    repo.move("tax.py", "src/tax.py")
    repo.commit("feat: coupons", {"src/coupons.py": lines(9, "coupon")})
    feature = edit("feat: discounts", line_10="discount()", line_11="rebate()", line_20="rounded()")
    repo.wanted = {
        edit("fix: old code", line_2="total()"): True,
        insert("fix: a guard in old code", "line_5 = 5\n", "check()"): True,
        edit("fix: a file that has moved", "src/tax.py", tax_3="vat()"): True,
        edit("fix: a new file", "src/coupons.py", coupon_3="expired()"): False,
        insert("fix: a guard in new code", "line_10 = discount()\n", "limit()"): False,
        edit("fix: restore what was right", line_20=20): False,
        edit(f"fix: old code that a feature broke\n\nFixes: {feature}", line_25="mended()"): False,
        repo.commit("fix: add the lost module", {"src/lost.py": lines(3, "lost")}): None,
        squash(13, 60, picked_count=2): True,
    }
    repo.squashed = squash(12, 40, picked_count=3)
    edit("fix: two things at once", line_80="one()", line_90="two()")
    repo.switch("1.x")
    edit("One", line_80="one()")
    edit("Two", line_90="two()")
    repo.git("tag", "v1.0.1")
    repo.switch("main")
    repo.ledger.update()
    return repo


def test_each_fix_says_whether_it_applies_and_those_come_first(branches):
    found = branches.json("fixes", "--head", "--missing-from", "1.x")
    assert {row["hash"]: row["applies"] for row in found} == branches.wanted
    assert [row["applies"] for row in found] == [True] * 4 + [None] + [False] * 4
    assert [fix.hash for fix in branches.ledger.fixes(missing_from="1.x", limit=2)] == [
        row["hash"] for row in found[:2]
    ]
    done = branches.run("fixes", "--head", "--missing-from", "1.x")
    assert (done.stdout.split("\n")[0].split()[-1], "4 whose code is on the ref" in done.stderr) == ("applies", True)
    assert branches.json("fixes", "--missing-from", "1.x", "--patch", "--limit", "1")[0]["applies"] is True


def test_a_squash_whose_parts_were_picked_is_released_with_them(branches):
    assert [row["release"] for row in branches.ledger.show(branches.squashed).parts["releases"]] == ["v1.0.1"]


def test_without_the_repository_it_is_unknown(branches, tmp_path, caplog):
    found = Ledger(tmp_path, db=branches.ledger.path).fixes(missing_from="1.x")
    assert True not in {fix.applies for fix in found} != set()
    assert "it is unknown which of these fixes apply" in caplog.text


@pytest.fixture
def stable(repo):
    repo.commit("Start", {"cart.py": lines(30)})
    repo.git("branch", "1.x")
    repo.git("update-ref", "refs/remotes/origin/1.x", "1.x")
    repo.first = repo.commit("fix: totals (#8)", {"cart.py": edited(lines(30), line_2="total()")})
    repo.second = repo.commit("fix: taxes (#9)", {"cart.py": edited(lines(30), line_2="total()", line_20="tax()")})
    return repo


def missing(repo, branch="1.x"):
    repo.ledger.update()
    return [fix.hash for fix in repo.ledger.fixes(missing_from=branch, head_only=True)]


def test_what_head_has_taken_back_is_not_missed(stable):
    for wanted in [stable.first], [stable.second, stable.first]:
        stable.clock += HOUR
        stable.git("revert", "--no-edit", "HEAD")
        assert missing(stable) == wanted


@pytest.mark.parametrize(
    "words", ["[PR #8/{:.8} backport][1.x] Sums (#10)", "Sums\n\nBackport of {:.7}", "Backport #8"]
)
def test_a_rewritten_backport_that_names_its_original_is_a_copy(stable, words):
    stable.switch("1.x")
    stable.commit(words.format(stable.first), {"cart.py": edited(lines(30), line_3="sum()")})
    stable.git("tag", "v1.0.1")
    stable.switch("main")
    assert missing(stable) == [stable.second]
    assert [row["release"] for row in stable.ledger.show(stable.first).parts["releases"]] == ["v1.0.1"]
    assert_equals_fresh_index(stable)


@pytest.mark.parametrize(("written", "asked"), [("1.x", "1.x"), ("1.x", "origin/1.x"), ("origin/1.x", "1.x")])
def test_skipped_fixes_are_counted_and_left_out(stable, written, asked):
    stable.git("branch", "2.x", "1.x")
    stable.write({"gitledger.toml": f'[backports.skipped]\n"{written}" = ["{stable.first[:7]}"]'})
    assert (missing(stable, asked), missing(stable, "2.x")) == ([stable.second], [stable.second, stable.first])
    assert "1 skipped" in stable.run("fixes", "--head", "--missing-from", asked).stderr


def test_a_branch_with_a_dot_needs_quotes(stable):
    stable.write({"gitledger.toml": f'backports.skipped.1.x = ["{stable.first}"]'})
    assert "needs quotes" in stable.run("fixes", status=1).stderr


def test_a_change_to_the_docs_is_no_backport_of_code_whatever_it_says(stable):
    stable.switch("1.x")
    stable.commit(f"Prepare\n\nNeeded for the next commit (backport of {stable.first[:8]}).", {"README.md": "Sums\n"})
    stable.switch("main")
    assert missing(stable) == [stable.second, stable.first]


def test_the_backport_of_a_backport_is_a_copy_too(stable):
    title = f"[PR #8/{stable.first[:8]} backport] Sums"
    stable.branch("2.x", "1.x")
    between = stable.commit(title, {"cart.py": edited(lines(30), line_3="sum()")})
    stable.switch("1.x")
    stable.commit(f"{title} again\n\n(cherry picked from commit {between})", {"cart.py": edited(lines(30), line_4=0)})
    stable.switch("main")
    assert missing(stable) == [stable.second]
    assert len(stable.ledger.show(stable.first).parts["copies"]) == 2


@pytest.mark.parametrize("is_merged", [False, True], ids=["by the original's hash", "with its merge"])
def test_a_backport_that_is_reverted_is_missing_again(stable, is_merged):
    stable.branch("topic" if is_merged else "1.x", "1.x")
    stable.clock += HOUR
    stable.git("cherry-pick", "-x", stable.first)
    if is_merged:
        stable.switch("1.x")
        stable.merge("topic")
    stable.clock += HOUR
    stable.git("revert", "--no-edit", *(["-m1", "HEAD"] if is_merged else [stable.first]))
    stable.switch("main")
    assert missing(stable) == [stable.second, stable.first]
