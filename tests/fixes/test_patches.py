"""`fixes --patch`: two patches that real `git apply` takes."""

import re

import pytest

from benchmarks.patches import tree_after, try_patches
from gitledger.topics.fixes.rust_tests import mark_test_lines, split_lines
from tests.support import edited, lines

CODE = "fn half(n: u8) -> u8 {\n    n / 3\n}\n"
FIXED = CODE.replace("3", "2")
OLD_TEST = "    #[test]\n    fn zero() {\n        assert_eq!(half(0), 0);\n    }\n"
NEW_TEST = '    #[test]\n    fn four() {\n        assert_eq!(half(4), 2, "{");\n    }\n'
AFTER = "\nfn after() {\n    old();\n}\n"


def module(*tests):
    return "\n#[cfg(test)]\nmod tests {\n" + "\n".join(tests) + "}\n"


def only_fix(repo, *options):
    [fix] = repo.json("fixes", "--patch", *options)
    return fix


def paths(patch):
    return re.findall(r"(?m)^diff --git \S+ b/(.*)", patch)


def changed(patch):
    return "".join(re.findall(r"(?m)^[-+](?![-+]{2} ).*\n", patch))


def test_the_implementation_and_the_tests_come_apart(repo):
    repo.commit(files={"src/a.py": lines(3), "tests/test_a.py": lines(2), "README.md": "Old\n"})
    files = {"src/a.py": lines(4), "tests/test_a.py": lines(3), "README.md": "New\n", "requirements.txt": "attrs\n"}
    repo.commit("fix: crash", files)
    fix = only_fix(repo)
    assert (paths(fix["patch"]), paths(fix["test_patch"])) == (["requirements.txt", "src/a.py"], ["tests/test_a.py"])
    assert all(try_patches(repo.path, fix).values())
    [record] = repo.ledger.patches(repo.ledger.fixes())
    assert (record.hash, record.patch, record.test_patch) == (fix["hash"], fix["patch"], fix["test_patch"])
    assert "patch" not in repo.json("fixes")[0]
    assert "test_patch:\ndiff --git a/tests/test_a.py" in repo.run("fixes", "--patch").stdout


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (CODE + module(OLD_TEST), FIXED + module(OLD_TEST, NEW_TEST)),
        (CODE + module(OLD_TEST), FIXED + module(NEW_TEST, OLD_TEST)),
        (CODE, FIXED + module(NEW_TEST)),
        (CODE + module(OLD_TEST) + AFTER, FIXED + module(OLD_TEST, NEW_TEST) + AFTER.replace("old", "new")),
        ((CODE + module(OLD_TEST)).replace("\n", "\r\n"), (FIXED + module(OLD_TEST, NEW_TEST)).replace("\n", "\r\n")),
        (CODE + module(OLD_TEST).rstrip(), FIXED + module(OLD_TEST, NEW_TEST).rstrip()),
    ],
    ids=["appended", "prepended", "first test", "code after the tests", "crlf", "no last newline"],
)
def test_rust_tests_inside_the_source_file_go_to_the_test_patch(repo, old, new):
    repo.commit(files={"src/lib.rs": old})
    repo.commit("fix: halve", {"src/lib.rs": new})
    fix = only_fix(repo)
    assert all(try_patches(repo.path, fix).values())
    assert ("n / 2" in changed(fix["patch"]), "four" in changed(fix["patch"])) == (True, False)
    assert ("n / 2" in changed(fix["test_patch"]), "four" in changed(fix["test_patch"])) == (False, True)
    for patch in (fix["patch"], fix["test_patch"]):
        text = repo.git("show", f"{tree_after(repo.path, fix['parent_hash'], patch)}:src/lib.rs").replace('"{"', "")
        assert text.count("{") == text.count("}")


def test_changes_that_touch_still_apply_alone(repo):
    repo.commit(files={"src/lib.rs": "use a;\n#[cfg(test)]\nuse b;\nuse c;\nuse d;\n"})
    repo.commit("fix: imports", {"src/lib.rs": "use aa;\n#[cfg(test)]\nuse bb;\nuse cc;\nuse d;\n"})
    fix = only_fix(repo)
    assert changed(fix["test_patch"]) == "-use b;\n+use bb;\n"
    assert try_patches(repo.path, fix)["each applies to the parent"]


