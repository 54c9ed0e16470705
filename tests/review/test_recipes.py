"""The manual's hook and job, run as they are written."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from tests.review.shop import CART, FAULTY, FIXED
from tests.support import ROOT, Repo

SCRIPTS = Path(sys.executable).parent
HOOK, WORKFLOW = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/review.md").read_text(), re.DOTALL)


def test_the_manuals_hook_stops_a_commit_and_a_range_and_lets_a_merge_pass(shop, fix, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("PRE_COMMIT_HOME", str(tmp_path / "hooks"))

    def run(*command):
        done = subprocess.run(command, cwd=shop.path, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
        assert "WARNING" not in done.stdout
        return done.returncode, f"{fix[:7]} Fix crash" in done.stdout

    start = shop.commit("Add the hook", {".pre-commit-config.yaml": HOOK})
    run("pre-commit", "install")
    commit = ("git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "-am", "Tidy")
    shop.write({CART: FAULTY})
    assert run(*commit) == (1, True)
    assert run("env", "SKIP=gitledger-review", *commit) == (0, False)
    assert run("pre-commit", "run", "--from-ref", start, "--to-ref", "HEAD") == (1, True)
    shop.branch("topic", start)
    shop.git("merge", "--no-ff", "--no-commit", "main")
    assert run(*commit) == (0, False)


@pytest.mark.slow
def test_the_real_pre_commit_stops_a_commit_that_undoes_a_fix(shop, fix, tmp_path, monkeypatch):
    source = Repo.create(tmp_path / "gitledger")
    for name in ("gitledger", "sql"):
        shutil.copytree(ROOT / name, source.path / name, ignore=shutil.ignore_patterns("__pycache__"))
    names = ("pyproject.toml", "README.md", ".pre-commit-hooks.yaml")
    revision = source.commit("Release", {name: (ROOT / name).read_bytes() for name in names})
    settings = f"repos:\n- repo: {source.path.as_uri()}\n  rev: {revision}\n  hooks:\n  - id: gitledger-review\n"
    shop.commit("Add the hook", {".pre-commit-config.yaml": settings})
    # The hook's environment gets the package itself, and borrows the dependencies so that nothing is downloaded.
    [packages] = SCRIPTS.parent.glob("lib/*/site-packages")
    variables = {"PIP_NO_INDEX": "1", "PIP_NO_DEPS": "1", "PIP_NO_BUILD_ISOLATION": "0", "PYTHONPATH": str(packages)}
    for name, value in (variables | {"PRE_COMMIT_HOME": str(tmp_path / "hooks")}).items():
        monkeypatch.setenv(name, value)
    subprocess.run([SCRIPTS / "pre-commit", "install"], cwd=shop.path, check=True, capture_output=True)

    def commit_all(text):
        shop.write({CART: text})
        command = ["git", "-c", "user.name=Ada", "-c", "user.email=ada@example.com", "commit", "-am", "Tidy"]
        return subprocess.run(command, cwd=shop.path, capture_output=True, text=True)

    refused = commit_all(FAULTY)
    assert (refused.returncode, f"{fix[:7]} Fix crash" in refused.stderr) == (1, True), refused.stderr
    assert commit_all(FIXED + "LIMIT = 5\n").returncode == 0


FAKE_GH = """\
import json, os, sys
from pathlib import Path

arguments, file = sys.argv[1:], Path(os.environ["COMMENTS"])
comments, [address] = json.loads(file.read_text()), [each for each in arguments if each.startswith("repos/")]
if "--jq" in arguments:
    assert address == "repos/acme/shop/issues/7/comments"
    mark = arguments[-1].split('startswith("')[1].split('"')[0]
    print(*(number for number, text in enumerate(comments) if text.startswith(mark)), sep="\\n")
    sys.exit()
if os.environ["GH_TOKEN"] == "read-only":
    sys.exit("HTTP 403: Resource not accessible by integration")
text = Path(arguments[-1].removeprefix("body=@")).read_text()
if "PATCH" in arguments:
    comments[int(address.removeprefix("repos/acme/shop/issues/comments/"))] = text
else:
    comments.append(text)
