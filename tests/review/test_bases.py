"""Where a change starts, and whose settings it is reviewed under."""

import pytest

from gitledger import Ledger
from tests.review.shop import CART, FAULTY, FIXED, review, undone
from tests.support import lines


def paths(repo, *arguments, **options):
    return sorted(each.path for each in review(repo, *arguments, **options).files)


@pytest.mark.parametrize(
    ("line", "own", "is_tagged"),
    [
        ("3-2-stable", "3-2-stable", False),
        ("3-2-stable", "topic", False),
        ("legacy", "topic", True),
        ("shop-3.x", "topic", False),
        ("develop", "topic", False),
        ("legacy", "legacy", True),
    ],
)
def test_on_a_branch_that_follows_a_maintenance_branch_that_is_the_base(shop, line, own, is_tagged):
    shop.branch(line)
    shop.commit("Backport", {"backport.py": "a = 1\n"})
    shop.git("tag", "v3.2.1" if is_tagged else "seen")
    shop.switch("main")
    clone = shop.clone("clone")
    clone.git("checkout", "-q", "-b", own, f"origin/{line}")
    clone.commit("Mine", {"mine.py": "b = 2\n"})
    assert (paths(clone), review(clone).scope) == (["mine.py"], f"the work since the fork from origin/{line}")


def test_a_topic_is_reviewed_whole_after_it_is_pushed(shop, fix):
    shop.branch("1.x")
    shop.commit("Backport", {"backport.py": "a = 1\n"})
    shop.branch("topic")
    shop.commit("Tidy", {CART: FAULTY})
    assert (paths(shop), undone(shop)) == ([CART], [fix])
    shop.switch("main")
    clone = shop.clone("clone")
    clone.switch("topic")
    assert (paths(clone), undone(clone)) == ([CART], [fix])


@pytest.mark.parametrize(
    ("local", "remote"), [("fix/3.x", "fix/3.x"), ("v2", "v2"), ("123-456", "123-456"), ("a", "b")]
)
def test_no_topic_becomes_its_own_base_by_its_name_or_its_upstream(shop, fix, local, remote):
    clone = shop.clone("clone")
    clone.branch(local)
    clone.commit("Tidy", {CART: FAULTY})
    clone.git("push", "-q", "-u", "origin", f"{local}:{remote}")
    assert undone(clone) == [fix]


def test_a_stale_head_of_the_origin_is_no_base(shop):
    shop.git("branch", "old", "HEAD~2")
    clone = shop.clone("clone")
    clone.git("remote", "set-head", "origin", "old")
    assert paths(clone) == []


SWITCHES = {
    "rejected": '[fixes]\nrejected = ["{fix}"]\n',
    "generated": '[roles]\ngenerated = ["shop/"]\n',
    "entities": '[entities]\ninclude = ["shop/**"]\n',
}


@pytest.mark.parametrize("switch", SWITCHES)
def test_a_change_cannot_switch_off_its_own_gate(shop, fix, switch):
    shop.branch("topic")
    shop.write({CART: FAULTY, "gitledger.toml": SWITCHES[switch].format(fix=fix)})
    assert undone(shop) == [fix]
    shop.git("add", "-A")
    assert undone(shop, staged=True) == [fix]
    shop.commit("Tidy", {})
    published = shop.ledger.path.resolve()
    assert fix[:7] in shop.run("review", "main..topic", "--no-update", "--fail-on", "undone", status=1).stdout
    assert shop.ledger.path.resolve() == published


def test_the_settings_of_the_base_count_even_if_the_change_deletes_them(shop, fix):
    shop.commit("Settle", {"pyproject.toml": f'[tool.gitledger.fixes]\nrejected = ["{fix}"]\n'})
    shop.write({CART: FAULTY, "pyproject.toml": None})
    assert (undone(shop), review(shop).is_complete) == ([], True)


def test_the_users_own_settings_count(shop, fix, tmp_path):
    (tmp_path / "own.toml").write_text(settings := SWITCHES["rejected"].format(fix=fix))
    shop.write({CART: FAULTY})
    (named := Ledger(shop.path, config=tmp_path / "own.toml")).update()
    assert named.review().undone == []
    shop.write({"gitledger.toml": settings, ".git/info/exclude": "gitledger.toml\n"})
    assert undone(shop) == []


def test_a_change_that_mends_the_settings_is_reviewed_under_the_defaults_and_says_so(shop, fix):
    shop.commit("Settle", {"gitledger.toml": "refs = 5\n"})
    shop.write({CART: FAULTY, "gitledger.toml": ""})
    assert undone(shop) == [fix]
    assert "the base's gitledger.toml: refs: expected a list" in review(shop).remarks[0]


@pytest.mark.parametrize(
    "ours",
    [{"ours.py": "a = 1\n"}, {CART: FIXED + lines(2)}, {CART: None, "shop/basket.py": FIXED}],
    ids=["another file", "the same file", "the file moved"],
)
def test_what_the_other_side_of_a_merge_did_is_not_the_committers(shop, ours):
    shop.branch("topic")
    shop.commit("Ours", ours)
    shop.switch("main")
    shop.commit("Take the guard out", {CART: FAULTY, "theirs.py": "b = 2\n"})
    shop.switch("topic")
    shop.git("merge", "--no-commit", "main")
    found = review(shop, staged=True)
    assert (found.files, found.undone, found.is_complete) == ([], [], True)
    assert undone(shop) == []


def test_on_the_main_branch_too_a_merge_brings_nothing_of_the_committers(shop):
    shop.branch("topic")
    shop.commit("Take the guard out", {CART: FAULTY})
    shop.switch("main")
    shop.git("merge", "--no-commit", "--no-ff", "topic")
    assert paths(shop) == []


@pytest.mark.parametrize("kept", ["ours", "theirs"])
def test_a_conflict_that_is_resolved_against_a_fix_of_either_side_undoes_it(shop, kept):
    shop.branch("topic")
    fixes = {"theirs": shop.commit("fix: the limit of items", {CART: FIXED.replace("> 20", ">= 20")})}
    shop.switch("main")
    fixes["ours"] = shop.commit("fix: the limit of prices", {CART: FIXED.replace("> 500", ">= 500")})
    shop.switch("topic")
    shop.git("merge", "main", check=False)
    shop.git("checkout", f"--{kept}", CART)
    shop.git("add", CART)
    assert undone(shop, staged=True) == [fixes[kept]]
    shop.write({CART: FIXED.replace("> 20", ">= 20").replace("> 500", ">= 500")})
    shop.git("add", CART)
    assert undone(shop, staged=True) == []


def test_each_conflict_of_a_file_is_judged_by_what_was_not_chosen_there(shop):
    def text(one, two):
        return {"calls.py": f"one({one})\n" + lines(9) + f"two({two})\n"}

    shop.commit("Add", text("n", "n"))
    shop.branch("topic")
    shop.commit("Speed up", text("n, fast", "n, fast"))
    shop.switch("main")
    mended = shop.commit("fix: the offset", text("n - offset", "n"))
    shop.commit("Add colour", text("n - offset", "n, colour"))
    shop.switch("topic")
    shop.git("merge", "main", check=False)
    shop.write(text("n, fast", "n, fast, colour"))
    shop.git("add", "-A")
    assert undone(shop, staged=True) == [mended]
