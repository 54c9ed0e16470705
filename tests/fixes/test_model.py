"""The model behind the clear rules, the script that fits it, and a user's corrections."""

import ast
import json
import math
import re
import subprocess
import sys
from collections import Counter

import pytest

from benchmarks.fixes.labelled import read_examples
from gitledger.python_files import read_source
from gitledger.topics.fixes.judging.evidence import Evidence
from gitledger.topics.fixes.judging.shape import shape_of_commit
from gitledger.topics.fixes.judging.signs import find_signs
from gitledger.topics.fixes.judging.weights import BASE_WEIGHT, SIGN_WEIGHTS, STEM_WEIGHTS
from gitledger.topics.messages.message import message_of
from gitledger.update.deriving import pass_over_commits
from gitledger.update.worker import Workers
from tests.support import ROOT, assert_equals_fresh_index, lines

CHANGELOG = "# Changes\n\n### Added\n\n- Halving\n\n### Fixed\n\n- Doubling\n"
CODE = "def half(n):\n    return n / 2\n"


def verdict(repo, commit):
    return repo.rows("select category, confidence, reason from classifications where hash = ?", commit)[0]


def signs(repo, commit):
    """Return the names of the signs that a stored commit shows."""

    names = []

    def add_names(stored, _rows):
        message = message_of(stored)
        found = find_signs(Evidence(message, shape_of_commit(stored, message.title)))
        names[:] = [*(sign.name for sign in found.words_for), *found.words_against, *found.circumstances]

    repo.ledger.update()
    with repo.ledger.reading() as database:
        list(pass_over_commits(database, [commit], [add_names], Workers()))
    return names


def test_the_weights_are_those_of_todays_signs():
    tree = ast.parse(read_source("gitledger.topics.fixes.judging.signs"))
    docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    texts = [node.value for node in ast.walk(tree) if isinstance(node, ast.Constant) and node not in docstrings]
    assert set(SIGN_WEIGHTS) == {text for text in texts if re.fullmatch(r'[a-z]+( [\w"]+){2,}', str(text))}


def test_the_confidence_is_the_sum_of_the_weights_and_the_reason_the_strongest(repo):
    repo.commit(files={"a.py": CODE})
    commit = repo.commit("Plug a leak after use\n\nReported-by: Bo", {"a.py": CODE.replace("/", "//")})
    weights = SIGN_WEIGHTS | STEM_WEIGHTS
    shown = [
        "subject names a grave symptom",
        "subject names a condition",
        "body credits a report",
        "edits existing code",
    ]
    assert sorted(signs(repo, commit)) == sorted(shown)
    log_odds = BASE_WEIGHT + sum(weights[name] for name in [*shown, "after", "use"])
    assert verdict(repo, commit)[:2] == ("fix", pytest.approx(1 / (1 + math.exp(-log_odds)), abs=0.005))
    plain = repo.commit("Plug a leak when idle", {"a.py": CODE})
    assert verdict(repo, plain)[2] == 'subject names a grave symptom: "leak"'


def test_the_same_words_count_for_less_on_a_sweeping_change(repo):
    repo.commit(files={"a.py": CODE})
    small = repo.commit("Fix a crash in halving", {"a.py": CODE.replace("/", "//")})
    files = {f"{name}.py": lines(100) for name in "bcde"} | {"a.py": None, "app.toml": "port = 1\n"}
    sweeping = repo.commit("Fix a crash in halving", files)
    assert verdict(repo, small)[1] >= 0.8 > verdict(repo, sweeping)[1]
    assert verdict(repo, sweeping)[0] == "fix"


@pytest.mark.parametrize(
    ("files", "sign", "is_shown"),
    [
        ({"CHANGELOG.md": CHANGELOG + "- Rounding\n"}, "the changelog lists it as a fix", True),
        (
            {"CHANGELOG.md": CHANGELOG.replace("Halving", "Halving\n- Rounding")},
            "the changelog lists it as a fix",
            False,
        ),
        ({"NEWS": "* Fixed rounding.\n"}, "the changelog lists it as a fix", True),
        ({"changes.xml": '<action type="fix">Rounding</action>\n'}, "the changelog lists it as a fix", True),
        ({"notes.md": "* Fixed rounding.\n"}, "the changelog lists it as a fix", False),
        (
            {"a.py": CODE.replace("    ", "    if n is None:\n        return 0\n    ")},
            "adds a check or a handler",
            True,
        ),
        ({"b.c": "if (p != NULL) g(p);\n"}, "adds a check or a handler", False),
    ],
)
def test_signs_in_patches(repo, files, sign, is_shown):
    repo.commit(files={"a.py": CODE, "b.c": "if (p != NULL) f(p);\n", "CHANGELOG.md": CHANGELOG})
    commit = repo.commit("Round down", {"a.py": CODE.replace("/", "//")} | files)
    assert (sign in signs(repo, commit)) == is_shown