file.write_text(json.dumps(comments))
"""


class Forge:
    """Runs the workflow's steps as GitHub documents them, with stand-ins for its actions, for `pipx` and for `gh`."""

    def __init__(self, repo, folder):
        self.repo, self.folder, self.run_count = repo, folder, 0
        self.comments, self.cache = folder / "comments.json", None
        self.comments.write_text('["Another workflow says hello"]')
        (tools := folder / "tools").mkdir()
        for name, text in {"gh": f"#!{sys.executable}\n{FAKE_GH}", "pipx": '#!/bin/sh\ntest -f "$2"\n'}.items():
            (tools / name).write_text(text)
            (tools / name).chmod(0o755)
        self.path = os.pathsep.join([str(tools), str(SCRIPTS), os.environ["PATH"]])

    def run(self, event, *, is_fork=False, token="write", depth=None):
        """Return the job's status and its summary."""
        self.run_count += 1
        (temporary := self.folder / f"run{self.run_count}").mkdir()
        (summary := temporary / "summary").touch()
        context = {
            "github.event_name": event,
            "github.repository": "acme/shop",
            "github.token": "read-only" if is_fork else token,
            "github.event.pull_request.number": "7",
            "github.event.pull_request.head.repo.full_name": None
            if event == "push"
            else "bo/shop"
            if is_fork
            else "acme/shop",
        }
        variables = {"PATH": self.path, "COMMENTS": self.comments, "RUNNER_TEMP": temporary}
        variables |= {"GITHUB_STEP_SUMMARY": summary, "GITHUB_BASE_REF": "main", "GITHUB_REPOSITORY": "acme/shop"}
        status = 0
        for step in yaml.safe_load(WORKFLOW)["jobs"]["review"]["steps"]:
            if not self.is_due(step.get("if", ""), context, status):
                continue
            if "uses" in step:
                self.act(step["uses"].partition("@")[0], step["with"], event, depth)
                continue
            own = {name: context[value.strip("${} ")] for name, value in step.get("env", {}).items()}
            done = subprocess.run(
                ["bash", "-e", "-c", step["run"]], cwd=self.clone.path, env=os.environ | variables | own
            )
            status = status or (0 if step.get("continue-on-error") else done.returncode)
        return status, summary.read_text()

    def is_due(self, condition, context, status):
        clauses = [each.split(" == ") for each in condition.strip("${} ").split(" && ") if " == " in each]
        holds = all(context[name] == context.get(value, value.strip("'")) for name, value in clauses)
        return holds and (not status or "!cancelled()" in condition)

    def act(self, action, inputs, event, depth):
        if action == "actions/checkout":
            depth = depth or inputs["fetch-depth"]
            self.clone = self.repo.clone(f"checkout{self.run_count}", *[f"--depth={depth}"] * bool(depth))
            if event == "pull_request":
                self.clone.git("fetch", "-q", *[f"--depth={depth}"] * bool(depth), "origin", "refs/pull/7/merge")
                self.clone.switch("FETCH_HEAD")
        elif action == "actions/cache/save":
            self.cache = self.folder / "cache.tar"
            subprocess.run(["tar", "-cf", self.cache, inputs["path"]], cwd=self.clone.path, check=True)
            shutil.rmtree(self.clone.path)
        else:
            assert (action, inputs["key"].startswith(inputs["restore-keys"])) == ("actions/cache/restore", True)
            if self.cache:
                subprocess.run(["tar", "-xf", self.cache], cwd=self.clone.path, check=True)

    def propose(self, files):
        self.repo.branch("topic", "main")
        self.repo.commit("Tidy", files)
        self.repo.git("checkout", "-q", "--detach", "main")
        self.repo.git("update-ref", "refs/pull/7/merge", self.repo.merge("topic"))
        self.repo.switch("main")

    def comment(self):
        other, own = json.loads(self.comments.read_text())
        assert other == "Another workflow says hello"
        return own


@pytest.fixture
def forge(shop, tmp_path):
    shop.commit(
        "Add the gate", {".github/gitledger/gitledger-1-py3-none-any.whl": "", ".github/workflows/g.yml": WORKFLOW}
    )
    return Forge(shop, tmp_path)


def test_the_manuals_job_starts_from_the_default_branchs_cache_and_keeps_one_comment(forge, fix):
    assert forge.run("push") == (0, "")
    forge.propose({CART: FAULTY})
    assert forge.run("pull_request")[0] == 1
    assert fix[:7] in forge.comment()
    assert forge.clone.column("select commits_added from raw.updates order by update_id")[:2] == [4, 2]
    forge.propose({CART: FIXED + "LIMIT = 5\n"})
    assert forge.run("pull_request")[0] == 0
    assert "No undone fix was found" in forge.comment()
    assert forge.run("pull_request", depth=1)[0] == 4
    assert "`fetch-depth: 0`" in forge.comment()


def test_the_manuals_job_is_green_with_a_token_that_cannot_write_and_red_if_it_is_incomplete(forge):
    forge.propose({CART: FIXED + "LIMIT = 5\n"})
    for options in ({"is_fork": True}, {"token": "read-only"}):
        status, summary = forge.run("pull_request", **options)
        assert (status, "No undone fix was found" in summary) == (0, True)
    forge.repo.commit("fix: crash in the tool", {"tool.cs": FIXED.encode("utf-16")})
    forge.propose({"tool.cs": FAULTY.encode("utf-16")})
    status, summary = forge.run("pull_request", is_fork=True)
    assert (status, "The review is incomplete" in summary) == (3, True)


def test_a_ledger_from_the_cache_of_the_documented_job_is_taken_up(shop, fix, tmp_path):
    [folder] = set(re.findall(r"path: (\S+)", WORKFLOW))
    subprocess.run(["tar", "-cf", tmp_path / "cache.tar", folder], cwd=shop.path, check=True)
    shop.branch("topic")
    shop.commit("Tidy", {CART: FAULTY})
    shop.switch("main")
    clone = shop.clone("clone")
    shutil.rmtree(shop.path)
    subprocess.run(["tar", "-xf", tmp_path / "cache.tar"], cwd=clone.path, check=True)
    assert clone.ledger.update().commits_added == 1
    assert clone.ledger.status().layers == ["changes", "commits", "entities", "lines"]
    assert [each["hash"] for each in clone.json("review", "origin/main..origin/topic")["undone"]] == [fix]
