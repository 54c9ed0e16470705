import os
from uuid import UUID

import cattrs
import pytest

from gitledger import Config, GitCommitMeta, GitHistoryMiner, ItemKind, MinerContext, MinerErrorKind
from gitledger.store.reader import Access
from tests.support import ROOT, task

GROUPS = "select subject, scope, feature, grouped_by from feature_commits order by date"


def touch(repo, subject, *paths, **options):
    return repo.commit(subject, dict.fromkeys(paths, f"x = {repo.clock}\n"), **options)


@pytest.fixture(scope="module")
def product(shared_repo):
    repo = shared_repo
    touch(repo, "feat: add login endpoint\n\nWhy.", "src/auth/login.py", "tests/test_login.py", "README.md")
    touch(repo, "Feat(Auth)!: add logout", "src/auth/login.py", author="Bo")
    repo.git("tag", "v1")
    touch(repo, "fix(auth): a crash", "src/auth/token.py")
    touch(repo, "sync: speed up", "main.py")
    for noise in (
        "chore: a",
        "CI(x): a",
        "build!: a",
        "docs: a",
        "doc: a",
        "style: a",
        "test(auth): a",
        "tests: a",
    ):
        touch(repo, noise, "src/auth/login.py")
    touch(repo, "feat: only words", "README.md")
    return repo


def test_feature_commits(product):
    assert product.rows(
        "select conventional_type, changed_files, file_prefixes from feature_commits order by date"
    ) == [
        ("feat", ["src/auth/login.py", "tests/test_login.py"], ["src/auth", "tests"]),
        ("feat", ["src/auth/login.py"], ["src/auth"]),
        ("fix", ["src/auth/token.py"], ["src/auth"]),
        (None, ["main.py"], []),
    ]
    assert [row[1:] for row in product.rows(GROUPS)] == [
        (None, "auth", "learnt"), ("auth", "auth", "scope"), ("auth", "auth", "scope"), ("sync", "sync", "scope"),
    ]  # fmt: skip


def test_features(product):
    assert product.rows("select * exclude (first_date, last_date) from features") == [
        ("auth", 3, 1, 2, ["src/auth", "tests"]),
        ("sync", 1, 0, 1, []),
    ]


@pytest.mark.parametrize(
    ("options", "counts"),
    [("", [3, 1]), ("--range v1..", [1, 1]), ("--max-commits 10", [1]), ("--since 1d", [])],
)
def test_windows(product, options, counts):
    assert [group["commit_count"] for group in product.json("features", *options.split())] == counts


def test_one_features_commits(product):
    assert "src/auth, tests" in product.run("features").stdout
    assert product.run("features", "Auth").stdout.count("Ada") == 2
    assert "Did you mean auth" in product.run("features", "oauth", status=1).stderr


def test_tickets_and_entities_are_no_scopes_and_aliases_fold(repo):
    repo.commit("plan", {"log-in.md": task(id="log-in"), "gitledger.toml": 'features.aliases = { RT = "runtime" }'})
    for number, subject in enumerate(["feat(PROJ-12): a", "PROJ-13: b", "fix(#3): c", "feat(log-in): d"]):
        touch(repo, subject, f"src/part{number}/a.py")
    touch(repo, "rt: e", "e.py")
    touch(repo, "f", "src/rt/f.py")
    touch(repo, "fix(utf-8): g", "g.py")
    assert [row[1:] for row in repo.rows(GROUPS)] == [
        *((None, f"part{number}", "path") for number in range(4)),
        ("rt", "runtime", "scope"),
        (None, "runtime", "path"),
        ("utf-8", "utf-8", "scope"),
    ]


def test_paths_descend_while_a_prefix_is_large(repo):
    paths = [f"packages/core/src/{name}.ts" for name in "abcde"] + [
        "packages/cli/src/run.ts",
        "packages/core-http/x.ts",
        "src/main.rs",
    ]
    for path in paths:
        touch(repo, "work", path)
    assert repo.column("select feature from feature_commits order by date") == [
        *"abcde",
        "cli",
        "http",
        "main",
    ]


def test_show_gives_a_feature_the_figures_of_the_view(product):
    with product.ledger.connect() as connection:
        features = connection.sql("select * exclude (file_prefixes) from features")
        rows = [dict(zip(features.columns, row, strict=True)) for row in features.fetchall()]
    assert any(row["fix_count"] for row in rows)
    for row in rows:
        assert product.ledger.show(f"feature:{row['feature']}").facts.items() >= row.items()


