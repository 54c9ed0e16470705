"""Where a bug's two ranges begin, on what evidence, and when that is not known."""

import pytest

from tests.support import HOUR, assert_equals_fresh_index, edited, lines

CVE = "CVE-2031-1234"
PARSER = """\
def read_header(stream):
    size = int(stream.readline())
    data = stream.read(size)
    return decode(data, "ascii")
"""


@pytest.fixture
def repo(deep_repo):
    deep_repo.commit("Start", {"main.py": lines(9)})
    deep_repo.git("tag", "v0.1.0")
    return deep_repo


def change(repo, message, old, new, tag=None, path="parser.py"):
    text = (repo.path / path).read_text()
    assert old in text
    return add(repo, message, {path: text.replace(old, new)}, tag)


def add(repo, message, files, tag=None):
    commit = repo.commit(message, files)
    if tag:
        repo.git("tag", tag)
    return commit


def releases(repo, fix):
    """Return the listed releases and the likely ones."""
    rows = repo.rows("select release, is_likely from affected_releases where hash = ? order by release", fix)
    return " ".join(name for name, _ in rows), " ".join(name for name, is_likely in rows if is_likely)


def remark(repo, fix):
    repo.ledger.update()
    return next(each for each in reversed(repo.ledger.show(fix).remarks) if " bug" in each or "range" in each)


def test_a_line_is_followed_through_tidy_ups_and_a_move_to_its_first_form(repo):
    cause = add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    change(repo, "Rename the stream", "stream", "source", "v1.1.0")
    moved = (repo.path / "parser.py").read_text().replace("source", "self.source").replace("data", "payload")
    add(repo, "Gather the readers", {"parser.py": None, "readers.py": lines(30, "reader") + moved}, "v1.2.0")
    tidy_up = change(repo, "Tidy up", "read(size)", "read(size or 0)", path="readers.py")
    fix = change(repo, "fix: a huge size", "size or 0", "min(size, MOST)", "v1.3.0", "readers.py")

    assert releases(repo, fix) == ("v1.0.0 v1.1.0 v1.2.0",) * 2
    assert repo.column("select distinct earlier_hash from affected_releases where hash = ?", fix) == [tidy_up]
    evidence = (cause, f"{fix[:7]}^:readers.py:33", "payload = self.source.read(size or 0)")
    found = repo.json("show", fix)["beginnings"]
    assert {row["range"]: (row["origin"], row["evidence"], row["line"]) for row in found} == {
        "not ruled out": evidence,
        "likely": evidence,
    }
    assert repo.git("show", evidence[1].rpartition(":")[0]).split("\n")[32].strip() == evidence[2]
    assert_equals_fresh_index(repo)


def test_old_code_beside_the_mended_line_is_listed_and_less_sure(repo):
    add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    change(repo, "feat: skip padding", "    return", "    skip_padding[0] += 8\n    return", "v1.1.0")
    fix = change(repo, "fix: padding", "+= 8", "+= 4", "v1.2.0")
    assert releases(repo, fix) == ("v1.0.0 v1.1.0", "v1.1.0")
    assert repo.column("select confidence from affected_releases where hash = ? order by release", fix) == [0.3, 0.75]


def test_an_insertion_looks_further_than_a_change(repo):
    add(repo, "feat: a parser", {"parser.py": lines(2)}, "v1.0.0")
    add(repo, "feat: tokens", {"parser.py": lines(2) + lines(9, "token")}, "v1.1.0")
    changed = change(repo, "fix: a token", "token_4 = 4", "token_4 = 5")
    inserted = change(repo, "fix: check first", "token_4", "check()\ntoken_4")
    assert (releases(repo, changed), releases(repo, inserted)) == (("v1.1.0",) * 2, ("v1.0.0 v1.1.0", "v1.1.0"))


def test_a_setting_keeps_the_age_of_the_line_in_its_place(repo):
    add(repo, "feat: defaults", {"app.yml": "verify: no\n"}, "v1.0.0")
    add(repo, "Use another word", {"app.yml": "check_peers: false\n"}, "v1.1.0")
    assert releases(repo, add(repo, "fix: check peers", {"app.yml": "check_peers: true\n"}))[0] == "v1.0.0 v1.1.0"


