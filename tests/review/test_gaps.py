"""A review that has not read everything says so, in its verdict, in `is_complete` and in its exit status."""

import os
import random
import subprocess
from unittest import mock

import pytest
from attrs import evolve

from gitledger.catalog import LAYERS
from tests.review.shop import CART, FAULTY, FIXED, review, undone
from tests.support import GITLEDGER, Repo

BOTH = ("--fail-on", "undone,incomplete")


def test_a_script_can_tell_a_finding_an_incomplete_review_and_an_error_apart(shop, monkeypatch):
    shop.run("review", *BOTH)
    clone = shop.clone("clone", "--depth=1")
    clone.run("review", "--fail-on", "undone")
    assert "--unshallow" in clone.run("review", "--fail-on", "undone", "--fail-on", "Incomplete", status=3).stderr
    shop.write({CART: FAULTY})
    shop.run("review", "--fail-on", "incomplete")
    shop.git("branch", "-m", "trunk")
    shop.run("review", *BOTH, status=1)
    shop.run("review", "--fail-on", "incomplete", status=3)
    shop.run("review", "nope", *BOTH, status=4)
    shop.run("review", "-C", "/", status=4)
    assert "not 'all'" in shop.run("review", "--fail-on", "undone,all", status=2).stderr
    monkeypatch.setattr("gitledger.topics.review.reviewing.read_change", mock.Mock(side_effect=KeyError))
    with mock.patch("sys.excepthook") as shows_the_traceback:
        shop.run("review", *BOTH, status=4)
    assert shows_the_traceback.call_args.args[0] is KeyError


def test_a_reader_that_leaves_early_does_not_turn_a_finding_into_success(shop):
    shop.write({CART: FAULTY})
    reading, writing = os.pipe()
    os.close(reading)
    assert subprocess.run([*GITLEDGER, "review", *BOTH], cwd=shop.path, stdout=writing, stderr=writing).returncode == 1
    os.close(writing)


@pytest.mark.parametrize("options", [(), ("--no-single-branch",)])
def test_where_a_shallow_clone_has_no_fork_the_comment_says_why(shop, options):
    shop.branch("topic")
    shop.commit("Harmless")
    clone = shop.clone("clone", "--depth=1", *options)
    comment = clone.run("review", "origin/main..HEAD", "--format", "markdown", "--fail-on", "undone", status=4).stdout
    assert comment.startswith("The review failed, so nothing was checked: ")
    assert "`fetch-depth: 0`" in comment


@pytest.mark.parametrize("target", [None, "origin/main..HEAD"])
@pytest.mark.parametrize("kept", ["tree:0", "blob:none"])
def test_a_partial_clone_is_incomplete(shop, kept, target):
    shop.branch("topic")
    shop.commit("Tidy", {CART: FAULTY})
    shop.switch("main")
    found = review(shop.clone("clone", f"--filter={kept}", "--branch=topic"), target)
    assert not found.is_complete
    assert "without `--filter`" in found.remarks[0]


def test_a_file_that_git_takes_for_binary_is_a_gap_only_if_it_was_fixed(shop):
    shop.commit("Add", {"tool.cs": FAULTY.encode("utf-16"), "logo.png": b"\0a"})
    shop.commit("fix: crash in the tool", {"tool.cs": FIXED.encode("utf-16")})
    for count in range(1, 8):
        shop.commit("Go on", {"tool.cs": (FIXED + "a" * count).encode("utf-16")})
    shop.write({"logo.png": b"\0b"})
    assert review(shop).is_complete
    shop.write({"tool.cs": (FAULTY + "a" * 7).encode("utf-16")})
    assert review(shop).remarks == [
        "Left out files that were fixed before, and that git takes for binary, as it does UTF-16: tool.cs."
    ]


def test_a_submodule_must_be_seen_to_go_forward(shop):
    inner = Repo.create(shop.path / "inner")
    first, second, third = (inner.commit() for _ in range(3))
    inner.switch(second)
    shop.commit("Add the submodule", {})
    inner.switch(third)
    assert ([each.path for each in review(shop).files], review(shop).is_complete) == (["inner"], True)
    inner.switch(first)
    assert "submodules that go back" in review(shop).remarks[0]
    shop.commit("Go back", {})
    assert "inner" in review(shop, "HEAD~..HEAD").remarks[0]


def test_renames_that_git_does_not_seek_are_a_gap(shop, monkeypatch):
    monkeypatch.setattr("gitledger.git.diffs.RENAME_LIMIT", 0)
    shop.write({CART: None, "other.py": "a = 1\n"})
    assert "which were moved and edited" in review(shop).remarks[0]


def test_a_ledger_that_an_older_release_wrote_is_a_gap_until_it_is_updated(shop):
    with mock.patch(
        "gitledger.catalog.LAYERS", [each if each.name != "changes" else evolve(each, version=99) for each in LAYERS]
    ):
        assert "an older release" in shop.ledger.review().remarks[0]


def test_hundreds_of_files_are_all_read(shop, fix):
    shop.commit("Add", {f"parts/p{n}.py": "a = 1\n" for n in range(400)})
    shop.commit("fix: crash in all parts", {f"parts/p{n}.py": "a = 2\n" for n in range(400)})
    shop.commit("fix: crash in all parts again", {f"parts/p{n}.py": "a = 2\nb = 3\n" for n in range(400)})
    shop.write({f"parts/p{n}.py": "a = 2\nb = 3\nc = 4\n" for n in range(400)} | {CART: FAULTY})
    assert (undone(shop), review(shop).is_complete) == ([fix], True)


