"""`bug_origins`: which earlier commits a fix's lines and message point to."""

import pytest

from tests.support import HOUR, edited, lines

DAY = 24 * HOUR
SUSPECTS = "select earlier_hash, is_named, blame_rank, is_best, candidate_count from bug_origins where hash = ?"


@pytest.fixture
def repo(deep_repo):
    return deep_repo


def suspects(repo, fix):
    return repo.rows(f"{SUSPECTS} order by is_best desc, blame_rank", fix)


def test_the_younger_of_two_commits_is_the_likelier(repo):
    old = repo.commit(files={"a.py": lines(20)})
    repo.clock += 100 * DAY
    young = repo.commit(files={"a.py": edited(lines(20), line_9=0)})
    repo.clock += 2 * DAY - HOUR
    fix = repo.commit("fix: crash", {"a.py": edited(lines(20), line_1=0, line_2=0, line_9=1)})
    alone = repo.commit("fix: leak", {"a.py": edited(lines(20), line_1=0, line_2=0, line_9=2)})
    repo.commit("feat: more", {"a.py": lines(30)})

    assert suspects(repo, fix) == [(young, False, 1, True, 2), (old, False, 2, False, 2)]
    assert repo.value("select lifetime_days from bug_origins where hash = ? and is_best", fix) == 2
    assert repo.column("select (hash, earlier_hash) from bug_origins order by confidence desc") == [
        (alone, fix),
        (fix, young),
        (fix, old),
    ]


def test_of_two_of_an_age_the_one_with_more_lines_and_files_is(repo):
    wide = repo.commit(files={"a.py": lines(9), "b.py": lines(9, "b")})
    repo.commit(files={"a.py": edited(lines(9), line_5=0)})
    fix = repo.commit("fix: crash", {"a.py": edited(lines(9), line_5=1, line_0=1), "b.py": lines(8, "b")})
    assert suspects(repo, fix)[0][0] == wide


def test_comments_tests_and_docs_count_only_if_nothing_else_does(repo):
    cause = repo.commit(files={"a.py": lines(9)})
    repo.commit(files={"a.py": lines(9) + "\n# Note\n", "tests/test_a.py": "assert 1\n", "README.md": "Old\n"})
    files = {"a.py": edited(lines(9), line_0=1), "tests/test_a.py": "assert 2\n", "README.md": "New\n"}
    fix = repo.commit("fix: crash", files)
    assert suspects(repo, fix) == [(cause, False, 1, True, 1)]

    later = repo.commit(f"Mend the test\n\nIt was broken by {fix[:8]}.", {"tests/test_a.py": "assert 3\n"})
    assert suspects(repo, later) == [(fix, True, 1, True, 1)]


def test_a_fix_of_a_comment_alone_suspects_its_writer_and_not_the_code_around(repo):
    repo.commit(files={"Makefile": lines(9)})
    cause = repo.commit(files={"Makefile": lines(9) + "# Set CC\n"})
    fix = repo.commit(f"Mend the example\n\nFixes: {cause}", {"Makefile": lines(9) + "# Set CXX\n"})
    assert suspects(repo, fix) == [(cause, True, 1, True, 1)]


def test_a_fix_that_only_adds_suspects_its_neighbours(repo):
    repo.commit(files={"a.py": lines(9)})
    cause = repo.commit(files={"a.py": lines(9) + lines(8, "new")})
    fix = repo.commit("fix: check first", {"a.py": lines(9) + lines(8, "new").replace("new_4", "check()\nnew_4")})
    assert suspects(repo, fix) == [(cause, False, 1, True, 1)]
    assert repo.rows("from replaced_lines") == []


def test_a_commit_that_the_message_blames_wins(repo):
    elsewhere = repo.commit(files={"b.py": lines(3, "b")})
    old = repo.commit(files={"a.py": lines(9)})
    young = repo.commit(files={"a.py": edited(lines(9), line_5=0)})
    fix = repo.commit(f"fix: crash\n\nFixes: {old[:12]}", {"a.py": edited(lines(9), line_5=1, line_0=1)})
    assert suspects(repo, fix) == [(old, True, 2, True, 2), (young, False, 1, False, 2)]

    other = repo.commit(f"fix: leak\n\nIt mends a bug\nin {elsewhere}", {"a.py": edited(lines(9), line_5=2, line_0=1)})
    assert suspects(repo, other) == [(elsewhere, True, None, True, 2), (fix, False, 1, False, 2)]


def test_no_bystander_is_best_where_the_lines_point_beyond_a_shallow_boundary(repo):
    repo.commit(files={"a.py": lines(30)})
    repo.commit()
    bystander = repo.commit(files={"a.py": lines(31)})
    fix = repo.commit("fix: crash", {"a.py": edited(lines(31), line_0=1, line_1=0, line_30=0)})
    clone = repo.clone("shallow", "--depth=3")
    clone.ledger.update(layers=["lines"])
    assert suspects(clone, fix) == [(bystander, False, 2, False, 1)]


def test_a_commit_that_wrote_in_more_of_the_fixs_files_beats_one_with_more_lines(repo):
    repo.commit(files={name: lines(9, name[0]) for name in ("a.py", "b.py")})
    wide = repo.commit(files={"a.py": edited(lines(9, "a"), a_0=7), "b.py": edited(lines(9, "b"), b_0=7)})
    repo.commit(files={"a.py": edited(lines(9, "a"), a_0=7, a_5=7, a_6=8, a_8=7)})
    mended = {"a.py": edited(lines(9, "a"), a_0=9, a_5=9, a_6=9, a_8=9), "b.py": edited(lines(9, "b"), b_0=9)}
    assert suspects(repo, repo.commit("fix: crash", mended))[0][0] == wide
