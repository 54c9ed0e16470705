"""What takes a fix back, and what does not."""

import pytest

from tests.review.shop import AVERAGE, CART, FAULTY, FIXED, GUARD, OTHERS, TEST, review, undone
from tests.support import lines


def test_a_refactoring_that_drops_a_fix_is_named_with_its_message_issue_and_test(shop, fix):
    shop.branch("topic")
    shop.commit("refactor", {CART: FAULTY})
    [found] = (answer := shop.json("review"))["undone"]
    assert found | {"date": None, "confidence": None} == {
        "hash": fix,
        "subject": "Fix crash on an empty cart",
        "category": "fix",
        "path": CART,
        "line": 3,
        "is_whole": True,
        "person": "Bo",
        "body": "The average divided by zero.\n\nFixes #12",
        "issues": ["#12"],
        "tests": [TEST],
        "is_security": False,
        "date": None,
        "confidence": None,
        "advisories": [],
        "share": 1,
        "checks": [
            {"kind": "condition", "change": "removed", "path": CART, "line": 3, "code": "if not items:"},
            {"kind": "early exit", "change": "removed", "path": CART, "line": 4, "code": "return 0"},
        ],
    }
    assert answer["tests"] == [{"path": TEST, "reason": f"it came with {fix[:7]}, which this undoes"}]
    failed = shop.run("review", "--fail-on", "undone", status=1)
    assert failed.stdout.splitlines()[:7] == [
        "Review of the work since the fork from main: 1 file. It undoes 1 earlier commit.",
        "Undoes",
        f"  {fix[:7]} Fix crash on an empty cart",
        f"    {CART}:3 wholly takes back a fix of 2023-11-15 by Bo",
        '    "The average divided by zero. Fixes #12"',
        "    issue: #12",
        f"    test: {TEST}",
    ]
    shop.run("review", "main..main", "--fail-on", "undone")


UNDOING = {
    "among other edits": {CART: FAULTY.replace("> 20", "> 30") + "\n\nLIMIT = 5\n"},
    "while renaming": {CART: FAULTY.replace("prices", "costs")},
    "commented out": {CART: FIXED.replace(GUARD, "    # if not items:\n    #     return 0\n")},
    "while the file moves": {CART: None, "shop/basket.py": FAULTY},
    "with other line endings": {CART: FAULTY.replace("\n", "\r\n")},
}
HARMLESS = {
    "moved in the file": {CART: OTHERS + "\n\n" + AVERAGE},
    "moved to another file": {CART: OTHERS, "shop/prices.py": AVERAGE},
    "reformatted": {CART: FIXED.replace(GUARD, "    if not items: return 0\n").replace('", "', "', '")},
    "indented": {CART: FIXED.replace("    ", "\t")},
    "renamed": {CART: FIXED.replace("items", "goods")},
    "reworded": {CART: FIXED.replace("if not items", "if len(items) == 0")},
    "the whole function goes": {CART: OTHERS},
    "the whole file goes": {CART: None},
    "only its test goes": {TEST: "def test_average(): ...\n"},
}


@pytest.mark.parametrize("way", UNDOING | HARMLESS)
def test_only_a_change_that_drops_the_fix_undoes_it(shop, fix, way):
    shop.write((UNDOING | HARMLESS)[way])
    assert undone(shop) == [fix] * (way in UNDOING)


@pytest.mark.parametrize(
    ("path", "since"),
    [
        (CART, {CART: FIXED.replace("item.price", "item.net").replace("sum(", "fsum(")}),
        ("shop/basket.py", {CART: None, "shop/basket.py": FIXED}),
        ("shop/prices.py", {CART: OTHERS, "shop/prices.py": AVERAGE}),
    ],
    ids=["its neighbours changed", "its file was renamed", "it was split off"],
)
def test_a_fix_is_known_again_after_later_changes(shop, fix, path, since):
    shop.commit("Rework the cart", since)
    shop.write({path: since[path].replace(GUARD, "")})
    assert [(each.hash, each.path) for each in review(shop).undone] == [(fix, path)]


def test_the_same_lines_in_another_function_are_no_part_of_the_fix(shop):
    cheapest = "\n\ndef cheapest(items):\n    log.debug('seeking')\n" + GUARD + "    return min(items, key=price_of)\n"
    shop.commit("Add the cheapest item", {CART: FIXED + cheapest})
    shop.write({CART: FIXED + cheapest.replace(GUARD, "")})
    assert undone(shop) == []


@pytest.mark.parametrize(
    ("path", "faulty", "fixed"),
    [
        (CART, FIXED, FIXED.replace("> 20", ">= 20")),
        (CART, FIXED + "    cart.clear()\n    send(cart)\n", FIXED + "    send(cart)\n"),
        (CART, FIXED + "if late:\n    warn()\n    close()\n", FIXED + "if late:\n    warn()\nclose()\n"),
        ("settings.json", '{\n "retries": 0,\n "port": 80\n}\n', '{\n "retries": 3,\n "port": 80\n}\n'),
        ("shop/logo.png", b"\0broken", b"\0whole"),
    ],
    ids=["one sign", "a removal", "nesting", "data", "binary"],
)
def test_fixes_of_every_shape_are_seen_to_go(shop, path, faulty, fixed):
    shop.commit("Go on", {path: faulty})
    mended = shop.commit("fix: the wrong result", {path: fixed})
    shop.write({path: faulty})
    assert undone(shop) == [mended]


