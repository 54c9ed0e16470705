"""The heading and the title that a change gets."""

import pytest

from tests.support import lines

CHANGELOG = "# Changelog\n\n## Unreleased\n\n### Added\n\n{}- One\n- Two\n- Three\n- Four\n{}\n### Removed\n\n- Old\n"
QUOTED = "Bump parser from 1 to 2\n\n<details>\nBREAKING CHANGE: drops Node 12\n</details>"
PICKED_MERGE = f"Merge pull request #6 from bo/patch-1\n\n(cherry picked from commit {'a' * 40})"


@pytest.fixture(scope="module")
def shop(shared_repo):
    repo, sizes = shared_repo, iter(range(20, 99))

    def work(message, files=None, author="Ada"):
        return repo.commit(message, {"src/cart.py": lines(next(sizes))} | (files or {}), author)

    repo.commit("Start", {"src/cart.py": lines(9), "CHANGELOG.md": CHANGELOG.format("", "")})
    repo.git("tag", "v1.0.0")
    repo.made = {
        "fork": work("Merge commit from fork\n\n* Apply a suggestion to the docs\n\n* Limit redirects"),
        "fork with an entry": work("Merge commit from fork", {"changelog/1.bugfix.rst": "Check ``retries``. More.\n"}),
        "advisory": work("Fix tohex\n\nFixes CVE-2031-1234."),
        "entry": work("Update cart.py", {"CHANGELOG.md": CHANGELOG.format("", "- Gift cards, which\n  expire (#4)\n")}),
        "changeset": work("Rework totals", {".changeset/a.md": "---\n'shop': major\n---\n\nTotals are cents.\n"}),
        "fork with a changeset": work("Merge commit from fork", {".changeset/b.md": "shop: patch\nfix: escape it\n"}),
        "two entries": work("Rework taxes", {"changelog/2.misc.rst": "Tidy.\n", "changelog/3.breaking.rst": "Net.\n"}),
        "release": work("Bump version to 2.0.0", {"CHANGES.md": "## 2.0.0\n\n### Added\n\n- Gift cards\n"}),
        "formatter": work("[pre-commit.ci] pre-commit autoupdate"),
        "name": work("perf: resetQueries skips ``stale`` ones"),
        "removal": work("ref: remove the promise property"),
        "refactoring": work("refactor: rename the total"),
        "chore": work("chore: replace the parser"),
        "lint": work("Fix clippy warnings"),
        "happy": work("style: Make clippy happy"),
        "version": work("chore: increase version", {"CHANGES.md": "## 2.0.1\n\n### Added\n\n- Coupons\n"}),
        "late entry": work("chore: Update changelog", {"changelog/5.improvement.rst": "Need parser 2.\n"}),
        "picked merge": work(PICKED_MERGE, {"changelog/6.bugfix.rst": "Fix a crash on empty carts.\n"}),
        "backport": work("[1.4.x] totals: fix a crash in rounding"),
        "only a link": work("Update cart.py\n\nSee #9.\n\nCarts keep their order. That is all."),
        "major": work("[1.x] [major] Count in cents"),
        "feature tag": work("[feature] dark mode"),
        "minor": work("[minor] Let users choose"),
        "type tag": work("[fix] round totals down (SHOP-4).\n\nFixes SHOP-4"),
        "area tag": work("[parser] Read both encodings (UTF-8)"),
        "bot": work(QUOTED, author="dependabot[bot]"),
        "qualified": work("runtime(unstable): add hooks\n\nSee #7411 and https://github.com/acme/shop/issues/7411"),
    }
    repo.branch("private")
    repo.made["merged fork"] = work("Escape the header")
    repo.switch("main")
    repo.merge("private", message="Merge commit from fork")
    repo.git("tag", "v2.0.0")
    repo.commit("docs: explain the total", {"src/cart.py": "# The total.\n" + (repo.path / "src/cart.py").read_text()})
    repo.commit("docs: explain more", {"README.md": "text\n"})
    repo.git("tag", "v2.0.1")
    repo.ledger.update()
    repo.entries = {entry.hashes[0]: entry for entry in repo.ledger.notes("v2.0.0").entries}
    return repo


