"""`gitledger show`, and the paths that it and `fixes` take."""

import pytest

from gitledger import Explanation
from gitledger.topics.show.text import text_lines
from tests.support import edited, lines, run, task


@pytest.fixture(scope="module")
def story(shared_repo):
    repo = shared_repo
    repo.commit("Plan", {"tasks/a.md": task(body="- [ ] works\n"), "tasks/b.md": task(id="T-2", extra="needs: T-1\n")})
    repo.branch("topic")
    repo.built = repo.commit("feat(auth): log in", {"auth/login.py": lines(20), "tests/test_a.py": lines(2)}, "Bo")
    repo.switch("main")
    repo.merge("topic", {"tasks/a.md": task("done", body="- [x] works\n")}, "Merge pull request #7 from bo/t-1-login")
    repo.git("tag", "v1.0")
    mended = {"auth/login.py": lines(20).replace("= 3", "= 33"), "tests/test_a.py": lines(3)}
    repo.fix = repo.commit("fix(auth): crash \x1b[31m (#9)\n\nCloses #4", mended)
    repo.move("auth/login.py", "auth/session.py")
    repo.commit("feat(pay): add", {"pay.py": lines(3)})
    repo.ledger.update()
    return repo


def column(found, part, name):
    return [row[name] for row in found[part]]


def test_without_lines_it_says_how_to_get_them(story):
    story.ledger.update(without=["lines"])
    found = story.json("show", story.fix, "--no-update")
    assert ("suspects" in found, "index --with lines" in found["remarks"][0]) == (False, True)


def test_a_commit(story):
    found = story.json("show", story.fix[:7])
    assert [found[key] for key in ("kind", "category", "feature", "pull_request", "issues", "releases")] == [
        *("commit", "fix", "auth", "#9", ["#4"], [])
    ]
    assert column(found, "suspects", "hash") == [story.built]
    found = story.json("show", "v1.0^2")
    assert (found["pull_request"], column(found, "tasks", "entity_id")) == ("#7", ["T-1"])
    assert (column(found, "releases", "release"), column(found, "blaming_fixes", "hash")) == (["v1.0"], [story.fix])
    assert "crash \\x1b[31m" in story.run("show", story.fix).stdout


def test_a_pull_request_stands_for_its_merge_or_its_commit(story):
    assert [story.ledger.show(name).name for name in ("#7", "#9")] == [story.git("rev-parse", "v1.0"), story.fix]


@pytest.mark.parametrize("name", ["auth/session.py", "auth/login.py", "folder:auth/"])
def test_a_file_or_folder(story, name):
    found = story.json("show", name)
    assert (found["commit_count"], column(found, "fixes", "hash")) == (3, [story.fix])
    assert (column(found, "changes_with", "path"), column(found, "tasks", "entity_id")) == (
        ["tests/test_a.py"],
        ["T-1"],
    )
    owners = [(row["person"], row["line_count"]) for row in found["owners"]]
    assert owners == ([] if "login" in name else [("Bo", 19), ("Ada", 1)])


def test_an_entity(story):
    found = story.ledger.show("t-1")
    assert (found.facts["state"], found.parts["criteria"]) == ("done", [{"is_checked": True, "text": "works"}])
    assert [(link["relation"], link["entity_id"]) for link in found.parts["links"]] == [("blocks", "T-2")]
    assert column(found.parts, "files", "path") == ["auth/session.py", "tests/test_a.py"]
    assert (column(found.parts, "later_fixes", "hash"), column(found.parts, "releases", "release")) == (
        [story.fix],
        ["v1.0"],
    )


def test_a_feature_and_a_release(story):
    feature = story.json("show", "feature:auth", "--limit", "1")
    assert (feature["fix_count"], len(feature["commits"]), feature["totals"]["commits"]) == (1, 1, 3)
    release = story.json("show", "1.0")
    assert (release["kind"], release["commit_count"], column(release, "people", "person")) == (
        "release",
        3,
        ["Ada", "Bo"],
    )


@pytest.mark.parametrize("width", [None, 60])
def test_columns_stay_aligned_and_in_view(width):
    rows = [{"subject": "word " * count, "reason": "because"} for count in (1, 15)]
    found = Explanation("file", "a.py", {"file_count": 1}, {"fixes": rows}, {"fixes": 2}, [], [])
    *head, short, long = text_lines(found, width)
    assert head == ["file a.py", "", "Fixes (2)"]
    assert short.index("because") == long.index("because")
    assert len(long) == (width or 85)


def test_ambiguous_and_unknown_names(story):
    assert "this is the folder. To see another, show feature:auth" in story.run("show", "auth").stdout
    assert "Did you mean auth/session.py" in story.run("show", "auth/sesion.py", status=1).stderr
    assert "`gitledger fixes --security`" in story.run("show", "cve-2031-99999", status=1).stderr


def test_paths_from_the_current_folder_and_through_renames(story):
    inside = story.path / "auth"
    for path in ("session.py", "auth/session.py", "../auth/./session.py"):
        assert run("show", path, cwd=inside).stdout.startswith("file auth/session.py")
        assert story.fix[:7] in run("fixes", "--path", path, cwd=inside).stdout
    assert story.fix[:7] in story.run("fixes", "--path", "auth/s*.py").stdout
    assert "warning: history has no path 'nowhere.py'" in story.run("fixes", "--path", "nowhere.py").stderr


@pytest.mark.parametrize(
    ("options", "count"), [("--limit 0", 0), ("--limit 1", 1), ("--until 2023-11-15", 0), ("--until 2023-11-16", 1)]
)
def test_limit_and_until(story, options, count):
    assert len(story.json("fixes", *options.split())) == count


def test_a_count_is_that_of_its_list_and_a_fix_is_listed_once(repo):
    repo.commit("Start", {"core/a.py": lines(9)})
    repo.git("branch", "1.x")
    fix = repo.commit("fix: round down", {"core/a.py": edited(lines(9), line_1=0)})
    by_bot = repo.commit("fix: regenerate", {"core/b.py": lines(3)}, author="dependabot[bot]")
    repo.switch("1.x")
    repo.git("cherry-pick", "-x", fix)
    copy = repo.head()
    repo.switch("main")
    repo.merge("1.x")
    found = repo.json("show", "core")
    assert (found["commit_count"], found["totals"]["commits"], column(found, "bot_commits", "hash")) == (3, 3, [by_bot])
    assert (found["fix_count"], column(found, "fixes", "hash")) == (1, [fix])
    assert [(row["hash"], row["copy_of"]) for row in found["commits"] if row["copy_of"]] == [(copy, fix)]
    assert found["remarks"] == ["Of all its commits, 1 is a copy of another. A fix counts once with its copies."]


def test_a_file_of_bots_has_its_dates_and_a_coding_agent_counts(repo):
    repo.commit("Release", {"CHANGES": "1\n"}, author="github-actions[bot]")
    fix = repo.commit("fix: crash", {"a.py": lines(3)}, author="claude[bot]")
    found = repo.json("show", "CHANGES")
    assert (found["commit_count"], found["totals"]["bot_commits"], found["first_date"][:4]) == (0, 1, "2023")
    assert column(repo.json("show", "a.py"), "fixes", "hash") == [fix]
    assert repo.rows("select path, fix_count from hotspots") == [("a.py", 1)]