def test_no_release_has_the_bug_only_if_none_has_the_code(repo):
    add(repo, "feat: read headers", {"parser.py": PARSER})
    fix = change(repo, "fix: a huge size", "read(size)", "read(min(size, MOST))", "v1.0.0")
    assert (releases(repo, fix), remark(repo, fix)) == (
        ("", ""),
        "No release has the bug: the code that the fix mends is in none.",
    )


def test_a_fix_that_only_adds_a_file_rules_nothing_out(repo):
    fix = add(repo, "fix: the lost module", {"parser.py": PARSER}, "v1.0.0")
    assert releases(repo, fix) == ("v0.1.0", "")
    assert "is not known: the fix changes no code that was there before" in remark(repo, fix)


def test_blame_on_an_unreleased_commit_does_not_make_up_for_lines(repo):
    blamed = add(repo, "feat: more", {"more.py": lines(3, "more")})
    assert releases(repo, add(repo, f"fix: the lost module\n\nFixes: {blamed}", {"parser.py": PARSER})) == (
        "v0.1.0",
        "",
    )


def test_code_that_a_revert_brings_back_is_as_old_as_it_was(repo):
    add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    add(repo, "Drop the parser", {"parser.py": None})
    repo.clock += HOUR
    repo.git("revert", "--no-edit", "HEAD")
    assert releases(repo, change(repo, "fix: a huge size", "read(size)", "read(size % MOST)"))[0] == "v1.0.0"


def test_the_age_of_a_copied_file_is_not_known(repo):
    add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    add(repo, "feat: a second reader", {"reader.py": PARSER})
    fix = change(repo, "fix: a huge size", "read(size)", "read(size % MOST)", path="reader.py")
    assert releases(repo, fix)[0] == "v0.1.0 v1.0.0"
    assert "is not known: its lines were copied" in remark(repo, fix)


@pytest.mark.parametrize(
    ("path", "before", "after", "listed"),
    [("conf/app.yml", "debug: true\n", "debug: false\n", "v1.0.0"), ("lib/x.jar", b"\0\1", b"\0\2", "v0.1.0 v1.0.0")],
)
def test_what_a_fix_changes_beside_new_code_counts(repo, path, before, after, listed):
    add(repo, "feat: defaults", {path: before}, "v1.0.0")
    add(repo, "feat: read headers", {"parser.py": PARSER})
    fix = add(repo, "fix: a leak", {path: after, "parser.py": PARSER.replace("ascii", "utf-8")})
    assert releases(repo, fix) == (listed, "")


def test_a_package_that_a_file_has_left_had_the_bug_until_then(repo):
    repo.git("tag", "-d", "v0.1.0")
    manifests = {f"{name}/Cargo.toml": f'[package]\nname = "{name}"\n' for name in ("core", "web")}
    add(repo, "feat: two crates", manifests | {"web/a.py": lines(3)}, "web-1.0.0")
    add(repo, "feat: read headers", {"core/parser.py": PARSER}, "core-1.0.0")
    repo.move("core/parser.py", "web/parser.py")
    for tag in "core-2.0.0", "web-2.0.0":
        repo.git("tag", tag)
    fix = change(repo, "fix: a huge size", "read(size)", "read(size % MOST)", path="web/parser.py")
    assert releases(repo, fix)[0] == "core-1.0.0 web-2.0.0"


def test_a_shallow_clone_does_not_know(repo):
    add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    add(repo, "feat: more", {"more.py": lines(3, "more")}, "v1.1.0")
    old_fix = change(repo, "fix: a huge size", "read(size)", "read(min(size, MOST))")
    add(repo, "feat: a writer", {"writer.py": lines(3, "write")})
    new_fix = change(repo, "fix: the writer", "= 1", "= -1", "v1.2.0", "writer.py")
    clone = repo.clone("shallow", "--depth=4")
    clone.ledger.update(layers=["lines"])
    assert releases(clone, old_fix)[0] == "v1.1.0"
    assert "is not known: its lines lead to history that the repository lacks" in remark(clone, old_fix)
    assert "is not known: a shallow clone may lack releases" in remark(clone, new_fix)