def test_a_part_of_a_fix_counts_if_it_is_no_small_one(shop):
    def limits(*numbers):
        return "".join(
            f"def limit_{n}(cart):\n    return cart.size_{n} {'<=' if n in numbers else '<'} most_{n}\n"
            for n in range(8)
        )

    shop.commit("Add limits", {"shop/limits.py": limits()})
    mended = shop.commit("fix: off by one in the limits", {"shop/limits.py": limits(*range(8))})
    shop.write({"shop/limits.py": limits(0, 1, 2, 3)})
    assert [(each.hash, each.is_whole) for each in review(shop).undone] == [(mended, False)]
    shop.write({"shop/limits.py": limits(*range(7))})
    assert undone(shop) == []


def test_a_reverted_change_that_comes_back_is_named(shop):
    cached = FIXED.replace("def describe", "@cache_forever\ndef describe")
    shop.commit("Cache descriptions", {CART: cached})
    shop.git("revert", "--no-edit", "HEAD")
    shop.write({CART: cached})
    assert [(each.hash, each.category) for each in review(shop).undone] == [(shop.head(), "revert")]
    assert "brings back what was taken out by a revert" in shop.run("review").stdout


def test_only_what_the_base_holds_is_evidence(shop, fix):
    shop.branch("topic")
    shop.commit("Tidy", {CART: FAULTY})
    then = review(shop, "main..topic")
    base, tip = shop.git("rev-parse", "main", "topic").split()
    shop.switch("main")
    shop.merge("topic")
    for number in range(6):
        shop.commit(f"fix: crash {number}", {CART: FIXED + f"n = {number}\n", "NEWS": f"{number}\n"}, author="Cy")
    now = review(shop, f"{base}..{tip}")
    assert [each.hash for each in now.undone] == [fix]
    assert (now.undone, now.companions, now.tests, now.files, now.reviewers) == (
        *(then.undone, then.companions, then.tests, then.files, then.reviewers),
    )


def test_a_fix_of_many_files_is_found(shop):
    shop.commit("Add the parts", {f"parts/p{n}.py": f"size_{n} = limit\n" for n in range(40)})
    mended = shop.commit("fix: off by one", {f"parts/p{n}.py": f"size_{n} = limit - 1\n" for n in range(40)})
    shop.git("revert", "-n", "HEAD")
    assert [(each.hash, each.is_whole) for each in review(shop).undone] == [(mended, True)]


@pytest.mark.parametrize("line", ["    return size > most\n", "    if a > b: skip()\n"])
def test_a_short_line_is_found_after_its_neighbour_changed_and_many_later_fixes(shop, line):
    def text(sign, above="prepare()", count=0):
        return f"def fits(size):\n    {above}\n{line.replace('>', sign)}" + "\n" * 8 + lines(count)

    shop.commit("Add", {"fits.py": text(">")})
    mended = shop.commit("fix: off by one", {"fits.py": text(">=")})
    shop.commit("Rename", {"fits.py": text(">=", "set_up()")})
    for count in range(1, 8):
        shop.commit(f"fix: crash {count}", {"fits.py": text(">=", "set_up()", count)})
    shop.write({"fits.py": text(">", "set_up()", 7)})
    assert undone(shop) == [mended]


@pytest.mark.parametrize("gap", ["", "\n\n"], ids=["in one edit", "apart"])
def test_hundreds_of_undone_fixes_are_all_named_and_fit_a_comment(repo, gap):
    def text(count):
        return "".join(f"size_{n} = limit_{n}{' - 1' * (n < count)}\n{gap}" for n in range(250)).encode()

    body = "A long story. " * 30
    repo.import_commits(
        [("Start", {"a.py": text(0)})] + [(f"fix: size {n}\n\n{body}", {"a.py": text(n)}) for n in range(1, 251)]
    )
    repo.git("reset", "-q", "--hard")
    repo.write({"a.py": text(0)})
    found = review(repo)
    assert (len(found.undone), found.is_complete) == (250, True)
    comment = repo.run("review", "--format", "markdown").stdout
    assert 60_000 < len(comment) < 65_536
    assert all(each.hash[:7] in comment for each in found.undone)


def test_a_fix_that_only_swaps_two_statements_is_found(shop):
    first, second = "        args = context.protected + context.args\n", "        context = inner\n"
    start, end = "def walk(context):\n    with enter(context) as inner:\n", "    return args\n" + "\n" * 8
    shop.commit("Add", {"walk.py": start + first + second + end})
    mended = shop.commit("fix: nested groups", {"walk.py": start + second + first + end})
    for count in range(1, 8):
        shop.commit(f"fix: crash {count}", {"walk.py": start + second + first + end + lines(count)})
    shop.write({"walk.py": start + first + second + end + lines(7)})
    assert undone(shop) == [mended]


