"""`gitledger fixes --all`."""

import json
import shutil

import pytest

from tests.support import edited, lines, run


@pytest.fixture(scope="module")
def project(shared_repo):
    repo = shared_repo
    repo.commit("feat: start", {"a.py": lines(99), "tests/test_a.py": lines(1)})
    repo.git("tag", "v1")
    repo.commit("fix: a crash", {"a.py": edited(lines(99), line_1=0)})
    repo.commit("Count from the other end", {"a.py": edited(lines(99), line_1=0, line_9=0)})
    repo.tested = repo.commit("feat: take a list", {"b.py": lines(3), "tests/test_a.py": lines(2)})
    repo.commit("feat: a large one", {"c.py": lines(200), "tests/test_a.py": lines(3)})
    repo.commit("test: more", {"tests/test_a.py": lines(4)})
    repo.buggy = repo.commit("feat: cache totals", {"d.py": lines(5)})
    repo.commit(f'Revert "feat: cache totals"\n\nThis reverts commit {repo.buggy}.', {"d.py": None})
    repo.commit('Revert "what history lacks"', {"c.py": lines(199)})
    return repo


def test_it_adds_the_likely_the_small_and_tested_and_the_reverts(project):
    found = project.json("fixes", "--all")
    assert [(each["subject"], each["is_fix"], each["reverts"], each["reason"]) for each in found[:3]] == [
        ('Revert "feat: cache totals"', False, project.buggy, f"reverts {project.buggy[:7]}"),
        ("feat: take a list", False, None, "a small change to code with a test"),
        ("Count from the other end", False, None, "may be a fix, though judged other"),
    ]
    assert found[3:] == project.json("fixes") != []
    chances = dict(project.rows("select hash, fix_chance from classifications"))
    assert all(each["fix_chance"] == each["confidence"] == chances[each["hash"]] for each in found)
    assert (found[0]["parent_hash"], found[1]["files"], found[1]["adds_test"]) == (project.buggy, ["b.py"], True)
    assert project.run("fixes", "--all").stderr.startswith("1 fix, 3 more that may mend a bug")


def test_it_goes_with_the_other_options(project, tmp_path):
    def subjects(*options):
        return [each["subject"] for each in project.json("fixes", "--all", *options)]

    assert subjects("--path", "b.py") == ["feat: take a list"]
    assert subjects("--confidence", "0.8") == ["fix: a crash"]
    assert subjects("--limit", "1") == ['Revert "feat: cache totals"']
    assert sorted(subjects("--missing-from", "v1")) == sorted(subjects())
    revert, tested, *_ = project.json("fixes", "--all", "--patch", "--progress", log := tmp_path / "log")
    assert ("deleted file" in revert["patch"], revert["reverts"], revert["reverts_cleanly"]) == (
        True,
        project.buggy,
        True,
    )
    assert ("b.py" in tested["patch"], "test_a.py" in tested["test_patch"]) == (True, True)
    assert [json.loads(line)["event"] for line in log.read_text().splitlines()].count("candidate") == 4
    shutil.copytree(project.path, tmp_path / "many/shop", symlinks=True)
    across = json.loads(run("fixes", "--all", "-W", tmp_path / "many", "--format", "json").stdout)
    assert across == [{"repo": "shop"} | each for each in project.json("fixes", "--all")]


def test_what_the_settings_reject_stays_out(project, tmp_path):
    copy = project.copy(tmp_path / "copy")
    copy.write({"gitledger.toml": f'fixes.rejected = ["{project.tested}"]'})
    assert project.tested not in [each["hash"] for each in copy.json("fixes", "--all")]


@pytest.mark.parametrize(("assertions", "adds_test"), [(3, True), (1, False)])
def test_inline_tests_that_grow_count_as_a_test_file_does(repo, assertions, adds_test):
    def source(value, count):
        checks = "".join(f"        assert_eq!(total({number}), 1);\n" for number in range(count))
        code = "".join(f"    let x{number} = 1;\n" for number in range(value))
        tests = f"#[cfg(test)]\nmod tests {{\n    #[test]\n    fn adds() {{\n{checks}    }}\n}}\n"
        return f"fn total() {{\n{code}}}\n\n{tests}"

    repo.commit("Add", {"src/lib.rs": source(4 if adds_test else 1, 2)})
    repo.commit("fix: a wrong total", {"src/lib.rs": source(1 if adds_test else 4, assertions)})
    assert repo.value("select adds_test from fixes") is adds_test