@pytest.mark.parametrize(
    ("change", "section", "title"),
    [
        ("fork", "security", "Limit redirects"),
        ("fork with an entry", "security", "Check `retries`"),
        ("merged fork", "security", "Escape the header"),
        ("advisory", "security", "Fix tohex"),
        ("entry", "feature", "Gift cards, which expire"),
        ("changeset", "breaking", "Totals are cents"),
        ("fork with a changeset", "security", "Escape it"),
        ("two entries", "breaking", "Net"),
        ("release", "upkeep", "Bump version to 2.0.0"),
        ("formatter", "upkeep", "[pre-commit.ci] pre-commit autoupdate"),
        ("name", "change", "resetQueries skips `stale` ones"),
        ("removal", "change", "Remove the promise property"),
        ("refactoring", "change", "Rename the total"),
        ("chore", "change", "Replace the parser"),
        ("lint", "upkeep", "Fix clippy warnings"),
        ("happy", "upkeep", "Make clippy happy"),
        ("version", "upkeep", "Increase version"),
        ("late entry", "change", "Need parser 2"),
        ("picked merge", "fix", "Fix a crash on empty carts"),
        ("backport", "fix", "Fix a crash in rounding"),
        ("only a link", "change", "Carts keep their order"),
        ("major", "breaking", "Count in cents"),
        ("feature tag", "feature", "Dark mode"),
        ("minor", "change", "[minor] Let users choose"),
        ("type tag", "fix", "Round totals down"),
        ("area tag", "change", "[parser] Read both encodings (UTF-8)"),
        ("bot", "upkeep", "Bump parser from 1 to 2"),
    ],
)
def test_headings_and_titles(shop, change, section, title):
    entry = shop.entries[shop.made[change]]
    assert (entry.section, entry.title) == (section, title)


def test_an_area_and_an_issue_are_each_said_once(shop):
    entry = shop.entries[shop.made["qualified"]]
    assert (entry.feature, entry.title, entry.issues) == ("runtime", "Add hooks (unstable)", ["#7411"])


def test_a_type_is_no_label(shop):
    assert not {"fix", "ref"} & {entry.feature for entry in shop.entries.values()}


def test_security_comes_first_with_its_advisory(shop):
    first, second, *_ = shop.run("notes", "v2.0.0").stdout.split("\n### ")[1:]
    assert (first.split()[0], second.split()[0]) == ("Security", "Breaking")
    assert f"Fix tohex ({shop.made['advisory'][:7]}, CVE-2031-1234)" in first


def test_a_release_that_changes_source_never_has_empty_notes(shop):
    sections = {entry.title: entry.section for entry in shop.ledger.notes("v2.0.1").entries}
    assert sections == {"Explain the total": "change", "Explain more": "upkeep"}


def test_where_features_come_with_tests_an_addition_without_is_none(repo):
    tested = [("Test", {f"tests/test_{number}.py": b"def test_it():\n    pass\n"}) for number in range(50)]
    beside = {"Add guards": {}, "Add globs": {"docs/globs.md": b"Text\n"}, "Add an option for colours": {}}
    added = [(title, {"a.c": lines(size).encode(), **files}) for size, (title, files) in enumerate(beside.items(), 1)]
    repo.import_commits([*tested, *added])
    sections = {row["title"]: row["section"] for row in repo.json("notes")}
    assert sections == {"Add guards": "change", "Add globs": "feature", "Add an option for colours": "feature"}


def test_each_package_has_its_own_view_of_a_commit(repo):
    def work(message, *paths, **bumps):
        files = {f"packages/{path}": f"{message!r}\n" for path in paths}
        changeset = "".join(f"'@shop/{name}': {bump}\n" for name, bump in bumps.items())
        repo.commit(
            message, files | ({f".changeset/{repo.clock}.md": f"---\n{changeset}---\n{message}\n"} if bumps else {})
        )

    def release(version):
        for name in ("cart", "tax"):
            repo.git("tag", f"@shop/{name}@{version}")

    repo.commit("Start", {f"packages/{name}/package.json": f'{{"name": "@shop/{name}"}}' for name in ("cart", "tax")})
    release("1.0.0")
    work("Count cents", "cart/a.js", "tax/a.js", cart="major", tax="minor")
    work("feat!: coupons", "cart/a.js", "tax/a.js", cart="major")
    work("feat!: baskets", "cart/a.js", "tax/test/a.test.js")
    work("feat: rounding", "cart/a.js", "tax/a.js")
    release("2.0.0")
    repo.ledger.update()
    cart, tax = repo.ledger.notes_of_releases(["@shop/cart@2.0.0", "@shop/tax@2.0.0"])
    assert {entry.title: entry.section for entry in cart.entries} == {
        **dict.fromkeys(["Count cents", "Coupons", "Baskets"], "breaking"),
        "Rounding": "feature",
    }
    wanted = {"Count cents": "feature", "Coupons": "change", "Baskets": "upkeep", "Rounding": "feature"}
    assert {entry.title: entry.section for entry in tax.entries} == wanted
    assert repo.run("notes", "@shop/tax@2.0.0").stdout.startswith("## `@shop/tax@2.0.0` (")