def test_without_releases_it_is_not_known(repo):
    repo.git("tag", "-d", "v0.1.0")
    assert remark(repo, change(repo, "fix: a crash", "= 1", "= -1", path="main.py")).endswith("no tag is a release.")


def test_a_package_without_tags_of_its_own_may_have_shipped_with_another(repo):
    repo.git("tag", "-d", "v0.1.0")
    manifests = {f"{name}/Cargo.toml": f'[package]\nname = "{name}"\n' for name in ("core", "sync")}
    add(repo, "feat: two crates", manifests | {"core/a.py": lines(3), "sync/parser.py": PARSER}, "core-1.0.0")
    fix = change(repo, "fix: a huge size", "read(size)", "read(min(size, MOST))", "sync-1.0.0", "sync/parser.py")
    assert releases(repo, fix) == ("core-1.0.0", "")
    assert "is not known: the fix changes no package that had releases of its own" in remark(repo, fix)


def test_a_root_that_is_no_longer_released_does_not_stand_for_such_a_package(repo):
    manifests = {f"{name}/Cargo.toml": f'[package]\nname = "{name}"\n' for name in ("core", "sync")}
    add(repo, "One crate", {"Cargo.toml": '[package]\nname = "all"\n'}, "v0.2.0")
    files = manifests | {"Cargo.toml": "[workspace]\n", "core/a.py": lines(3), "sync/parser.py": PARSER}
    add(repo, "feat: two crates", files, "core-0.3.0")
    fix = change(repo, "fix: a huge size", "read(size)", "read(min(size, MOST))", "core-0.4.0", "sync/parser.py")
    assert releases(repo, fix) == ("core-0.3.0", "")
    assert "is not known" in remark(repo, fix)


def test_an_edition_that_is_no_longer_released_is_listed(repo):
    add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    add(repo, "Prepare", {"notes.txt": "1"}, "lite-1.0.0")
    for version in "v1.1.0", "v1.2.0":
        add(repo, "Prepare", {"notes.txt": version}, version)
    fix = change(repo, "fix: a huge size", "read(size)", "read(size % MOST)", "v1.3.0")
    assert releases(repo, fix)[0] == "lite-1.0.0 v1.0.0 v1.1.0 v1.2.0"


def test_a_merge_from_a_private_fork_has_the_versions_of_what_it_brought(repo):
    add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    repo.branch("fork")
    change(repo, "Bound it", "read(size)", "read(min(size, MOST))")
    repo.switch("main")
    merge = repo.merge("fork", message="Merge commit from fork")
    repo.git("tag", "v1.0.1")
    assert [row["versions"] for row in repo.json("show", merge)["affected"]] == [">= 1.0.0, < 1.0.1"]


def test_a_fix_that_is_reverted_protects_no_later_release(repo):
    add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    fix = change(repo, "fix: a huge size", "read(size)", "read(min(size, MOST))", "v1.1.0")
    for version in "v1.2.0", "v1.3.0":
        repo.clock += HOUR
        repo.git("revert", "--no-edit", "HEAD")
        repo.git("tag", version)
    assert releases(repo, fix)[0] == "v1.0.0 v1.2.0"


@pytest.fixture
def rewritten(repo):
    """Main has rewritten what the line 1.0 still has, so the backport shares nothing with the fix."""
    add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    repo.git("branch", "1.0.x")
    add(repo, "feat: a new engine", {"parser.py": None, "engine.py": lines(9, "engine")}, "v2.0.0")
    repo.fix = change(repo, "fix: a huge size", "= 4", "= 40", "v2.0.1", "engine.py")
    repo.switch("1.0.x")
    return repo


def test_each_line_is_traced_from_its_own_copy(rewritten):
    add(rewritten, "Prepare", {"notes.txt": ""}, "v1.0.1")
    change(rewritten, f"Bound it\n\nBackport of {rewritten.fix[:7]}", "read(size)", "read(size % MOST)", "v1.0.2")
    rewritten.switch("main")
    assert releases(rewritten, rewritten.fix) == ("v1.0.0 v1.0.1 v2.0.0",) * 2


