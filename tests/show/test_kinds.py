"""`gitledger show` for lines, functions, persons, ranges and advisories, and a commit's patch."""

import pytest

from tests.support import HOUR, task

CVE = "CVE-2031-1234"
TOTAL = "    def total(self):\n        return sum(item.price * {} for item in self.items)\n"
HEAD = "class Cart:\n    def size(self):\n        return len(self.items)\n\n"


@pytest.fixture(scope="module")
def story(shared_repo):
    repo = shared_repo
    repo.born = repo.commit("Add the cart", {"cart.py": HEAD + TOTAL.format("1"), "tasks/a.md": task()}, "Gone")
    repo.git("tag", "v1.0")
    repo.clock += 24 * HOUR
    repo.mended = repo.commit(f"fix: bound the total ({CVE})", {"cart.py": HEAD + TOTAL.format("item.count")})
    repo.branch("topic")
    last = TOTAL.format("item.count * item.rate")
    repo.written = repo.commit(
        "feat: use the rate (T-1)\n\nRates differ.\n\nCloses #4", {"cart.py": HEAD + last}, "Ida Lünd"
    )
    repo.switch("main")
    repo.commit("Add tax", {"tax/rates.py": "def rate_of(item):\n    return 0.2\n"}, "Ida Lünd")
    repo.merge("topic", {"tasks/a.md": task("done")}, "Merge pull request #7 from ida/rate")
    repo.git("tag", "v1.1")
    repo.move("cart.py", "shop/cart.py")
    wrapped = last.replace("sum(", "sum(\n            ").replace("items)", "items\n        )")
    repo.commit("Wrap", {"shop/cart.py": HEAD + wrapped})
    repo.commit("Split", {"shop/cart.py": HEAD, "shop/sums.py": "import os\n\n\nclass Cart:\n" + wrapped})
    repo.commit("Bump lua\n\nFor CVE-2030-1111.", {"requirements.txt": "lua==2\n"})
    repo.ledger.update()
    return repo


def column(rows, name):
    return [row[name] for row in rows]


@pytest.mark.parametrize("name", ["shop/sums.py:7", "./shop/sums.py:7:13", "lines:shop/sums.py#L7"])
def test_a_line_is_seen_through_a_merge_a_rename_wrapping_and_a_split(story, name):
    found = story.json("show", name)
    assert [found[key] for key in ("kind", "name", "hash", "body", "pull_request", "issues")] == [
        *("lines", "shop/sums.py:7", story.written, "Rates differ.\n\nCloses #4", "#7", ["#4"])
    ]
    assert found["text"].strip() == "item.price * item.count * item.rate for item in self.items"
    assert (column(found["tasks"], "entity_id"), column(found["releases"], "release")) == (["T-1"], ["v1.1"])
    assert [(row["hash"], row["category"] == "fix") for row in found["earlier_changes"]] == [
        (story.mended, True),
        (story.born, False),
    ]


def test_several_lines_have_all_their_writers(story):
    found = story.ledger.show("shop/sums.py:5-99")
    assert [(row["hash"], row["line_count"]) for row in found.parts["commits"]] == [(story.written, 3), (story.born, 1)]
    assert column(found.parts["earlier_changes"], "hash") == [story.mended]
    assert "  │     def total(self):\n" in story.run("show", "shop/sums.py:5-6").stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("shop/sums.py:9", "has 8 lines"),
        ("shop/sums.py:0", "no 0"),
        ("shop/sums.py:3-2", "no 3-2"),
        ("cart.py:1", "no file"),
    ],
)
def test_lines_that_are_not_there_are_named(story, name, cause):
    assert cause in story.run("show", name, status=1).stderr


def test_a_function_has_its_life_and_a_typing_error_builds_no_layer(story):
    story.ledger.update(without=["functions"])
    assert "Building" not in story.run("show", "Cart.items", status=1).stderr
    found = story.json("show", "Cart.total")
    assert [found[key] for key in ("kind", "path", "start_line", "fix_count")] == ["function", "shop/sums.py", 5, 1]
    assert column(found["places"], "path") == ["shop/sums.py", "shop/cart.py", "cart.py"]
    assert (column(found["fixes"], "hash"), found["commits"][-1]["hash"]) == ([story.mended], story.born)
    assert set(column(found["people"], "person")) == {"Ada", "Gone", "Ida Lünd"}
    for name in ("total()", "Cart::total", "cart.py:total", f"function:{found['function_key']}"):
        assert story.ledger.show(name).facts["function_key"] == found["function_key"]


@pytest.mark.parametrize("name", ["ida lund", "Lünd", "person:ida lünd@example.com"])
def test_a_person(story, name):
    found = story.json("show", name)
    assert [found[key] for key in ("kind", "name", "commit_count")] == ["person", "Ida Lünd", 2]
    assert (column(found["folders"], "folder"), column(found["sole_files"], "path")) == ([".", "tax"], ["tax/rates.py"])
    assert found["last_date"] == found["commits"][0]["date"]


def test_owners_have_their_last_activity_anywhere(story):
    last = story.value("select max(date) from commits where person = 'Ida Lünd'")
    found = story.ledger.show("shop/sums.py:5")
    assert found.facts["person"] == "Gone"
    assert story.value("select last_active from ownership where path = 'tax/rates.py'") == last
    assert {row["person"]: row["last_active"] for row in story.ledger.show("shop").parts["people"]}["Ida Lünd"] == last
    assert "Gone  4 lines  33%  last active 2023-11-14" in story.run("show", "shop").stdout


def test_a_range(story):
    found = story.json("show", "v1.0..v1.1")
    assert set(column(found["commits"], "hash")) == set(story.git("rev-list", "v1.0..v1.1").split())
    assert (found["kind"], column(found["fixes"], "hash"), found["author_count"]) == ("range", [story.mended], 2)
    assert "tax" in column(found["features"], "feature")
    assert "unknown revision 'v9'" in story.run("show", "v1.0..v9", status=1).stderr


def test_an_advisory(story):
    found = story.json("show", CVE.lower())
    assert (found["kind"], found["name"], column(found["fixes"], "hash")) == ("advisory", CVE, [story.mended])
    assert [(row["hash"], row["versions"]) for row in found["affected"]] == [(story.mended, ">= 1.0, < 1.1")]
    assert "The likely range is an estimate" in found["remarks"][0]
    quoted = story.json("show", "CVE-2030-1111")
    assert (quoted["fixes"], len(quoted["mentions"]), quoted["remarks"][0][:15]) == ([], 1, "No fix names it")
    story.run("show", "CVE-2030-111", status=1)


def test_a_commit_has_its_body_and_if_asked_its_patch(story):
    assert "patch" not in story.json("show", story.written)
    for commit in (story.written, story.born, "v1.1^{commit}"):
        expected = story.git("show", "--first-parent", "--format=", commit)
        assert story.ledger.show(commit, patch=True).facts["patch"].strip() == expected
    said = story.run("show", story.written, "--patch").stdout
    assert ("\n    Rates differ.\n" in said, "\n+++ b/cart.py\n" in said) == (True, True)
    assert "only a commit has a patch" in story.run("show", "shop", "--patch", status=1).stderr
