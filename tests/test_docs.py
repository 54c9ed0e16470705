"""The docs say what the product does, and each view has the grain that it states."""

import re
import shutil
from datetime import date, datetime
from itertools import pairwise

import duckdb
import pytest
from attrs import asdict

from gitledger import Config, Workspace
from gitledger.cli import load_commands
from tests.support import HOUR, ROOT, START, Repo, lines, task
from tests.view_reference import view_reference

COOKBOOK = (ROOT / "docs/cookbook.md").read_text()
RECIPES = dict(re.findall(r"^### (.*?)\n(?:(?!^###).)*?^```sql\n(.*?)^```", COOKBOOK, re.MULTILINE | re.DOTALL))

BUILT, MERGED = "feat(auth): log in for WORK-134", "Merge pull request #1 from a/topic"
CASES = [f"fix(auth): case {number}" for number in range(1, 6)]
CODE, TEST = "src/login.py", "tests/test_login.py"
# The sorted rows of each recipe on the story below. A hash is given by its subject, and a time by its hour.
ANSWERS = {
    "Who wrote the most, bots aside?": [("Ada", 8, 48, 1)],
    "What changed since a release, by kind?": [
        ("docs", 1, ["Block"]),
        ("feature", 1, [BUILT]),
        ("fix", 5, CASES[2:]),
        ("merge", 1, [MERGED]),
    ],
    "How long does a commit wait before it lands?": [(2023, 1.0)],
    "What did a force-push or a reset throw away?": [("now", name, "Oops", "Oops") for name in ("HEAD", "main")],
    "Which files break most often?": [(CODE, 5, 6, 0.83), (TEST, 5, 6, 0.83)],
    "Which functions do the fixes touch?": [(CODE, "login", 5, 6)],
    "How large are pull requests, and how long do they take?": [(2023, 1, 11.0, 2.0, 1.0)],
    "How did a file grow?": [
        (f"hour {hour}", CODE, count) for hour, count in zip((3, 5, 6, 7, 8, 9), range(10, 16), strict=True)
    ],
    "What changes together with what?": [(CODE, TEST, 6, 1.0), (TEST, CODE, 6, 1.0)],
    "Which fixes would make a repair benchmark?": [
        (fix, parent, [CODE], [TEST], fix) for parent, fix in pairwise([MERGED, *CASES])
    ],
    "Which fixes never reached HEAD, in any copy?": [("hour 11", "fix: pending")],
    "Who knows this folder today?": [("Ada", 15, 1, "hour 9")],
    "What is this folder's bus factor?": [(1, ["Ada"])],
    "How much of each year's code survives?": [(2023, 15, 15, 1.0)],
    "How long do bugs live?": [(2023, 5, 0.2)],
    "Which features' changes get fixed later?": [("auth", 6, 1, 0.17)],
    "Do commits with coding agents get fixed later more often?": [(2023, False, 6, 2.0, 0.17)],
    "When did each task become done, who did it, and how long was it blocked?": [("WORK-134", "hour 4", "Ada", 0.1)],
    "How is a milestone burning down?": [("2023-11-14", 2, 0), ("2023-11-15", 1, 1)],
    "What is the cycle time, from the start of work to done?": [("task", 1, 0.13)],
    "Which tasks have gone stale?": [("WORK-135", "Log out", "active", "hour 1", "hour 1")],
    "Who works on several repositories?": [("Ada", ["api", "web"], 10)],
    "Which repositories have fixes that no release holds yet?": [("api", 5, "hour 5"), ("web", 5, "hour 5")],
}
FIRST, SECOND, MENDED = "Start", "feat: count twice", "fix: count once"
# The same for the recipes that need the second history, in which a day passes with each commit.
ANSWERS_ON_RELEASES = {
    "What are the four DORA measures?": [(2023, 3, 0.0, 0.33, 1.0)],
    "Which versions of a dependency did we use?": [
        ("hour 24", "requirements.txt", "2.31.0", FIRST),
        ("hour 48", "requirements.txt", "2.32", SECOND),
    ],
    "How did a function's complexity change?": [("hour 24", 1, 2, 1), ("hour 48", 1, 3, 3), ("hour 72", 1, 3, 2)],
    "What are Kamei's fourteen change metrics?": [
        # hash, date, ns, nd, nf, entropy, la, ld, lt, fix, ndev, age, nuc, exp, rexp, sexp, is_buggy
        (FIRST, "hour 24", 2, 2, 2, 1.0, 4, 0, 0, False, 0, 0.0, 0, 0, 0.0, 0, False),
        (SECOND, "hour 48", 2, 2, 2, pytest.approx(0.918, abs=0.001), 2, 1, 4, False, 1, 1.0, 1, 0, 0.0, 0, True),
        (MENDED, "hour 72", 1, 1, 1, 0.0, 1, 1, 3, True, 2, 1.0, 1, 1, 1.0, 1, False),
    ],
}