def test_corrections_reach_every_view(repo):
    missed = repo.commit("feat(io): round down", {"a.py": CODE})
    false = repo.commit("fix(ui): taste", {"b.py": CODE})
    assert repo.column("select hash from fixes") == [false]
    repo.write({"gitledger.toml": f'fixes = {{ confirmed = ["{missed[:7].upper()}"], rejected = ["{false}"] }}'})
    assert verdict(repo, missed) == ("fix", 1, "confirmed in the settings")
    assert verdict(repo, false) == ("other", 1, "rejected in the settings")
    assert repo.rows("select hash, files from fixes") == [(missed, ["a.py"])]
    assert repo.rows("select feature, fix_count from features") == [("io", 1), ("ui", 0)]
    assert repo.column("select path from hotspots where fix_count > 0") == ["a.py"]
    assert "warning" not in repo.run("fixes").stderr
    assert_equals_fresh_index(repo)


def test_a_hash_that_names_no_single_commit_gets_a_warning(unindexed_repo):
    repo = unindexed_repo
    repo.import_commits([("work", {"a.c": b"%d\n" % number}) for number in range(1500)])
    [(shared, count)] = Counter(commit[:4] for commit in repo.git("rev-list", "main").split()).most_common(1)
    repo.write({"gitledger.toml": f'fixes = {{ confirmed = ["{shared}"], rejected = ["0123456789"] }}'})
    for command in ("index", "fixes"):
        warnings = repo.run(command).stderr
        assert f"fixes.confirmed: {shared} matches {count} commits" in warnings
        assert "fixes.rejected: 0123456789 matches no commit" in warnings
    assert repo.column("select hash from fixes") == []


def test_the_fit_learns_from_other_projects(tmp_path):
    """No rule knows the word that marks these fixes."""
    rows = (
        {"repo": f"a/p{number // 4}", "hash": str(number), "message": message, "is_fix": "Unjam" in message}
        for number, message in enumerate(["Unjam it when", "Paint it when", "Paint it when", "docs: it"] * 40)
    )
    (tmp_path / "apache.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))
    command = [sys.executable, "-m", "benchmarks.fixes", tmp_path, tmp_path / "{owner}/{name}"]
    printed = subprocess.check_output(command, cwd=ROOT, text=True)
    assert re.search(r"160 commits of 40 projects\n +all listed +precision 1.000 +recall 1.000", printed)


def test_a_typed_history_is_labelled_by_types_that_the_rules_do_not_see(unindexed_repo, tmp_path):
    commits = {"fix(io): round down": "a.c", "feat: plug a leak": "b.c", "fix: a test": "test.c", "Untyped": "c.c"}
    unindexed_repo.import_commits([(subject, {path: b"int a;\n"}) for subject, path in commits.items()])
    (tmp_path / "clones").mkdir()
    (tmp_path / "clones/clap").symlink_to(unindexed_repo.path)
    (tmp_path / "other.jsonl").write_text(json.dumps({"repo": "a/b", "hash": "1", "is_fix": True}))
    fix, feature = read_examples(tmp_path, f"{tmp_path}/clones/{{name}}", tmp_path / "cache")
    assert (fix.label.is_fix, fix.ruled_fix, fix.stems) == (True, None, ["down", "round"])
    assert (feature.label.is_fix, feature.wording) == (False, ["subject names a grave symptom"])


def test_the_chance_agrees_with_the_verdict(repo):
    subjects = ["fix: a", "feat: b", "Plug a leak", "Rename c", "Round down", 'Revert "fix: a"']
    repo.import_commits([(subject, {"a.c": b"%d\n" % number}) for number, subject in enumerate(subjects)])
    rows = repo.rows("select is_fix, confidence, fix_chance from classifications order by fix_chance desc")
    assert [is_fix for is_fix, _, _ in rows] == [True, True, False, False, False, False]
    assert [chance for _, _, chance in rows] == pytest.approx([sure if fix else 1 - sure for fix, sure, _ in rows])
