"""A fix follows up another when it mends that fix's own lines soon after."""

from tests.support import HOUR, edited, lines

FOLLOW_UPS = "select hash, earlier_hash from fix_links where kind = 'follows_up'"


def test_only_a_fixs_own_lines_count_whatever_the_subject_says(repo):
    def fix(subject, above="", **values):
        now.update(values)
        return repo.commit(subject, {"a.py": above + edited(lines(30), **now)})

    now = {}
    fix("Start")
    first = fix("fix: totals", line_5="'first'")
    fix("fix: totals, again", line_6="'beside it'")
    fix("Shift the lines, and change the quotes", lines(9, "new"), line_5='"first"')
    second = fix("fix: rounding", lines(9, "new"), line_5="'second'")
    fix("feat: more", line_5="'a feature'")
    fix("fix: that feature", line_5="'mended'")
    repo.clock += 30 * 24 * HOUR
    fix("fix: much later", line_5="'late'")
    assert repo.rows(FOLLOW_UPS) == [(second, first)]


def test_a_common_line_an_import_and_a_test_link_nothing(repo):
    def files(imports, first, second, expected):
        code = f"import {imports}\n\ndef a():\n{first}    pass\n{lines(9)}def b():\n{second}    pass\n"
        return {"a.py": code, "tests/test_a.py": f"assert {expected}\n"}

    early = "    return None\n"
    repo.commit(files=files("os", "", early, 1))
    repo.commit("fix: a", files("os, re", early, early, 2))
    repo.commit("fix: b", files("os, re, sys", early, "", 3))
    assert repo.rows(FOLLOW_UPS) == []


def test_each_copy_follows_up_the_copy_on_its_own_branch(repo):
    repo.commit(files={"a.py": lines(30)})
    repo.git("branch", "1.x")
    repo.commit(files={"b.py": lines(3, "b")})
    first = repo.commit("fix: totals", {"a.py": edited(lines(30), line_5=1)})
    repo.switch("1.x")
    copy = repo.commit("fix: totals", {"a.py": edited(lines(30), line_5=1)})
    repo.switch("main")
    second = repo.commit("fix: rounding", {"a.py": edited(lines(30), line_5=2)})
    repo.switch("1.x")
    later_copy = repo.commit("fix: rounding", {"a.py": edited(lines(30), line_5=2)})
    repo.switch("main")
    assert set(repo.rows(FOLLOW_UPS)) == {(second, first), (later_copy, copy)}
