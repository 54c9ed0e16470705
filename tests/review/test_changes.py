"""Which change a review is about, in every state that a repository can be in."""

import os

import pytest

from gitledger import GitledgerError
from tests.review.shop import CART, FAULTY, FIXED, review, undone
from tests.support import Repo


def paths(repo, *arguments, **options):
    return sorted(each.path for each in review(repo, *arguments, **options).files)


def test_each_form_has_its_own_files(shop):
    shop.branch("topic")
    shop.commit("First", {"first.py": "a = 1\n", ".gitignore": "*.log\n"})
    shop.git("tag", "middle")
    shop.commit("Second", {"second.py": "b = 2\n"})
    shop.switch("main")
    shop.commit("Meanwhile", {"meanwhile.py": "c = 3\n"})
    shop.switch("topic")
    shop.write({"staged.py": "d = 4\n"})
    shop.git("add", "-A")
    shop.write({"new\nfile.py": "e = 5\n", "run.log": "ignored\n", "README.md": None})
    (shop.path / "link").symlink_to("nowhere")
    Repo.create(shop.path / "nested")
    loose = ["README.md", "link", "new\nfile.py", "second.py", "staged.py"]
    assert paths(shop) == sorted([".gitignore", "first.py", *loose])
    assert paths(shop, "middle") == loose
    assert paths(shop, "main..middle") == paths(shop, "main...middle") == [".gitignore", "first.py"]
    assert paths(shop, staged=True) == ["staged.py"]
    assert "not both" in shop.run("review", "main", "--staged", status=4).stderr
    assert "unknown revision 'nope'" in shop.run("review", "nope", status=4).stderr


def test_the_main_branch_is_that_of_the_origin(shop, fix):
    clone = shop.clone("clone")
    clone.commit("Tidy", {CART: FAULTY})
    assert undone(clone) == [fix]
    shop.git("branch", "-m", "trunk")
    assert not (found := review(shop)).is_complete
    assert "no main branch" in found.remarks[0]


def test_it_writes_nothing_and_runs_no_program_of_the_users(shop, fix, tmp_path):
    script = tmp_path / "hooks/post-index-change"
    script.parent.mkdir()
    script.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    script.chmod(0o755)
    shop.write({".gitattributes": "*.py diff=own\n", CART: FAULTY, "copy.md": "A shop\n"})
    for key in ("diff.external", "diff.own.command", "diff.own.textconv", "core.fsmonitor"):
        shop.git("config", key, str(script))
    shop.git("config", "core.hooksPath", str(script.parent))
    shop.git("config", "core.splitIndex", "true")
    os.utime(shop.path / "README.md")

    def state():
        return {path: path.lstat().st_mtime_ns for path in shop.path.rglob("*") if "gitledger" not in path.parts}

    before = state()
    assert (undone(shop), undone(shop, staged=True)) == ([fix], [])
    assert state() == before
    assert not (tmp_path / "ran").exists()


def test_a_checkout_with_crlf_has_changed_only_what_was_edited(shop, fix):
    clone = shop.clone("clone", "-c", "core.autocrlf=true")
    assert b"\r\n" in (clone.path / CART).read_bytes()
    assert clone.run("review").stdout == "Review of the work since the fork from origin/HEAD: nothing has changed.\n"
    clone.write({CART: FAULTY.replace("\n", "\r\n")})
    assert [(each.hash, each.line) for each in review(clone).undone] == [(fix, 3)]


def test_conflicts_are_named_and_what_is_merged_in_is_no_part_of_the_work(shop):
    shop.branch("topic")
    shop.commit("Ours", {"README.md": "Our shop\n", "ours.py": "a = 1\n"})
    shop.switch("main")
    shop.commit("Theirs", {"README.md": "Their shop\n", "theirs.py": "b = 2\n"})
    shop.switch("topic")
    shop.git("merge", "main", check=False)
    found = review(shop)
    assert ([each.path for each in found.files], found.is_complete) == (["ours.py"], False)
    assert found.remarks == ["Left out for conflicts that are not resolved yet: README.md."]
    assert review(shop, staged=True).remarks == found.remarks


def test_before_the_first_commit_every_file_is_new(repo):
    assert paths(repo) == []
    repo.write({"app.py": "a = 1\n", "logo.png": b"\0"})
    repo.git("add", "app.py")
    assert (paths(repo), paths(repo, staged=True), review(repo).base) == (["app.py", "logo.png"], ["app.py"], None)


def test_a_bare_repository_has_ranges_only(shop, fix):
    shop.branch("topic")
    shop.commit("Tidy", {CART: FAULTY})
    bare = shop.clone("bare", "--bare")
    assert undone(bare, "main..topic") == undone(bare) == [fix]
    with pytest.raises(GitledgerError, match="bare"):
        review(bare, staged=True)