def test_commit_links(repo):
    repo.commit("plan", {"a.md": task(id="OLD-1")})
    repo.commit("renumber", {"a.md": task(id="WORK-1")})
    squash = repo.commit(
        "Parse UTF-8, BCP-47 and SHA-256 for PROJ-34 (#12)\n\nFixes #7. See old-1, x/y#2, &#38; CVE-2024-1234."
    )
    repo.branch("inner")
    inner = repo.commit("Closes WORK-1, not WORK-10", {"inner.c": "x"})
    repo.branch("topic", "main")
    plain_merge = repo.merge("inner")
    repo.switch("main")
    github = repo.merge("topic", message="Merge pull request #13 from a/topic")
    repo.branch("lab")
    lab = repo.commit()
    repo.switch("main")
    gitlab = repo.merge("lab", message="Merge branch 'lab' into 'main'\n\nSee merge request group/project!5")
    assert set(repo.rows("select hash, kind, target, relation from commit_links")) == {
        (squash, "pull_request", "#12", "part_of"),
        (squash, "issue", "PROJ-34", "mentions"),
        (squash, "issue", "#7", "closes"),
        (squash, "issue", "x/y#2", "mentions"),
        (squash, "entity", "WORK-1", "mentions"),
        (inner, "entity", "WORK-1", "closes"),
        (inner, "issue", "WORK-10", "mentions"),
        *((commit, "pull_request", "#13", "part_of") for commit in (inner, plain_merge, github)),
        *((commit, "pull_request", "!5", "part_of") for commit in (lab, gitlab)),
    }
    requests = dict(repo.rows("select hash, target from commit_links where kind = 'pull_request'"))
    with repo.ledger.open(Access()) as ledger:
        for commit in repo.column("select hash from commits"):
            assert ledger.show(commit).facts["pull_request"] == requests.get(commit)
    assert repo.value("select count(*) from commit_links join entities using (entity_key)") == 2


def test_the_miner(product):
    miner = GitHistoryMiner()
    result = miner.mine(MinerContext(root=product.path))
    assert (result.miner_id, result.miner_name, miner.languages) == (
        UUID("f1c93075-4e3c-44b8-bef6-9c0bc25b6c42"),
        "git_history",
        frozenset(),
    )
    assert (result.total_items, result.error, result.error_kind) == (4, None, None)
    item = result.items[-1]
    assert (item.kind, item.name, item.file_path, item.language, item.confidence) == (
        ItemKind.GIT_COMMIT,
        "feat: add login endpoint",
        None,
        None,
        0.5,
    )
    root = product.git("rev-list", "--max-parents=0", "HEAD")
    assert cattrs.structure(item.metadata, GitCommitMeta) == GitCommitMeta(
        root[:7],
        item.name,
        "Why.",
        ["src/auth/login.py", "tests/test_login.py"],
        "feat",
        ["src/auth", "tests"],
    )
    assert [miner.mine(MinerContext(product.path, Config(max_git_commits=n))).total_items for n in (10, 0)] == [1, 4]


def test_the_miner_never_raises(repo, tmp_path, monkeypatch):
    def failure(root):
        result = GitHistoryMiner().mine(MinerContext(root))
        assert result.items == []
        return result.error_kind, result.error.partition(":")[0]

    assert failure(tmp_path) == (MinerErrorKind.NOT_INSTALLED, "not a git repository")
    repo.write({"gitledger.toml": "["})
    assert failure(repo.path)[0] == MinerErrorKind.PARSE_ERROR
    monkeypatch.setenv("PATH", os.devnull)
    assert failure(tmp_path)[0] == MinerErrorKind.NOT_INSTALLED


def test_the_worked_example(repo):
    """Build the history in the table that opens `grouping.sql`, and expect the features that the table gives."""
    comment = (ROOT / "sql/features/steps/grouping.sql").read_text().partition("\n\n")[0]
    _, *table = ([cell.strip() for cell in line[2:].split("|")] for line in comment.splitlines() if " | " in line)
    assert len(table) == 9
    for subject, path, *_ in table:
        touch(repo, subject, path)
    assert repo.rows("select subject, feature, grouped_by from feature_commits order by date") == [
        (subject, feature, grouped_by) for subject, _, feature, grouped_by, _ in table if feature
    ]
    assert repo.rows("select first_name from staging.feature_commits where subject like 'Expire%'") == [("store",)]