def test_a_line_that_got_the_fix_had_the_bug_though_no_line_shows_it(rewritten):
    add(rewritten, f"Bound it\n\nBackport of {rewritten.fix[:7]}", {"limits.py": "MOST = 9\n"}, "v1.0.1")
    rewritten.switch("main")
    assert releases(rewritten, rewritten.fix) == ("v1.0.0 v2.0.0",) * 2


def test_the_settings_link_a_backport(rewritten):
    backport = change(rewritten, "Bound it", "read(size)", "read(size % MOST)", "v1.0.1")
    rewritten.switch("main")
    assert releases(rewritten, rewritten.fix)[0] == "v2.0.0"
    rewritten.write({"gitledger.toml": f'fixes.copies."{backport[:8].upper()}" = "{rewritten.fix[:8]}"'})
    assert releases(rewritten, rewritten.fix)[0] == "v1.0.0 v2.0.0"
    assert rewritten.ledger.fixes(missing_from="1.0.x", head_only=True) == []
    assert_equals_fresh_index(rewritten)


def test_a_line_that_was_spared_a_security_fix_likely_lacks_the_bug(repo):
    add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    repo.git("branch", "1.0.x")
    change(repo, "Read twice as much", "read(size)", "read(size * 2)", "v2.0.0")
    repo.git("branch", "2.0.x")
    add(repo, "feat: more", {"more.py": lines(3, "more")})
    fix = change(repo, f"fix: an overflow ({CVE})", "size * 2", "checked(size)", "v2.1.0")
    repo.switch("2.0.x")
    repo.clock += HOUR
    repo.git("cherry-pick", "-x", fix)
    repo.git("tag", "v2.0.1")
    repo.switch("main")
    assert releases(repo, fix) == ("v1.0.0 v2.0.0",) * 2
    repo.switch("1.0.x")
    add(repo, "fix: another thing", {"main.py": edited(lines(9), line_1=0)}, "v1.0.1")
    repo.switch("main")
    assert releases(repo, fix) == ("v1.0.0 v1.0.1 v2.0.0", "v2.0.0")


def test_a_cause_that_the_message_names_is_the_likely_one_and_a_stated_one_rules_out(repo):
    add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    stated = add(repo, "feat: a proxy", {"proxy.py": lines(3, "proxy")}, "v1.1.0")
    named = add(repo, "feat: trust the peer", {"peer.py": lines(3, "peer")}, "v1.2.0")
    fix = change(repo, f"fix: a huge size\n\nRegression brought by {named[:8]}", "read(size)", "read(size % MOST)")
    assert releases(repo, fix) == ("v1.0.0 v1.1.0 v1.2.0", "v1.2.0")

    repo.write({"gitledger.toml": f'[fixes.causes]\n"{fix[:7]}" = "{stated[:7]}"'})
    assert releases(repo, fix) == ("v1.1.0 v1.2.0",) * 2
    assert repo.rows("select earlier_hash, confidence from bug_origins where hash = ? and is_best", fix) == [
        (stated, 1)
    ]
    assert [row["hash"] for row in repo.ledger.show(stated).parts["blaming_fixes"]] == [fix]
    assert {row["evidence"] for row in repo.ledger.show(fix).parts["beginnings"]} == {"fixes.causes states it"}


def test_a_cause_and_its_fix_in_the_wrong_order_clear_no_release(repo):
    first = change(repo, "fix: a crash", "= 1", "= -1", "v1.0.0", "main.py")
    second = change(repo, "fix: a hang", "= 2", "= -2", path="main.py")
    repo.write({"gitledger.toml": f'fixes.causes."{first[:7]}" = "{second[:7]}"'})
    assert releases(repo, first)[0] == "v0.1.0"
    assert "write the fix first" in repo.run("fixes").stderr


@pytest.mark.parametrize("subject", ["chore: release v1.0.2", "chore: fix clippy warnings"])
def test_neither_a_release_nor_a_linter_is_a_suspect(repo, subject):
    cause = add(repo, "feat: read headers", {"parser.py": PARSER}, "v1.0.0")
    change(repo, subject, "stream.read(size)", "stream.read(+size)")
    fix = change(repo, "fix: a huge size", "readline())\n    data = stream.read(+", "readline(9))\n    data = take(")
    assert repo.column("select earlier_hash from bug_origins where hash = ?", fix) == [cause]
