"""Which versions have a bug."""

import pytest

from tests.support import HOUR, edited, lines


@pytest.fixture(scope="module")
def channel(shared_repo):
    """A bug from 1.1.0 on, whose cause is backported to two old lines, and whose fix reaches some lines."""
    repo = shared_repo

    def change(message, **values):
        return repo.commit(message, {"chan/a.py": edited((repo.path / "chan/a.py").read_text(), **values)})

    def release(version):
        repo.commit(f"Release {version}", {f"chan/notes/{version}.txt": ""})
        repo.git("tag", f"chan-{version}")
        repo.git("branch", version)

    def pick(commit):
        repo.clock += HOUR
        repo.git("cherry-pick", "-x", commit)
        return repo.head()

    repo.commit("Start", {"chan/a.py": lines(30), "util/b.py": lines(3)})
    release("0.9.0")
    release("1.0.0")
    repo.cause = change("feat: add len", line_5="len()")
    release("1.1.0")
    release("1.2.0")
    repo.git("tag", "util-1.0.0")
    release("1.3.0")
    repo.switch("0.9.0")
    copy = pick(repo.cause)
    release("0.9.1")
    repo.commit(f'Revert "feat: add len"\n\nThis reverts commit {copy}.', {"chan/a.py": lines(30)})
    release("0.9.2")
    repo.switch("1.1.0")
    repo.fix = change("fix: underflow in len", line_5="checked_len()")
    release("1.1.1")
    repo.switch("1.2.0")
    repo.backport = pick(repo.fix)
    release("1.2.1")
    repo.switch("main")
    release("1.3.1")
    repo.merge("1.1.0")
    release("1.4.0")
    repo.open_fix = change("fix: overflow in len", line_5="safe_len()")
    change("feat: add more", line_20="more()")
    repo.early_fix = change("fix: crash in more", line_20="less()")
    repo.ledger.update(layers=["lines"])
    return repo


def ranges(repo, commit, part="likely_affected"):
    return [(row["versions"], row["fixed_in"]) for row in repo.json("show", commit)[part]]


def test_the_view_counts_copies_and_reverts_and_only_the_package(channel):
    query = "select release, earlier_hash, series, is_likely from affected_releases where hash = ? order by release"
    likely = ("0.9.1", "1.1.0", "1.2.0", "1.3.0", "1.3.1")
    wanted = [(f"chan-{each}", channel.cause, "chan", each in likely) for each in (*likely, "0.9.0", "0.9.2", "1.0.0")]
    assert channel.rows(query, channel.fix) == sorted(wanted)


def test_show_gives_ranges_for_an_advisory(channel):
    backported = [(">= 1.2.0, < 1.2.1", "chan-1.2.1"), (">= 1.3.0, < 1.4.0", "chan-1.4.0")]
    likely = [("= 0.9.1", None), (">= 1.1.0, < 1.1.1", "chan-1.1.1"), *backported]
    assert ranges(channel, channel.fix) == ranges(channel, channel.backport) == likely
    assert ranges(channel, channel.fix, "affected") == [(">= 0.9.0, < 1.1.1", "chan-1.1.1"), *backported]
    text = channel.run("show", channel.fix, "--limit", "1").stdout
    assert text.count("chan-1.3.0  to chan-1.3.1  fixed in chan-1.4.0") == 2
    assert "The likely range is an estimate." in text


def test_a_fix_that_is_not_released_and_a_bug_that_likely_never_was(channel):
    assert ranges(channel, channel.open_fix, "affected") == [(">= 0.9.0", None)]
    found = channel.ledger.show(channel.early_fix)
    assert (len(found.parts["affected"]), found.parts["likely_affected"]) == (1, [])
    assert found.remarks[-1].startswith("The bug was likely never released. But ")


def test_a_merge_that_is_picked_whole_carries_its_commits(repo):
    def change(message, **values):
        return repo.commit(message, {"a.py": edited((repo.path / "a.py").read_text(), **values)})

    repo.commit("feat: start", {"a.py": lines(30)})
    repo.git("tag", "v1.0.0")
    repo.git("branch", "1.0.x")
    repo.branch("topic")
    fix = change("fix: underflow", line_5="checked()")
    change("refactor: a name", line_20="renamed()")
    repo.switch("main")
    repo.merge("topic", message="Merge pull request #7 from ada/topic\n\nMend the underflow")
    repo.switch("1.0.x")
    repo.clock += HOUR
    repo.git("cherry-pick", "-x", "-m1", "main")
    pick = repo.head()
    change("refactor: drift", line_5="drifted()")
    repo.git("tag", "v1.0.1")
    repo.switch("main")
    change("feat: more", line_10="more()")
    repo.git("tag", "v1.1.0")
    assert ranges(repo, fix) == ranges(repo, pick) == [(">= 1.0.0, < 1.0.1", "v1.0.1")]
    assert repo.column("select release from affected_releases where hash = ?", fix) == ["v1.0.0"]
    firsts = [(row["release"], row["copy"]) for row in repo.ledger.show(fix).parts["releases"]]
    assert firsts == [("v1.0.1", pick), ("v1.1.0", None)]
    assert [entry.shipped_in for entry in repo.ledger.notes("v1.1.0").entries if fix in entry.hashes] == ["v1.0.1"]
    assert repo.ledger.fixes(missing_from="1.0.x", head_only=True) == []