def test_test_lines_are_found_by_brackets_outside_strings_and_comments():
    marked = """\
 const TEXT: &str = r#"
 #[test] "
 "#;
T
T/// About it.
T#[allow(unused)]
T#[cfg(all(unix, test))]
Tfn helper<A, B>(a: &'static str) -> [u8; 1] {
T    // }
T    let _ = ('}', "\\"}", '\\'');
T}
 struct Counter {
T    #[cfg(test)]
T    calls: Vec<u8>,
     total: u8,
T    #[cfg(test)]
T    last: u8
 }
 #[cfg(not(test))]
 fn quoting() {
     #[test]
     fn quoted() {}
 }
T#[tokio::test(flavor = "multi_thread")]
Tasync fn works() {}
"""
    source = "".join(line[1:] for line in split_lines(marked))
    assert mark_test_lines(source) == [line[0] == "T" for line in split_lines(marked)]


def test_every_kind_of_change_applies(repo):
    before = {
        "old.c": lines(9),
        "gone.c": lines(2, "g"),
        "latin.c": b"caf\xe9;\n",
        "link.c": "x",
        "tests/a.bin": b"\0a",
    }
    repo.commit(files=before | {'q "é".c': "diff --end\n"})
    (repo.path / "link.c").unlink()
    (repo.path / "link.c").symlink_to("new.c")
    after = {"old.c": None, "new.c": lines(10), "gone.c": None, "latin.c": b"th\xe9;\n" * 99, "tests/a.bin": b"\0b"}
    head = repo.commit("fix: all at once", after | {'q "é".c': "diff --end\nx", "new.rs": CODE + module(OLD_TEST)})
    fix = only_fix(repo)
    tree = tree_after(repo.path, fix["parent_hash"], fix["patch"], fix["test_patch"])
    assert tree == repo.git("rev-parse", f"{head}^{{tree}}")


def test_a_root_has_a_patch_and_a_merge_only_that_of_its_own_files(repo):
    repo.commit("fix: start", {"a.py": lines(3)})
    repo.branch("side")
    repo.commit(files={"b.py": lines(3, "b")})
    repo.switch("main")
    repo.merge("side", {"a.py": lines(4)}, "Fix a crash while merging")
    found = repo.json("fixes", "--patch")
    assert [(paths(fix["patch"]), fix["test_patch"]) for fix in found] == [(["a.py"], "")] * 2
    assert all(all(try_patches(repo.path, fix).values()) for fix in found)


def test_a_patch_that_git_cannot_give_is_null(repo):
    for count in range(1, 6):
        repo.commit(f"fix: case {count}", {"a.py": lines(count)})
    shallow = repo.clone("shallow", "--depth=2")
    repo.lose("HEAD~2:a.py")
    assert [bool(fix["patch"]) for fix in repo.json("fixes", "--patch")] == [True, False, False, True, True]
    assert [fix["test_patch"] for fix in shallow.json("fixes", "--patch")] == ["", None]
    assert [fix["reverts_cleanly"] for fix in shallow.json("fixes", "--patch")] == [True, None]


def test_a_patch_reverts_cleanly_while_head_has_its_lines(repo):
    repo.commit(files={name: lines(30, name[0]) for name in ("kept.py", "rewritten.py", "gone.py", "lost.py")})
    for name in ("kept.py", "rewritten.py", "gone.py", "lost.py"):
        repo.commit(f"fix: {name}", {name: edited(lines(30, name[0]), **{f"{name[0]}_20": 0})})
    later = {name: "first = 1\n" + (repo.path / name).read_text() for name in ("kept.py", "lost.py")}
    repo.commit("More", later | {"rewritten.py": edited(lines(30, "r"), r_20=1), "gone.py": None})
    repo.ledger.update()
    repo.lose("HEAD:lost.py")
    repo.write({"kept.py": "The work tree does not count.\n"})
    index = (repo.path / ".git/index").read_bytes()

    assert {fix["subject"]: fix["reverts_cleanly"] for fix in repo.json("fixes", "--patch")} == {
        "fix: kept.py": True,
        "fix: rewritten.py": False,
        "fix: gone.py": False,
        "fix: lost.py": None,
    }
    assert "fix: kept.py\nreverts cleanly: yes\n" in repo.run("fixes", "--patch").stdout
    assert (repo.path / ".git/index").read_bytes() == index


def test_only_security_fixes_are_listed_if_asked_and_the_patches_keep_their_columns(repo):
    repo.commit("fix: rounding")
    repo.commit("Bound the length (CVE-2031-1234)")
    assert only_fix(repo, "--security")["advisories"] == ["CVE-2031-1234"]
    assert "fix_key,patch,test_patch," in repo.run("fixes", "--patch", "--format", "csv").stdout