@pytest.fixture(scope="module")
def releasing(tmp_path_factory):
    """Three releases: the second has a bug and a newer dependency, and the third the fix."""
    repo = Repo.create(tmp_path_factory.mktemp("releasing") / "repo")
    steps = [
        (FIRST, "Ada", "", "2.31.0"),
        (SECOND, "Bo", "    total = count or count or 2\n", "2.32"),
        (MENDED, "Ada", "    total = count or 2\n", "2.32"),
    ]
    for number, (subject, author, line, version) in enumerate(steps):
        repo.clock += 23 * HOUR
        requirements = f"requests=={version}\nrequests-mock==1.0\n"
        repo.commit(
            subject, {CODE: f"def login():\n{line}    return total\n", "requirements.txt": requirements}, author
        )
        repo.git("tag", f"v1.{number}.0")
    repo.ledger.update(layers=["lines", "functions", "diffs"])
    return repo


@pytest.fixture(scope="module")
def story(shared_repo):
    """A history in which every recipe has an answer and every view a row."""
    repo = shared_repo

    def plan(status, box=" "):
        return {"plan/a.md": task(status, "WORK-134", extra="milestone: v1.0\n", body=f"- [{box}] one\n- [ ] two\n")}

    def code(number):
        return {
            "src/login.py": "def login():\n" + lines(9 + number, "  a"),
            "tests/test_login.py": lines(number + 1),
        }

    stale = task("review", "WORK-135", "Log out", "milestone: v1.0\nneeds: WORK-134\n")
    repo.commit("Plan", plan("doing") | {"plan/b.md": stale, "plan/broken.md": task("[")})
    repo.git("tag", "v1.0")
    repo.commit("Block", plan("blocked"))
    repo.branch("topic")
    built = repo.commit("feat(auth): log in for WORK-134\n\nCo-authored-by: Bo <bo@example.com>", code(0))
    repo.switch("main")
    repo.merge("topic", plan("done", "x"), "Merge pull request #1 from a/topic")
    repo.git("tag", "v1.1")
    for number in range(1, 6):
        repo.commit(f"fix(auth): case {number}\n\nFixes: {built}", code(number))
    repo.commit("Oops")
    repo.ledger.update(layers=["lines", "functions", "diffs"])
    repo.git("reset", "--hard", "HEAD~1")
    repo.branch("unmerged")
    repo.commit("fix: pending")
    repo.switch("main")
    repo.ledger.update()
    return repo


@pytest.fixture(scope="module")
def workspace(story, tmp_path_factory):
    """Two forks of the story."""
    folder = tmp_path_factory.mktemp("workspace")
    for name in ("api", "web"):
        shutil.copytree(story.path, folder / name, symlinks=True)
    return Workspace(folder)


@pytest.mark.parametrize("question", RECIPES)
def test_recipes_give_the_right_answers(story, releasing, workspace, question):
    story = releasing if question in ANSWERS_ON_RELEASES else story
    subjects = dict(story.rows("select hash, subject from raw.commits"))

    def readable(value):
        match value:
            case datetime():
                return f"hour {(value.timestamp() - START) / HOUR:g}" if value.year == 2023 else "now"
            case date():
                return str(value)
            case list():
                return sorted(map(readable, value))
        return subjects.get(value, value)

    is_across_repositories = COOKBOOK.index(question) > COOKBOOK.index("## Several repositories")
    with (workspace if is_across_repositories else story.ledger).connect() as connection:
        rows = connection.execute(RECIPES[question]).fetchall()
    assert sorted(tuple(map(readable, row)) for row in rows) == (ANSWERS | ANSWERS_ON_RELEASES)[question]


