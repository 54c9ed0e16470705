"""Notes in the project's own words."""

import json
import shutil

import pytest

from gitledger import Ledger
from tests.support import HOUR, lines

TOWNCRIER = """[tool.towncrier]
directory = "./Docs/Next/"
section = [{name = "Web", path = "web"}]
type = [{directory = "mend", name = "Bug fixes"}, {directory = "guide", name = "Documentation"}]
"""


def start(repo, files=None):
    repo.commit("Start", {"src/a.py": lines(3)} | (files or {}))
    repo.git("tag", "v1.0.0")


def work(repo, message, files=None):
    return repo.commit(message, {f"src/{repo.clock}.py": lines(3, f"at{repo.clock}")} | (files or {}))


def written(repo, subject=None):
    repo.ledger.update()
    return [(entry.section, entry.title) for entry in repo.ledger.notes(subject).entries]


def changeset(summary, **bumps):
    return "---\n" + "".join(f'"{name}": {bump}\n' for name, bump in bumps.items()) + f"---\n\n{summary}\n"


@pytest.mark.parametrize(
    ("settings", "path", "text"),
    [
        ({"pyproject.toml": TOWNCRIER}, "docs/next/web/7.mend", "Totals are\nright again.\n"),
        ({"tox.ini": "[scriv]\nfragment_directory = next\n"}, "next/a.md", "### Fixed\n\n- Totals are right again.\n"),
        (
            {"changelogs/config.yaml": "notesdir: next\n"},
            "changelogs/next/a.yml",
            "bugfixes:\n- Totals are right again",
        ),
        ({}, ".changeset/a.md", changeset("Totals are\nright again.", shop="minor")),
        ({}, "CHANGELOG.md", "## [Unreleased]\n\n### Fixed\n\n- Totals are\n  right again.\n"),
    ],
    ids=["towncrier", "scriv", "ansible", "changesets", "keep a changelog"],
)
@pytest.mark.parametrize("save", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_an_entry_gives_the_words_and_the_heading(repo, settings, path, text, save):
    start(repo, {name: save(content) for name, content in settings.items()})
    work(repo, "[PR #8/4f2a9c1 backport][1.x] Rework it (#9)", {path: save(text)})
    work(repo, "[PR #10/4f2a9c2 backport][1.x] Rework more (#11)")
    section = "feature" if path.startswith(".changeset") else "fix"
    assert written(repo) == [(section, "Totals are right again"), ("change", "Rework more")]
    assert [row["written_in"] for row in repo.json("notes")] == [path, None]


def test_a_fragments_life(repo):
    start(repo, {"CHANGES.rst": "Changes\n"})
    work(repo, "Rework a (#20)", {"changes/1.feature": "Ad carts, which are long and keep their order.\n"})
    repo.move("changes/1.feature", "changes/1.removal", "Refile it")
    repo.commit("Mend a typo", {"changes/1.removal": "Add carts.\n"})
    (repo.path / "changes/3.bugfix").symlink_to("2.doc")
    work(repo, "Rework b (#21)", {"changes/2.doc": "Explain taxes.\n", "changes/4.misc": ""})
    work(repo, "Rework c (#22)")
    repo.commit("Add a fragment (#23)", {"changes/22.feature": "Add coupons.\n"})
    used = dict.fromkeys(f"changes/{name}" for name in ("1.removal", "2.doc", "3.bugfix", "4.misc", "22.feature"))
    repo.commit("Release 1.1.0", used | {"CHANGES.rst": "Changes\n\n1.1.0\n=====\n\n- Add baskets (#1)\n"})
    repo.git("tag", "v1.1.0")
    news = [(row["section"], row["title"], row["pull_request"], row["issues"]) for row in repo.json("notes", "v1.1.0")]
    assert news == [
        ("breaking", "Add carts", "#20", ["#1"]),
        ("feature", "Add coupons", "#22", []),
        ("fix", "Explain taxes", "#21", ["#3", "#2"]),
    ]


def test_each_entry_is_a_line_and_none_softens_what_the_commit_declares(repo):
    start(repo)
    work(repo, "feat!: carts", {"news/1.feature": "Carts.\n", "news/2.bugfix": "Totals.\n"})
    work(repo, "feat!: taxes", {"news/3.feature": "Taxes.\n", "news/4.removal": "No VAT.\n"})
    work(repo, "fix: a crash in the tidying", {"news/5.misc": "No crash.\n"})
    assert sorted(written(repo)) == [
        *(("breaking", "Carts"), ("breaking", "No VAT"), ("feature", "Taxes"), ("fix", "No crash"), ("fix", "Totals"))
    ]


def test_a_changelog_that_is_written_later_speaks_for_the_changes_that_it_names(repo):
    def changelog(text):
        return {"CHANGELOG.md": f"{text}\n## 1.0.0\n\n### Added\n\n- Everything (#1)\n"}

    start(repo, changelog(""))
    work(repo, "Rework totals", changelog("## Unreleased\n\n### Added\n\n- Totals count in cents now\n"))
    for subject in ("Rework a (#7)", "Rework b (#8)", "Make the parser handle empty strings", "Rework d"):
        work(repo, subject)
    added = "- Gift cards (#7, #8)\n- The parser now handles empty strings\n- Coupons (#99)\n- A slogan\n"
    repo.commit(
        "Release 1.1.0", changelog(f"## 1.1.0\n\n### Removed\n\n- Totals count in cents (#6)\n\n### Added\n\n{added}")
    )
    repo.git("tag", "v1.1.0")
    news = {row["title"]: (row["section"], len(row["hashes"]), row["issues"]) for row in repo.json("notes", "v1.1.0")}
    assert news == {
        "Totals count in cents": ("breaking", 1, ["#6"]),
        "Gift cards": ("feature", 2, ["#8"]),
        "The parser now handles empty strings": ("feature", 1, []),
        "Coupons": ("feature", 1, ["#99"]),
        "Rework d": ("change", 1, []),
    }


def test_each_package_has_the_next_version_that_its_changesets_ask_for(repo):
    repo.commit("Start", {f"packages/{name}/package.json": json.dumps({"name": name}) for name in "abcd"})
    for name in ("a@1.2.3", "b@0.4.2", "c@1.0.0", "d@1.0.0"):
        repo.git("tag", name)
    repo.commit("feat: more (#7)", {"packages/a/x.js": "1", ".changeset/x.md": changeset("More", a="patch", b="major")})
    repo.commit("Say it (#8)", {".changeset/y.md": changeset("Coupons", c="minor")})
    repo.ledger.update()
    found = {part.folder: part.next_version for part in repo.ledger.notes().packages}
    assert {folder: (each.version, each.entry.pull_request) for folder, each in found.items()} == {
        "packages/a": ("1.2.4", "#7"),
        "packages/b": ("0.5.0", "#7"),
        "packages/c": ("1.1.0", "#8"),
    }
    repo.git("tag", "c@1.1.0")
    assert written(repo, "c@1.1.0") == [("feature", "Coupons")]


def test_a_raised_minimum_is_breaking_but_not_that_of_a_tool(repo):
    def manifest(node, version="1.0.0"):
        return json.dumps({"name": "shop", "version": version} | ({"engines": {"node": node}} if node else {}))

    start(repo, {"package.json": manifest(None), "tools/package.json": manifest(">=18")})
    repo.commit("chore: say it", {"package.json": manifest(">=20")})
    repo.commit("chore: tools", {"tools/package.json": manifest(">=22")})
    repo.commit("chore: go on", {"package.json": manifest(">=22")})
    repo.commit("chore: stamp", {"package.json": manifest(">=22", "1.0.1")})
    assert [title for section, title in written(repo) if section == "breaking"] == ["Go on"]
    assert repo.ledger.notes().next_version.version == "2.0.0"


def needing(node, *, is_broken=False):
    text = json.dumps({"name": "shop", "version": "1.0.0", "engines": {"node": node}})
    return {"package.json": text.removesuffix("}") if is_broken else text}


def test_a_minimum_is_followed_across_a_broken_manifest(repo):
    start(repo, needing(">=20") | {"template/package.json": "{{ name }}"})
    work(repo, "fix: use the new timers", needing(">=22", is_broken=True))
    work(repo, "fix: close the brace", needing(">=22") | {"template/package.json": "{{ title }}"})
    assert written(repo) == [("breaking", "Close the brace"), ("fix", "Use the new timers")]
    assert "The next version is 2.0.0," in repo.run("notes").stdout


@pytest.mark.parametrize("broken", [">=20", ">=22"], ids=["before", "after"])
def test_an_unreadable_manifest_makes_the_next_version_a_lower_bound(repo, broken):
    start(repo, needing(">=20", is_broken=broken == ">=20"))
    work(repo, "fix: use the new timers", needing(">=22", is_broken=broken == ">=22"))
    printed = repo.run("notes")
    assert "The next version is at least 1.0.1," in printed.stdout
    assert "package.json cannot be read" in printed.stderr
    assert repo.ledger.notes().unreadable_manifests == ["package.json"]


def test_an_unreadable_last_version_may_have_lowered_the_minimum_again(repo):
    start(repo, needing(">=20"))
    work(repo, "fix: use the new timers", needing(">=22"))
    work(repo, "fix: work on old runtimes", needing(">=20", is_broken=True))
    assert "The next version is at least 1.0.1," in repo.run("notes").stdout
    work(repo, "feat!: count in cents")
    assert "The next version is 2.0.0," in repo.run("notes").stdout


@pytest.mark.parametrize(("node", "version"), [(">=20", "1.0.1"), (">=22", "2.0.0")])
def test_a_manifest_that_a_merge_breaks_is_compared_once_it_is_repaired(repo, node, version):
    start(repo, needing(">=20"))
    repo.branch("side")
    work(repo, "fix: say it in full", needing(">=20.0"))
    repo.switch("main")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    repo.commit("Merge it", needing(">=20", is_broken=True))
    work(repo, "fix: close the brace", needing(node))
    assert f"The next version is {version}," in repo.run("notes").stdout


def test_a_manifest_that_a_merge_repairs_is_readable(repo):
    start(repo, needing(">=20"))
    repo.branch("side")
    work(repo, "fix: say it in full", needing(">=20.0", is_broken=True))
    repo.switch("main")
    repo.git("merge", "--no-ff", "--no-commit", "side")
    repo.commit("Merge it", needing(">=20.0"))
    assert "The next version is 1.0.1," in repo.run("notes").stdout


def test_a_template_in_a_workspace_is_no_unreadable_manifest(repo):
    members = {"a/package.json": "{}", "a/template/package.json": "{{ name }}"}
    start(repo, {"package.json": json.dumps({"private": True})} | members)
    work(repo, "fix: name it", {"a/package.json": "{", "a/template/package.json": "{{ title }}"})
    repo.ledger.update()
    assert repo.ledger.notes().unreadable_manifests == ["a/package.json"]


def test_a_minimum_that_is_lowered_again_before_the_release_breaks_nothing(repo):
    start(repo, needing(">=20"))
    work(repo, "fix: use the new timers", needing(">=22"))
    work(repo, "fix: work on old runtimes", needing(">=18"))
    assert {section for section, _ in written(repo)} == {"fix"}
    assert repo.ledger.notes().next_version.version == "1.0.1"


def test_what_a_line_has_shipped_is_not_its_news_again(repo):
    start(repo)
    repo.git("branch", "1.0")
    original = work(repo, "feat!: no more hosts")
    repo.git("tag", "v1.1.0")
    repo.switch("1.0")
    repo.clock += HOUR
    repo.git("cherry-pick", "-x", original)
    repo.switch("main")
    repo.merge("1.0")
    work(repo, "fix: a crash")
    repo.git("tag", "v1.1.1")
    assert written(repo, "v1.1.1") == [("fix", "A crash")]


def test_a_release_whose_history_was_rewritten_lists_what_it_has_again(repo):
    start(repo)
    original = work(repo, "feat: more hosts")
    repo.git("tag", "v1.0.1")
    repo.branch("again", "v1.0.0")
    repo.clock += HOUR
    repo.git("cherry-pick", original)
    repo.git("tag", "v1.0.2")
    assert [(row["title"], row["shipped_in"]) for row in repo.json("notes", "v1.0.2")] == [("More hosts", "v1.0.1")]


def test_what_a_line_took_back_is_new(repo):
    start(repo)
    work(repo, "feat!: no more logger")
    repo.git("tag", "v1.0.1")
    repo.branch("1.0", "v1.0.0")
    work(repo, "fix: a crash")
    repo.git("tag", "v1.0.2")
    repo.switch("main")
    work(repo, "fix: a hang")
    repo.git("tag", "v1.1.0")
    assert [(row["title"], row["shipped_in"]) for row in repo.json("notes", "v1.1.0")] == [
        *(("No more logger", None), ("A hang", None))
    ]


def test_a_fragment_that_a_release_used_up_is_not_unreleased(repo):
    start(repo)
    repo.git("branch", "1.0")
    work(repo, "Rework it", {"changes/7.bugfix": "Mend totals.\n"})
    work(repo, "Rework more", {"changes/8.bugfix": "Mend taxes.\n"})
    repo.switch("1.0")
    work(repo, "Port something by hand", {"changes/7.bugfix": "Mend totals.\n"})
    repo.commit("Release 1.0.1", {"changes/7.bugfix": None, "VERSION.txt": "1.0.1"})
    repo.git("tag", "v1.0.1")
    repo.switch("main")
    assert [row["title"] for row in repo.json("notes")] == ["Mend taxes"]


def test_a_ledger_alone_has_the_usual_fragments_and_says_what_it_lacks(repo, tmp_path, caplog):
    start(repo)
    work(repo, "Rework it", {"changes/7.removal": "No more carts.\n"})
    Ledger(repo.path, db=tmp_path / "alone.duckdb").update()
    shutil.rmtree(repo.path / ".git")
    [entry] = Ledger(repo.path, db=tmp_path / "alone.duckdb").notes().entries
    assert (entry.section, entry.title) == ("breaking", "No more carts")
    assert "without the repository, the notes cannot read" in caplog.text


def test_what_is_taken_back_or_corrected_counts_as_it_stands_at_the_end(repo):
    def changelog(*items):
        return (
            "## Unreleased\n\n### Removed\n\n" + "".join(f"- {item}\n" for item in items) + "\n## 1.0.0\n\n- Old one\n"
        )

    start(repo, {"CHANGELOG.md": changelog("None.")})
    siblings = [f"The option `timeout` of the exporter for {kind}" for kind in ("traces", "metrics", "logs", "spans")]
    work(repo, "Rework a", {"CHANGELOG.md": changelog(*siblings, "The flag `--old`")})
    siblings = [each.replace("option", "setting") for each in siblings]
    repo.commit("Reword the changelog", {"CHANGELOG.md": changelog(*siblings)})
    repo.commit("Update the changelog", {"CHANGELOG.md": changelog(*siblings, "Support for Rome", "N/A")})
    assert sorted(title for section, title in written(repo) if section == "breaking") == sorted(
        [*siblings, "Support for Rome"]
    )
    repo.move("CHANGELOG.md", "docs/news.md")
    rows = repo.json("notes")
    assert len({row["hashes"][0] for row in rows if row["title"] in siblings}) == 1


def test_a_fragment_that_is_deleted_unprinted_says_nothing(repo):
    start(repo)
    work(repo, "Rework a", {"news/7.removal": "No more carts.\n"})
    work(repo, "Rework b", {"news/7.removal": None, "news/8.removal": "Deprecated `total`.\n"})
    assert written(repo) == [("change", "Rework a"), ("change", "Deprecated `total`")]


def test_a_changeset_is_not_for_a_namesake_in_another_scope(repo):
    repo.commit("Start", {f"{scope}/core/package.json": json.dumps({"name": f"@{scope}/core"}) for scope in "ab"})
    for scope in "ab":
        repo.git("tag", f"@{scope}/core@1.0.0")
    repo.commit("Rework", {"a/core/x.js": "1", ".changeset/x.md": changeset("Gone", **{"@a/core": "major"})})
    assert [(row["series"], row["title"]) for row in repo.json("notes")] == [("@a/core", "Gone")]


def test_a_member_inherits_its_workspaces_minimum_and_its_names_for_others(repo):
    def workspace(rust):
        shared = '[workspace.dependencies]\nengine = {package = "shop-core"}'
        return {"Cargo.toml": f'[workspace.package]\nrust-version = "{rust}"\n{shared}'}

    shop = '[package]\nname = "shop"\nrust-version.workspace = true\n[dependencies]\nengine.workspace = true'
    members = {"shop/Cargo.toml": shop, "core/Cargo.toml": '[package]\nname = "shop-core"'}
    repo.commit("Start", workspace("1.70") | members)
    repo.git("tag", "shop-v1.0.0")
    repo.commit("chore: go on", workspace("1.85"))
    repo.commit("feat: more", {"core/lib.rs": lines(3)})
    assert written(repo) == [("breaking", "Go on"), ("feature", "More")]
    assert "Needs Rust 1.85" in repo.run("notes").stdout
