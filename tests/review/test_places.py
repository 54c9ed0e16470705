"""Review where people work: in a hook, in a pull request, in CI and as a command of git."""

import html
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from tests.review.shop import CART, FAULTY, FIXED
from tests.support import ROOT, Repo

SCRIPTS = Path(sys.executable).parent


def test_git_runs_it_as_a_command_of_its_own_in_any_folder(shop, fix, monkeypatch):
    monkeypatch.setenv("PATH", f"{SCRIPTS}{os.pathsep}{os.environ['PATH']}")
    shop.write({CART: FAULTY})
    assert fix[:7] in Repo(shop.path / "tests").git("ledger", "review")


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


def test_in_a_comment_the_repositorys_text_stays_text(shop):
    hostile, path = "<img src=x> [a](http://x.test) **b** @team \x1b[31m", "shop/`a`|<b>.py"
    shop.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    shop.commit("Add", {path: FAULTY})
    mended = shop.commit(f"fix: {hostile}\n\n# {hostile}\n\n```\n- [ ] x", {path: FIXED}, author="*Bo*")
    shop.write({path: FAULTY})
    comment = shop.run("review", "--format", "markdown").stdout
    page = MarkdownIt().render(comment)
    assert set(re.findall(r"<(\w+)", page)) == {"p", "strong", "ul", "li", "a", "code"}
    assert re.findall(r'href="(.*?)"', page) == [f"https://github.com/acme/shop/commit/{mended}"]
    assert "&lt;img src=x&gt; [a](http://x.test) **b** <code>@team</code>" in page
    assert "\x1b" not in comment + shop.run("review").stdout


def test_a_ledger_from_the_cache_of_the_documented_job_is_taken_up(shop, fix, tmp_path):
    [folder] = set(re.findall(r"path: (\S+)", (ROOT / "docs/review.md").read_text()))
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


@pytest.mark.parametrize(
    "address", ["https://shop.test/bugs?id=7&view=all", "https://shop.test/@shop/cart", "https://shop.test/_a_/b_(c)"]
)
def test_an_address_stays_whole_in_a_comment(shop, address):
    mended = shop.commit(
        f"fix: the limit\n\nSee {address}. {'Word ' * 35}{address}", {CART: FIXED.replace("> 20", ">= 20")}
    )
    shop.write({CART: FIXED})
    page = MarkdownIt().render(shop.run("review", "--format", "markdown").stdout)
    assert mended[:7] in page
    assert set(re.findall(r'href="(.*?)"', page)) == {html.escape(address)}
    assert page.count("https") == page.count(html.escape(address))