def test_a_shallow_clone_never_hears_that_all_is_well(shop):
    shop.branch("topic")
    shop.commit("Tidy", {CART: FAULTY})
    shop.switch("main")
    clone = shop.clone("clone", "--depth=1", "--no-single-branch")
    clone.write({CART: FAULTY})
    said = clone.run("review").stdout
    assert said.splitlines()[0].endswith("1 file. The review is incomplete.")
    assert "git fetch --unshallow" in said
    assert clone.json("review")["is_complete"] is False
    assert "git fetch --unshallow" in clone.run("review", "main..origin/topic", status=4).stderr


def test_a_huge_change_is_read_in_part_and_says_so(shop, fix, monkeypatch):
    monkeypatch.setattr("gitledger.topics.review.reading.MOST_BYTES_OF_PATCHES", 1 << 20)
    monkeypatch.setattr("gitledger.git.uncommitted.LARGEST_FILE_BYTES", 1 << 22)
    shop.write({f"a/{n}.py": f"n = {n}\n" for n in range(5)} | {CART: FAULTY, "dump.bin": bytes(5 << 20)})
    shop.write({"a/0.py": "n = 0\n" * 400_000})
    found = review(shop)
    assert ([each.hash for each in found.undone], len(found.files), found.is_complete) == ([fix], 6, False)
    assert found.remarks == ["Left out the lines of files that are too large: a/0.py, dump.bin."]
    assert shop.run("review").stdout.splitlines()[0].endswith("It undoes 1 earlier commit. The review is incomplete.")


def test_a_fix_whose_content_git_lacks_is_not_passed_over_in_silence(shop, fix):
    shop.commit("Go on", {CART: FIXED + "LIMIT = 5\n"})
    shop.write({CART: FAULTY + "LIMIT = 5\n"})
    assert undone(shop) == [fix]
    shop.lose(f"{fix}:{CART}")
    found = shop.ledger.review()
    assert (found.undone, found.is_complete) == ([], False)
    assert fix[:7] in found.remarks[0]


def files_of_git(repo):
    return {path: path.lstat().st_mtime_ns for path in (repo.path / ".git").rglob("*") if "gitledger" not in path.parts}


def test_no_filter_keeps_a_copy_of_a_new_file_and_an_edited_one_is_still_filtered(shop, fix):
    shop.git("config", "filter.keep.clean", "tee .git/kept")
    shop.git("config", "filter.keep.required", "true")
    shop.git("config", "filter.plain.clean", "sed s/TOTAL/sum/")
    shop.commit("Filter", {".gitattributes": "*.bin filter=keep\n*.py filter=plain\n"})
    shop.write({"new.bin": "large\n", CART: FAULTY.replace("sum", "TOTAL")})
    before = files_of_git(shop)
    assert [(each.hash, each.line) for each in review(shop).undone] == [(fix, 3)]
    assert (paths(shop), files_of_git(shop)) == (["new.bin", CART], before)


@pytest.mark.parametrize("staged", [True, False])
def test_a_sparse_index_is_not_expanded_into_the_object_store(shop, fix, staged):
    shop.git("sparse-checkout", "set", "--cone", "--sparse-index", "shop")
    shop.write({CART: FAULTY})
    shop.git("add", CART)
    before = files_of_git(shop)
    assert (undone(shop, staged=staged), paths(shop, staged=staged)) == ([fix], [CART])
    assert files_of_git(shop) == before


def test_a_folder_may_be_moved_and_leave_a_link_in_its_place(shop, fix):
    (shop.path / "shop").rename(shop.path / "store")
    (shop.path / "shop").symlink_to("store")
    shop.write({"store/cart.py": FAULTY})
    assert (paths(shop), undone(shop)) == (["shop", "store/cart.py"], [fix])


@pytest.mark.parametrize("setting", [{}, {".gitattributes": "* text=auto\n"}])
def test_a_file_that_was_committed_with_crlf_keeps_it(shop, fix, setting):
    shop.commit("Use CRLF", {CART: FIXED.replace("\n", "\r\n")})
    shop.git("config", "core.autocrlf", "false" if setting else "input")
    shop.write(setting | {CART: FAULTY.replace("\n", "\r\n")})
    assert [(each.hash, each.line) for each in review(shop).undone] == [(fix, 3)]


def test_a_hook_may_be_given_an_index_anywhere_but_in_another_repository(shop, fix, tmp_path, monkeypatch):
    other = shop.copy(tmp_path / "other")
    shop.write({CART: FAULTY})
    monkeypatch.setenv("GIT_INDEX_FILE", str(tmp_path / "index"))
    shop.git("add", "-A")
    assert undone(shop, staged=True) == [fix]
    (tmp_path / "index").replace(shop.path / ".git/index")
    monkeypatch.setenv("GIT_INDEX_FILE", str(shop.path / ".git/index"))
    assert undone(other, staged=True) == []