class History:
    """Files of small functions, of which one gets a fix that no later commit touches. Its neighbours they may."""

    FIXES = (
        (["if n > m: cut()"], ["if n >= m: cut()"]),
        (["x = n"], ["x = n - 1"]),
        ([], ["if not stream:", "    return None"]),
        ([], ["flush(stream, everything=True)"]),
        (["stream.clear_all_buffers()"], []),
        (["a = load(n)", "n = a.next"], ["n = a.next", "a = load(n)"]),
        (["if late:", "    warn()", "    close()"], ["if late:", "    warn()", "close()"]),
        (["size = 0"], [f"size_{n} = measure(stream, part_{n}, with_its_header=True)" for n in range(400)]),
    )

    def __init__(self, dice):
        self.dice, self.count = dice, 0
        self.files = {
            f"src/f{n}.py": [[[self.word()] for _ in range(5)] for _ in range(3)]
            for n in range(dice.choice([1, 2, 35]))
        }
        self.faulty, self.fixed = dice.choice(self.FIXES)
        self.is_fixed, self.commits = False, []

    def word(self):
        self.count += 1
        return f"step_{self.count}(item)"

    def tree(self):
        own = self.fixed if self.is_fixed else self.faulty
        return {
            path: "".join(
                f"def work_{n}(item):\n"
                + "".join(f"    {line}\n" for part in (*body[:2], own * (n == 1), *body[2:]) for line in part)
                + "\n"
                for n, body in enumerate(functions)
            ).encode()
            for path, functions in self.files.items()
        }

    def commit(self, message):
        self.commits.append((message, dict.fromkeys(self.commits[-1][1] if self.commits else ()) | self.tree()))
        self.commits[-1] = (
            message,
            {path: text for path, text in self.commits[-1][1].items() if text or self.commits[-2][1][path]},
        )

    def go_on(self, count):
        for _ in range(count):
            path = self.dice.choice(sorted(self.files))
            if self.dice.random() < 0.1:
                self.files[f"src/g{self.count}.py"] = self.files.pop(path)
                self.word()
            else:
                # Lines that are gone, or have traded places, are known only by those beside them.
                places = (
                    range(5)
                    if self.fixed and sorted(map(str.strip, self.fixed)) != sorted(map(str.strip, self.faulty))
                    else (0, 3, 4)
                )
                self.dice.choice(self.files[path])[self.dice.choice(places)] = [self.word()]
            self.commit(self.dice.choice(["fix: a crash", "fix: a leak", "Go on"]))


def unpack_trees_and_blobs(clone):
    """Give each object a file of its own, and return those that are no commits."""
    [pack] = clone.path.glob(".git/objects/pack/*.pack")
    content = pack.read_bytes()
    for file in pack.parent.iterdir():
        file.unlink()
    clone.git("unpack-objects", "-q", stdin=content)
    return [line.split()[0] for line in clone.git("rev-list", "--objects", "main").splitlines() if " " in line]


@pytest.mark.parametrize("seed", range(25))
def test_an_exact_reversal_is_named_or_declared_unread_whatever_is_taken_away(repo, monkeypatch, seed):
    history = History(dice := random.Random(seed))
    history.commit("Start")
    history.go_on(dice.randrange(3))
    history.is_fixed = True
    history.commit("fix: the wrong result")
    history.go_on(dice.randrange(16))
    history.is_fixed = False
    history.commit("Tidy up")
    repo.import_commits(history.commits)
    fix = repo.git("rev-parse", ":/the wrong result")
    whole = review(repo, "main~..main")
    assert (fix in {each.hash for each in whole.undone}, whole.is_complete) == (True, True)

    # Mostly one thing is taken, so that no gap hides the lack of another.
    ways = ["depth", "a filter", "room", "any objects", "the fix's objects"]
    taken = {ways[seed % len(ways)], *dice.sample(ways, dice.choice([0, 0, 1]))}
    options = [f"--depth={dice.randrange(2, 12)}"] * ("depth" in taken)
    options += [dice.choice(["--filter=blob:none", "--filter=tree:1"])] * ("a filter" in taken)
    clone = repo.clone("clone", "--no-checkout", *options)
    if taken & {"any objects", "the fix's objects"} and "a filter" not in taken:
        objects = unpack_trees_and_blobs(clone)
        if dice.random() < 0.7:
            clone.ledger.update()
        if "the fix's objects" in taken:
            objects = sorted(set(objects).intersection(repo.git("diff-tree", "-r", fix).split())) or objects
        for name in dice.sample(objects, dice.choice([1, len(objects) // 3 + 1, len(objects)])):
            clone.lose(name)
    if "room" in taken:
        monkeypatch.setattr("gitledger.topics.review.reading.MOST_BYTES_OF_PATCHES", dice.choice([100, 400, 3000]))
    found = review(clone, "main~..main")
    assert fix in {each.hash for each in found.undone} or not found.is_complete


def test_a_fix_of_nothing_but_line_endings_is_declared_unread(shop):
    shop.commit("Add", {"run.sh": "set -e\r\n" + "\n" * 8})
    mended = shop.commit("Use LF", {"run.sh": "set -e\n" + "\n" * 8})
    shop.commit(
        "Go on", {"run.sh": "set -e\n" + "\n" * 8 + "make\n", "gitledger.toml": f'fixes.confirmed = ["{mended}"]'}
    )
    shop.write({"run.sh": "set -e\r\n" + "\n" * 8 + "make\n"})
    assert review(shop).remarks[0].endswith(f"only of line endings: {mended[:7]}.")