def test_a_file_that_a_fix_deleted_comes_back(shop):
    shop.commit("Add", {"shop/shadow.py": lines(5)})
    mended = shop.commit("fix: crash from a module that shadows another", {"shop/shadow.py": None})
    shop.write({"shop/shadow.py": lines(5)})
    assert undone(shop) == [mended]


def test_what_a_merge_fixed_by_itself_is_found(shop):
    shop.branch("side")
    shop.commit("Aside", {"side.py": "a = 1\n"})
    shop.switch("main")
    mended = shop.merge("side", {CART: FIXED.replace("> 20", ">= 20")}, "fix: crash on a cart of twenty")
    shop.write({CART: FIXED})
    assert undone(shop) == [mended]


def test_a_rewrite_to_the_same_effect_that_drops_a_fixs_scaffolding_undoes_nothing(shop):
    def text(opening, guard, closing):
        body = "    name, rest = part.split(';', 2)\n    name.strip!\n    weight = weigh(rest)\n    [name, weight]\n"
        return {"accept.rb": f"def parse(header)\n  {opening} do |part|\n{guard}{body}  end\n{closing}end\n"}

    guard = "    part.strip!\n    next if part.empty?\n\n"
    shop.commit("Add", text("header.to_s.split(',').map", "", ""))
    shop.commit(
        "fix: empty parts", text("parts = header.to_s.split(',')\n\n  parts.map!", guard, "  parts.compact!\n  parts\n")
    )
    shop.write(text("header.to_s.split(',').filter_map", guard, ""))
    assert undone(shop) == []


@pytest.mark.parametrize("path", ["CHANGES.md", "tests/test_guard.py"])
def test_a_changelog_or_a_test_that_quotes_the_lines_is_no_new_home_for_them(shop, fix, path):
    shop.commit("Go on", {CART: FIXED + "LIMIT = 5\n"})
    shop.write({CART: FAULTY + "LIMIT = 5\n", path: AVERAGE})
    assert undone(shop) == [fix]


def test_a_line_goes_back_to_what_it_was_two_fixes_ago(shop):
    first, _ = (
        shop.commit("fix: the limit", {CART: FIXED.replace("20 and", new)}) for new in ("20 + 1 and", "20 + 1 or")
    )
    shop.write({CART: FIXED})
    assert first in undone(shop)


def test_a_line_about_a_function_is_rewritten_with_its_signature(shop):
    plain = "class Builder\n  def use(app, *args)\n    app.new(*args)\n  end\n{}\n  def run(app)\n  end\nend\n"
    flagged = plain.format("  ruby2_keywords(:use) if respond_to?(:ruby2_keywords, true)\n")
    shop.commit("Add", {"builder.rb": plain.format("")})
    mended = shop.commit("fix: keyword arguments", {"builder.rb": flagged})
    shop.write({"builder.rb": plain.format("").replace("*args", "...")})
    assert undone(shop) == []
    shop.write({"builder.rb": plain.format("")})
    assert undone(shop) == [mended]


def test_code_that_a_fix_deleted_is_known_again_among_new_neighbours(shop):
    harmful = "cart.owner.sessions.clear_all(force=True)\n"
    shop.commit("Add", {"close.py": lines(4, "old") + harmful + lines(4, "older")})
    mended = shop.commit("fix: lost sessions", {"close.py": lines(4, "old") + lines(4, "older")})
    shop.commit("Rework", {"close.py": lines(4, "new") + lines(4, "newer")})
    shop.write({"close.py": lines(4, "new") + harmful + lines(4, "newer")})
    assert undone(shop) == [mended]


@pytest.mark.parametrize(("message", "is_named"), [("fix: off by one", True), ("Prevent a wrong size", False)])
def test_of_a_commit_that_is_only_probably_a_fix_most_must_go(shop, message, is_named):
    def sizes(count):
        return {"sizes.py": "".join(f"size_{n} = most_{n}{' - 1' * (n < count)}\n" + "\n" * 7 for n in range(4))}

    shop.commit("Add", sizes(0))
    mended = shop.commit(message, sizes(4))
    shop.write(sizes(2))
    assert undone(shop) == [mended] * is_named
    shop.write(sizes(1))
    assert undone(shop) == [mended]


def test_the_quote_of_a_fix_has_no_credits(shop):
    body = "It crashed.\n\n---------\n\nSigned-off-by: Bo <bo@example.com>\nCo-Authored-By: Cy <cy@example.com>"
    shop.commit(f"fix: the limit\n\n{body}", {CART: FIXED.replace("20 and", "20 + 1 and")})
    shop.write({CART: FIXED})
    assert '"It crashed."' in shop.run("review").stdout
