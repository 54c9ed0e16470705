"""The audit's laws about releases, on generated histories."""

import random

import pytest

from benchmarks.answers import audit, bugs, releases
from benchmarks.releases import release_disagreements
from gitledger import sqlfiles
from gitledger.topics.notes import writing
from gitledger.topics.releases import contents
from tests.support import HOUR, Repo, assert_equals_fresh_index, edited, lines

LAWS = [
    *(releases.releases_bring_gits_range, releases.changed_source_has_notes),
    *(bugs.affected_releases_are_gits, bugs.a_line_that_got_a_fix_had_the_bug, bugs.likely_lies_within_listed),
]
FILES = {"v": "src/a.py", "cart@": "libs/basket/a.js"}


class History:
    """A root and a package, with maintenance branches, merges upwards, cherry-picks and tags that move."""

    def __init__(self, path, seed):
        self.repo, self.chance = Repo.create(path), random.Random(seed)
        self.repo.commit(
            "Start", dict.fromkeys(FILES.values(), lines(200)) | {"libs/basket/package.json": '{"name": "cart"}'}
        )
        self.unused_lines, self.patches, self.fixes = iter(range(0, 200, 5)), [], []
        self.features = {prefix: [] for prefix in FILES}
        self.release_line()

    def change(self, subject, prefix, line):
        name = FILES[prefix]
        text = edited((self.repo.path / name).read_text(), **{f"line_{line}": self.repo.clock})
        return self.repo.commit(f"{subject} in line {line} at {self.repo.clock}", {name: text})

    def tag(self, version):
        for prefix in FILES:
            self.repo.git("tag", prefix + version)

    def add_feature(self):
        prefix, line = self.chance.choice(list(FILES)), next(self.unused_lines)
        self.change(self.chance.choice(["feat: an option", "refactor: a name", "chore: a parser"]), prefix, line)
        self.features[prefix].append(line)

    def fix(self):
        prefix = self.chance.choice([each for each, own in self.features.items() if own])
        self.fixes.append(self.change("fix: a crash", prefix, self.chance.choice(self.features[prefix])))

    def release_line(self):
        minor = len(self.patches)
        if self.chance.random() < 0.5:
            self.tag(f"1.{minor}.0-rc.1")
        self.add_feature()
        self.tag(f"1.{minor}.0")
        self.repo.git("branch", f"1.{minor}.x")
        self.patches.append(0)

    def release_patch(self, minor):
        self.patches[minor] += 1
        self.tag(f"1.{minor}.{self.patches[minor]}")

    def backport(self):
        minor = self.chance.randrange(len(self.patches))
        self.fix()
        self.repo.switch(f"1.{minor}.x")
        self.repo.clock += HOUR
        self.repo.git("cherry-pick", "-x", "-Xtheirs", self.fixes[-1])
        self.release_patch(minor)
        self.repo.switch("main")

    def merge_upwards(self):
        oldest = self.chance.randrange(len(self.patches))
        self.repo.switch(f"1.{oldest}.x")
        self.change("fix: a hang", self.chance.choice(list(FILES)), next(self.unused_lines))
        self.release_patch(oldest)
        for minor in range(oldest + 1, len(self.patches) + 1):
            self.repo.switch(f"1.{minor}.x" if minor < len(self.patches) else "main")
            self.repo.clock += HOUR
            self.repo.git("merge", "-q", "--no-ff", "--no-edit", "-Xours", f"1.{minor - 1}.x")
            if minor < len(self.patches):
                self.release_patch(minor)

    def move_tag(self):
        self.repo.ledger.update()
        name = self.chance.choice(self.repo.git("tag").split())
        self.repo.git("tag", "-f", name, self.chance.choice(self.repo.git("rev-list", "--all").split()))

    def grow(self):
        steps = [self.add_feature, self.fix, self.release_line, self.backport, self.merge_upwards] * 3
        steps += [self.move_tag] * 2
        self.chance.shuffle(steps)
        for step in steps:
            step()
        return self.repo


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    return History(tmp_path_factory.mktemp("laws") / "repo", seed=0).grow()


def assert_laws_hold(repo):
    findings = audit(repo.ledger, size=99, laws=LAWS).values()
    assert [difference for _, differences in findings for difference in differences] == []
    assert all(count for count, _ in findings)
    assert release_disagreements(repo.ledger, repo.path) == 0


def test_the_laws_hold_and_updates_equal_a_fresh_index(history):
    assert_laws_hold(history)
    assert history.value("select count(*) from affected_releases")
    assert_equals_fresh_index(history)


@pytest.mark.parametrize("seed", [1, 2])
def test_the_laws_hold_on_other_histories(tmp_path, seed):
    assert_laws_hold(History(tmp_path / "repo", seed).grow())


def differences(repo, law):
    [(_, found)] = audit(repo.ledger, size=99, laws=[law]).values()
    return found


def test_a_wrong_range_is_found(history, tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "difference", lambda runs, _others: runs)
    copy = history.copy(tmp_path / "copy")
    copy.git("tag", "v9.0.0")
    assert differences(copy, releases.releases_bring_gits_range)


def test_a_release_that_is_wrongly_called_safe_is_found(history, tmp_path, monkeypatch):
    monkeypatch.setattr(contents, "histories", lambda *given, true=contents.histories: {
        tip: runs[-1:] for tip, runs in true(*given).items()
    })  # fmt: skip
    copy = history.copy(tmp_path / "copy")
    copy.git("tag", "v9.0.0")
    assert differences(copy, bugs.affected_releases_are_gits)


def test_a_line_that_got_a_fix_and_is_called_safe_is_found(history, monkeypatch):
    monkeypatch.setattr(bugs, "_affected", lambda _, fixes: {fix: {} for fix in fixes})
    assert differences(history, bugs.a_line_that_got_a_fix_had_the_bug)


def test_a_likely_release_that_is_not_listed_is_found(history, monkeypatch):
    ranges = f"from ({sqlfiles.query('lines.ranges')}) where is_likely"
    monkeypatch.setitem(sqlfiles.sections("lines/queries"), "ranges", ranges)
    assert differences(history, bugs.likely_lies_within_listed)


def test_empty_notes_are_found(history, monkeypatch):
    monkeypatch.setattr(writing, "gather_contributions", lambda *_: [])
    assert differences(history, releases.changed_source_has_notes)