def test_the_change_metrics_are_written_as_one_file(releasing, tmp_path):
    releasing.run(
        "export", "--query", RECIPES["What are Kamei's fourteen change metrics?"], "-o", tmp_path / "k.parquet"
    )
    assert duckdb.read_parquet(str(tmp_path / "k.parquet")).shape == (3, 2 + 14 + 1)


def test_no_recipe_is_missed():
    assert len(RECIPES) == COOKBOOK.count("```sql") >= 15


def test_each_view_has_its_grain(story):
    for view, key in ((each["view"], ", ".join(each["key"])) for each in story.json("schema")):
        assert story.value(f"select max(n) from (select count(*) as n from {view} group by {key})") == 1, view


def test_each_view_reads_its_own_ledger_when_attached(story):
    with duckdb.connect() as connection:
        connection.execute(f"attach '{story.ledger.path}' as other (read_only)").fetchall()
        for each in story.ledger.schema():
            assert connection.execute(f"describe other.{each.view}").fetchall()
        assert connection.sql("select count(*) from other.fixes").fetchall() == [(6,)]


@pytest.mark.parametrize("name", ["other", '"My ledger"'])
@pytest.mark.parametrize("call", ["commits_between('v1.0', 'HEAD')", "entities_at(now())", "matching_commits('case')"])
def test_each_macro_reads_its_own_ledger_when_attached(story, name, call):
    assert (expected := story.rows(f"from main.{call} order by 1 -- as in wrong.{call}"))
    with duckdb.connect() as connection:
        connection.execute(f"attach '{story.ledger.path}' as {name} (read_only)").fetchall()
        assert connection.execute(f"/* it's */ from {name}.{call} order by 1").fetchall() == expected
        assert connection.sql(f"from {name}.main.{call.upper().replace('V1', 'v1')}").order("1").fetchall() == expected


def test_the_view_reference_is_current(story):
    reference = view_reference(story.ledger)
    assert "| None |" not in reference
    assert (ROOT / "docs/views.md").read_text() == reference, "run `just docs`"


def test_every_command_option_and_setting_is_documented():
    manual = (ROOT / "docs/commands.md").read_text()
    for name, command in load_commands().commands.items():
        options = [option for parameter in command.params for option in parameter.opts if option.startswith("--")]
        assert [word for word in (f"gitledger {name}", *options) if word not in manual] == []
    assert [key for key in asdict(Config()) if f"`{key}" not in manual] == []


@pytest.mark.parametrize(
    "page", [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))], ids=lambda page: page.name
)
def test_links_lead_to_a_file_and_a_heading(page):
    prose = re.sub(r"(?s)```.*?```|`[^`]*`", "", page.read_text())
    for path, anchor in re.findall(r"\]\(([^:#)]*)(?:#([^)]*))?\)", prose):
        target = page.parent / (path or page.name)
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text().lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], path


def test_the_python_example_runs(story, monkeypatch):
    monkeypatch.chdir(story.path)
    [example] = re.findall(r"```python\n(from gitledger.*?)```", (ROOT / "docs/commands.md").read_text(), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["events"] == names["same"] != []


def test_the_workspace_example_runs(story, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(story.path, "src/api", symlinks=True)
    [example] = re.findall(r"```python\n(from gitledger.*?)```", (ROOT / "docs/workspaces.md").read_text(), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["counts"] == [("api", 10)]


def test_the_systemd_unit_runs_a_real_command(story, tmp_path, watch):
    [unit] = re.findall(r"```ini\n(.*?)```", (ROOT / "docs/following.md").read_text(), re.DOTALL)
    story.git("clone", "--mirror", ".", tmp_path / "shop.git")
    [start] = re.findall(r"(?m)^ExecStart=\S+/gitledger watch (.*)", unit)
    daemon = watch(story, *start.replace("/srv/mirrors/%i", f"{tmp_path}/shop").split())
    assert "10 commits added" in daemon.lines()[0]


def test_ci_runs_the_readmes_test_command():
    [command] = re.findall(r"^python3 .*pytest$", (ROOT / "README.md").read_text(), re.MULTILINE)
    assert command in (ROOT / ".ci/run").read_text()
