"""The fixes that a branch lacks, and whether they apply there."""

import pytest

from gitledger import Ledger
from tests.support import HOUR, edited, lines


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
