"""What goes into the report. test_page.py tries it in a browser."""

import json
import re

import pytest

from gitledger.render.forge import forge_of
from gitledger.report import content
from gitledger.report.bundle import bundle
from tests.support import lines


def data_of(repo):
    [text] = re.findall(r'<script id="data"[^>]*>(.*?)</script>', (repo.path / "gitledger-report.html").read_text())
    return json.loads(text)


def test_lines_are_built_where_that_is_quick_and_allowed(repo):
    repo.commit("Start", {"a.py": lines(3)})
    repo.ledger.update()
    assert "index --with lines" in repo.run("report", "--no-update").stderr
    assert data_of(repo)["blame"] is None
    assert "index --with lines" not in repo.run("report").stderr
    assert data_of(repo)["blame"]["lines"] == [[3]]


def test_lines_are_not_built_for_a_long_history(repo, monkeypatch):
    monkeypatch.setattr(content, "MOST_COMMITS_TO_BUILD_LINES", 1)
    repo.commit()
    repo.commit()
    repo.ledger.update()
    with repo.ledger.open() as opened:
        assert content.gather(opened)["blame"] is None


def test_each_release_has_the_lines_that_notes_writes(repo):
    repo.commit("feat: start", {"a.py": lines(9), "b.py": lines(9, "b")})
    repo.git("tag", "v1.0.0")
    fix = repo.commit("fix: mend the crash (#7)", {"a.py": lines(12)})
    repo.commit("feat(b): add more", {"b.py": lines(14, "b")}, author="Bo")
    repo.branch("stable", "v1.0.0")
    repo.git("cherry-pick", "-x", fix)
    repo.git("tag", "v1.0.1")
    repo.switch("main")
    repo.commit("docs: explain", {"README.md": "text\n"})
    repo.git("tag", "v1.1.0")
    repo.run("report")
    data = data_of(repo)
    entries = list(zip(*(data["entries"][column] for column in ("section", "title", "shipped_in")), strict=True))
    assert ("fix", "Mend the crash", "v1.0.1") in entries
    for name, places in zip(data["releases"]["name"], data["notes"]["entries"], strict=True):
        written = {(each.section, each.title, each.shipped_in) for each in repo.ledger.notes(name).entries}
        assert {entries[place] for place in places} == written != set()


def test_a_huge_text_says_that_it_is_cut():
    [(number, text)] = content.table_of(["cell"], [[(7, "x" * 20_001)]])["cell"]
    assert (number, text[19_999:]) == (7, "x… [cut: the whole has 20,001 characters]")


def test_modules_are_joined_after_those_that_they_import(tmp_path):
    (tmp_path / "a.js").write_text('import { two } from "./b.js";\nexport const four = two * two;\n')
    (tmp_path / "b.js").write_text("export const two = 2;\n")
    script = bundle(tmp_path)
    assert script.index('modules["b.js"] = { two };') < script.index('const { two } = modules["b.js"];')
    assert not re.search(r"\b(import|export)\b", script)


@pytest.mark.parametrize(
    ("origin", "prefix"),
    [
        ("git@github.com:a/b.git", "https://github.com/a/b/commit/"),
        ("ssh://git@ssh.github.com:443/a/b.js", "https://github.com/a/b.js/commit/"),
        ("https://oauth2:t@k/n@gitlab.com/a/b/c.git/?token=x", "https://gitlab.com/a/b/c/-/commit/"),
        ("https://gitlab.example.com:8443/a/b", "https://gitlab.example.com:8443/a/b/-/commit/"),
        ("https://github.com@example.com/a/b", None),
        ('https://github.com/a/b"onclick=x', None),
        ("/srv/github.com/a/b", None),
        ("", None),
    ],
)
def test_forge_addresses(origin, prefix):
    forge = forge_of(origin)
    assert (forge and forge.commit("")) == prefix


def test_a_dash_is_standard_output(repo):
    repo.commit()
    assert repo.run("report", "-o", "-").stdout.startswith("<!doctype html>")
    assert repo.run("export", "refs", "-o", "-").stdout.startswith("name,full_name")
    assert sorted(path.name for path in repo.path.iterdir()) == [".git", "counter.c"]
