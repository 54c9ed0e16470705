"""`show REV:PATH` and `show REV:PATH:LINE`, and a patch that applies."""

import os
import subprocess

import pytest

from benchmarks.trials import GITLEDGER
from gitledger import GitledgerError
from tests.support import edited, lines

OLD = edited(lines(30), line_11="total()")


@pytest.fixture(scope="module")
def project(shared_repo):
    """A release, a patch release on a branch, and a file that has been moved and mended since."""
    repo = shared_repo
    repo.started = repo.commit("Start", {"shop/cart.py": lines(30), "gone.py": "a = 1\n", "tests/cart.py": "t = 1\n"})
    repo.written = repo.commit("Add up", {"shop/cart.py": OLD}, "Bo")
    repo.git("tag", "v1.0.0")
    repo.branch("stable")
    repo.patched = repo.commit("fix: a typo", {"shop/cart.py": edited(OLD, line_20="patched()")})
    repo.git("tag", "v1.0.1")
    repo.switch("main")
    repo.move("shop/cart.py", "src/shop/basket.py", files={"gone.py": None})
    later = "import os\n" + edited(OLD, line_11="total() or 0").replace("line_25 = 25\n", "")
    repo.mended = repo.commit("fix: a crash on an empty cart", {"src/shop/basket.py": later})
    repo.ledger.update()
    return repo


def hashes(found, part):
    return [each["hash"] for each in found[part]]


@pytest.mark.parametrize(
    "name",
    ["v1.0.0:shop/cart.py:12", "1.0.0:/venv/lib/python3.11/site-packages/shop/cart.py:12", "stable~:shop/cart.py#L12"],
)
def test_a_line_of_a_release_has_its_writer_and_what_became_of_it(project, name):
    found = project.json("show", name)
    assert (found["kind"], found["path"], found["text"]) == ("lines", "shop/cart.py", "line_11 = total()")
    assert (found["hash"], found["as_of"], found["person"]) == (project.written, project.written, "Bo")
    assert (hashes(found, "earlier_changes"), hashes(found, "later_changes")) == ([project.started], [project.mended])
    assert found["at_head"] == "changed or moved; in their place is src/shop/basket.py:13"
    assert any("was taken for shop/cart.py" in remark for remark in found["remarks"]) == ("venv" in name)


def test_a_file_that_the_repository_lacks_is_not_called_empty(repo):
    old = repo.commit(files={"a.py": lines(3)})
    repo.commit(files={"a.py": lines(4)})
    repo.lose(f"{old}:a.py")
    assert "lacks the content" in repo.run("show", f"{old}:a.py:2", status=1).stderr
    assert repo.json("show", f"{old}:a.py")["remarks"] == ["The repository lacks its content."]
    repo.lose(f"{old}^{{tree}}")
    assert "lacks the files of" in repo.run("show", f"{old}:a.py", status=1).stderr


def test_a_branch_does_not_hide_a_function_in_a_namespace_of_its_name(repo):
    repo.commit(files={"a.cpp": "namespace main { int total() { return 1; } }\n"})
    assert repo.json("show", "main::total")["kind"] == "function"


@pytest.mark.parametrize(
    ("name", "at_head"),
    [
        ("v1.0.0:shop/cart.py:1-3", "the same, at src/shop/basket.py:2-4"),
        ("v1.0.0:shop/cart.py:26", "removed or moved"),
        ("v1.0.0:gone.py:1", "the file is gone"),
    ],
)
def test_lines_stay_or_go(project, name, at_head):
    assert project.json("show", name)["at_head"] == at_head


def test_a_release_on_another_branch_has_its_own_lines_and_commits(project):
    line, file = project.json("show", "v1.0.1:shop/cart.py:21"), project.json("show", "v1.0.1:shop/cart.py")
    assert (line["text"], line["hash"], line["releases"][0]["release"]) == (
        "line_20 = patched()",
        project.patched,
        "v1.0.1",
    )
    assert hashes(file, "commits") == [project.patched, project.written, project.started]
    assert (hashes(file, "fixes"), hashes(file, "later_fixes")) == ([project.patched], [project.mended])


def test_a_file_has_its_text_and_no_later_commit(project):
    found = project.json("show", "v1.0.0:shop/cart.py")
    assert (found["kind"], found["text"], found["line_count"], found["commit_count"]) == ("file", OLD[:-1], 30, 2)
    assert found["paths_at_head"] == ["src/shop/basket.py"]
    assert "Fixes to it since then, on HEAD (1)" in project.run("show", "v1.0.0:shop/cart.py").stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("v1.0.0:src/other.py", "v1.0.0 has no file 'src/other.py'"),
        ("v1.0.0:/x/site-packages/other/cart.py:1", "v1.0.0 has no file"),
        ("v1.0.0:/go/pkg/mod/example.com/them/other@v1.9.0/gone.py:1", "v1.0.0 has no file"),
        ("v1.0.0:shop/cart.py:total", "v1.0.0 has no file"),
        ("v1.0.0:cart.py:1", "may be several files of v1.0.0: shop/cart.py, tests/cart.py"),
        ("v1.0.0:shop/cart.py:31", "has 30 lines of text at v1.0.0"),
        ("v9:shop/cart.py:1", "history has no"),
    ],
)
def test_what_was_not_there_is_named(project, name, cause):
    with pytest.raises(GitledgerError, match=cause):
        project.ledger.show(name)


def test_a_piped_patch_applies_whatever_the_files_hold(repo):
    before = {
        "tabs.go": "\ta\n",
        "crlf.bat": "a\r\n",
        "page.el": "\f\n",
        "latin.txt": b"\xe9\n",
        "colour.txt": "\x1b[0m\n",
    }
    start = repo.commit("Start", before | {"logo": "\0a", "gone.txt": b"\xff\n", "link": b"\xfe\n"})
    (repo.path / "link").unlink()
    os.symlink("tabs.go", repo.path / "link")  # noqa: PTH211
    repo.commit(
        "Edit\n\n--- a/b\n@@ -1 +1 @@",
        {path: text * 2 for path, text in before.items()} | {"logo": "\0b", "gone.txt": None},
    )
    with (repo.path.parent / "patch").open("wb") as file:
        subprocess.run([*GITLEDGER, "show", "HEAD", "--patch"], cwd=repo.path, stdout=file, check=True)
    printed, tree = (repo.path.parent / "patch").read_bytes(), repo.git("rev-parse", "HEAD^{tree}")
    assert (b"\x1b" in printed, b"# +\\xe9\n" in printed, b"+\ta\n" in printed) == (False, True, True)
    repo.switch(start)
    repo.git("apply", "--index", stdin=printed)
    assert repo.git("write-tree") == tree
