"""Releases against git, and their notes."""

import re
from itertools import pairwise

import pytest
from markdown_it import MarkdownIt

from benchmarks.releases import release_disagreements
from gitledger.render.forge import forge_of
from gitledger.render.markdown import as_text
from gitledger.topics.releases.tags import read_tag
from tests.support import HOUR, assert_equals_fresh_index, lines, task


@pytest.mark.parametrize(
    ("name", "series", "is_prerelease"),
    [
        ("v1", "", False),
        ("2.0.0rc1", "", True),
        ("tokio-util-0.7.12", "tokio-util", False),
        ("tokio-v0.1.0-alpha.2", "tokio", True),
        ("@scope/pkg@1.0.0+build.5", "@scope/pkg", False),
        ("sdk/h2/v0.3.1", "sdk/h2", False),
        ("x-1.0.0-0.3.7", "x", True),
        ("curl-8_5_0", "curl", False),
        ("go1.21.0", "go", False),
        ("Shop.S3.1.0.0", "Shop.S3", False),
        ("Shop.v1.2.3.4", "Shop", False),
        ("dev-1.0", "dev", False),
        ("20310301", "", False),
        ("2031-04-02", "", False),
        ("release-2031-04-02.1", "release", False),
        ("1.1c1", "", True),
        ("1.1.post2.dev1", "", True),
        ("api-v2-v1.0.0", "api-v2", False),
        ("v2.0.0-stable", "", False),
        ("curl_7_6-pre3", "curl", True),
        *((name, None, None) for name in ("nightly", "2.0.x", "build-42", "backup-2024-01-31", "20319999")),
    ],
)
def test_tags(name, series, is_prerelease):
    version = read_tag(name, ())
    assert ((version.series, version.is_prerelease) if version else (None, None)) == (series, is_prerelease)


@pytest.mark.parametrize(
    "names",
    [
        "1.1.dev1 1.1a1 1.1b2 1.1c1 1.1 1.1.post1 1.1.post2.dev1 1.1.post2 1.1.1 1.10",
        "v2.0.0-canary.9 v2.0.0-canary.10 v2.0.0-alpha.2 v2.0.0-alpha.10 v2.0.0-rc.1 v2.0.0-rc.1.fix v2.0.0",
        "5.0.0.M1 5.0.0.M2 5.0.0.CR1 5.0.0.Final 5.0.0.SP1 5.0.1.RELEASE",
        "1.1.1-1 1.1.1 1.1.1a 1.1.1b 1.1.1w 1.1.2",
        "2030-12-31 2031-04-02 2031-04-02.1",
    ],
)
def test_the_order_of_versions(names):
    assert all(read_tag(lower, ()).order < read_tag(higher, ()).order for lower, higher in pairwise(names.split()))


def test_releases_agree_with_git_as_tags_come_move_and_go(repo):
    def check():
        repo.ledger.update()
        assert release_disagreements(repo.ledger, repo.path) == 0
        return dict(repo.rows("select name, previous from releases"))

    def release(*names):
        commit = repo.commit(files={f"{names[0]}.c": "int a;\n"})
        for name in names:
            repo.git("tag", "-af", name, "-m", name)
        return commit

    release("v1.0", "util-0.1", "wip")
    repo.branch("1.x")
    backport = release("v1.1")
    repo.switch("main")
    release("v2.0-rc1")
    assert check() == {"v1.0": None, "util-0.1": None, "v1.1": "v1.0", "v2.0-rc1": "v1.1"}
    repo.merge("1.x")
    release("v2.0", "util-0.2")
    assert check()["v2.0"] == "v2.0-rc1"
    shipped = "select release from commit_releases where hash = ? order by series"
    assert repo.column(shipped, backport) == ["v1.1", "util-0.2"]
    repo.git("tag", "-d", "v1.1")
    repo.git("tag", "-f", "util-0.2", "v2.0-rc1")
    assert "v1.1" not in check()
    assert repo.column(shipped, backport) == ["v2.0"]
    repo.write({"gitledger.toml": 'releases = ["wip", "util-*"]'})
    assert check() == {"wip": None, "util-0.1": None, "util-0.2": "util-0.1"}
    assert_equals_fresh_index(repo)


@pytest.fixture(scope="module")
def shop(shared_repo):
    repo, sizes = shared_repo, iter(range(20, 99))

    def work(message, area, author="Ada"):
        return repo.commit(message, {f"src/{area}/main.py": lines(next(sizes))}, author)

    repo.git("remote", "add", "origin", "git@github.com:acme/shop.git")
    repo.commit("Start", {"tasks/a.md": task(), "src/cart/main.py": lines(9), "src/pay/main.py": lines(9)})
    repo.git("tag", "v1.0")
    repo.branch("topic")
    work("wip for T-1", "cart", "Bo")
    work("fix the review's remarks\n\nCloses #3\n\nCo-authored-by: Cy <cy@example.com>", "cart", "Bo")
    repo.switch("main")
    repo.merge("topic", message="Merge pull request #7 from bo/topic\n\nAdd gift cards")
    repo.git("tag", "v2.0-rc1")
    work("feat(pay)!: take `<Money>` only (#8)", "pay")
    work("Fix <b>*totals*</b> [here](x) (#9)", "cart")
    work("feat(cart): save for later (#10)", "cart")
    work('Revert "feat(cart): save for later" (#11)', "cart")
    work("Bump x from 1 to 2 (#12)", "pay", "dependabot[bot]")
    repo.commit("Explain it", {"README.md": "Hello"})
    repo.git("tag", "v2.0")
    work("fix(pay): round down", "pay")
    repo.branch("1.x", "v1.0")
    work("fix(pay): round up", "pay")
    repo.git("tag", "v1.1")
    repo.switch("main")
    repo.ledger.update()
    return repo


def test_notes(shop):
    done = shop.run("notes", "2.0")
    assert done.stdout.replace("https://github.com/acme/shop", "").splitlines() == [
        *("## v2.0 (2023-11-15)", "", "### Breaking changes", "", "- **pay:** Take `<Money>` only ([#8](/pull/8))"),
        *("", "### Features", ""),
        "- **cart:** Add gift cards ([#7](/pull/7), [#3](/issues/3), [T-1](/blob/HEAD/tasks/a.md))",
        *("", "### Fixes", "", r"- **cart:** Fix \<b\>\*totals\*\</b\> \[here\](x) ([#9](/pull/9))"),
        *("", "### Contributors", "", "Ada, Bo, Cy"),
    ]
    assert "9 commits: 2 changes of upkeep left out" in done.stderr
    assert "Explain it" in shop.run("notes", "v2.0", "--all").stdout


@pytest.mark.parametrize(
    ("subject", "titles"),
    [
        ((), ["Round down"]),
        (("v1.1",), ["Round up"]),
        (("main..1.x",), ["Round up"]),
        (("v2.0-rc1",), ["Add gift cards"]),
        (("v2.0~3..v2.0",), ['Revert "feat(cart): save for later"']),
    ],
)
def test_what_notes_cover(shop, subject, titles):
    assert [entry["title"] for entry in shop.json("notes", *subject)] == titles


def test_notes_of_the_first_release_and_of_none(shop):
    assert shop.ledger.notes("v1.0").commit_count == 1
    assert "Did you mean v2.0" in shop.run("notes", "v2.00", status=1).stderr


def test_releases_that_are_tagged_on_branches_of_their_own(repo):
    for number in range(2):
        repo.commit(f"feat: part {number}", {"a.py": lines(number + 1)})
        repo.branch(f"release-{number}")
        repo.commit("Stamp it", {"VERSION.txt": str(number)})
        repo.git("tag", f"v1.{number}.0")
        repo.git("tag", "-f", "v1")
        repo.switch("main")
    assert repo.value("select previous from releases where name = 'v1.1.0'") == "v1.0.0"
    assert repo.column("select distinct release from commit_releases order by 1") == ["v1.0.0", "v1.1.0"]
    for name in ("v1.1.0", "v1"):
        assert [entry.title for entry in repo.ledger.notes(name).entries] == ["Part 1", "Stamp it"]
    assert repo.ledger.notes().entries == []


def test_what_a_backport_shipped_first_is_listed_and_marked(repo):
    def shipped_in(subject=None):
        repo.ledger.update()
        return {entry.title: entry.shipped_in for entry in repo.ledger.notes(subject).entries}

    def backport(commit, tag):
        repo.switch("1.0.x")
        repo.clock += HOUR
        repo.git("cherry-pick", commit)
        repo.git("tag", tag)
        repo.switch("main")

    repo.commit("Start")
    repo.git("tag", "v1.0.0")
    repo.git("branch", "1.0.x")
    early, undone, late = (repo.commit(f"fix: {name}", {f"{name}.py": lines(3, name)}) for name in "ABC")
    backport(early, "v1.0.1")
    backport(undone, "v1.0.2")
    repo.switch("1.0.x")
    repo.git("revert", "--no-edit", "HEAD")
    repo.switch("main")
    assert shipped_in() == {"A": "v1.0.1", "B": None, "C": None}
    repo.commit("1.1.0 release")
    repo.git("tag", "v1.1.0")
    backport(late, "v1.0.3")
    assert shipped_in("v1.0.3")["C"] is None
    text = repo.run("notes", "v1.1.0").stdout
    assert re.findall(r"### (.*)", text) == ["Fixes", "Contributors"]
    assert re.findall(r"\b([ABC]|1.1.0 release) \(\w+\)(.*)", text) == [
        *(("A", ". Already in v1.0.1"), ("B", ""), ("C", ""))
    ]


def test_titles_keep_their_meaning(repo):
    kept = ["UTF-8 is the default", "/health returns 200", "[1, 2] is a list", "Fix crash in lint command", "Wait..."]
    subjects = ["Start", *kept, "SHOP-1: feat: pay", "✨ Gift cards", "feat: undone", "revert: feat: undone"]
    repo.import_commits((subject, {"a.py": lines(size).encode()}) for size, subject in enumerate(subjects, 1))
    repo.git("tag", "v1", f"main~{len(subjects) - 1}")
    assert {entry["title"] for entry in repo.json("notes")} == {*kept, "Pay", "Gift cards"}


def test_a_package_has_the_notes_of_its_folder(repo):
    repo.commit(files={"a/x.py": "", "b/x.py": ""})
    repo.git("tag", "a-1.0")
    for name in "ab":
        repo.commit(f"feat: improve {name}", {f"{name}/x.py": lines(3)})
        repo.git("tag", f"{name}-1.1", "HEAD")
    repo.git("tag", "-f", "a-1.1")
    assert [entry["title"] for entry in repo.json("notes", "a-1.1")] == ["Improve a"]
    repo.commit("feat: improve a again", {"a/x.py": lines(4)})
    repo.ledger.update()
    assert repo.ledger.notes().title == "Unreleased in a/"


@pytest.mark.parametrize(
    "text", ["# a", "1. a", "- a", "![a](b)", "<img src=x>", "a_b _c_ **d**", "`a", "``a` <b>", "&amp; \\* ~~a~~", "#1"]
)
def test_text_stays_text_in_markdown(text):
    [_, inline, _] = MarkdownIt().enable("strikethrough").parse(as_text(text))
    assert [(token.type, token.content) for token in inline.children] == [("text", text)]


@pytest.mark.parametrize(
    ("origin", "address"),
    [
        ("git@bitbucket.org:a/b.git", "https://bitbucket.org/a/b/pull-requests/8"),
        ("git@ssh.dev.azure.com:v3/org/project/repo", "https://dev.azure.com/org/project/_git/repo/pullrequest/8"),
        ("https://codeberg.org/a/b", "https://codeberg.org/a/b/pulls/8"),
        ("https://user:secret@gitlab.com/a/b/c.git", "https://gitlab.com/a/b/c/-/merge_requests/8"),
        ("https://acme.visualstudio.com/Shop/_git/web", "https://acme.visualstudio.com/Shop/_git/web/pullrequest/8"),
        ("a@vs-ssh.visualstudio.com:v3/a/My%20Shop/web", "https://dev.azure.com/a/My%20Shop/_git/web/pullrequest/8"),
        ("http://gitea.example.com:3000/a/b.git", "http://gitea.example.com:3000/a/b/pulls/8"),
        ("git@github.com-work:acme/shop", "https://github.com/acme/shop/pull/8"),
        ("git@work.github.com:acme/shop", "https://github.com/acme/shop/pull/8"),
        ("git@github.com.au:acme/shop", "https://github.com.au/acme/shop/pull/8"),
        *((alias, None) for alias in ("github:acme/shop", "git@github-work:acme/shop", "git@gitlab.acme-2:a/b")),
    ],
)
def test_pull_request_addresses(origin, address):
    forge = forge_of(origin)
    assert (forge and forge.pull_request("#8")) == address


def test_an_origin_is_read_as_git_rewrites_it(unindexed_repo):
    repo = unindexed_repo
    repo.git("remote", "add", "origin", "gh:acme/shop")
    assert repo.ledger.forge() is None
    repo.git("config", "url.git@github.com:.insteadOf", "gh:")
    assert repo.ledger.forge().commit("abc") == "https://github.com/acme/shop/commit/abc"


def test_a_beta_that_was_given_up_is_no_part_of_lower_releases(repo):
    for number, name in enumerate(["0.1.0", "1.0.0.beta0", "0.2.0", "0.2.1"]):
        repo.commit(f"feat: part {number}", {"a.py": lines(number + 1)})
        repo.git("tag", name)
    assert repo.column("select previous from releases order by date") == [None, "0.1.0", "0.1.0", "0.2.0"]
    assert [entry.title for entry in repo.ledger.notes("0.2.1").entries] == ["Part 3"]


def test_headings_from_the_words_of_a_title(repo):
    wanted = {
        "Remove Yarn Classic support": "breaking",
        "Remove unused support code": "upkeep",
        "[fish] Fix for directories": "fix",
        "[fix] Use the proxy's context": "fix",
        "[zsh] Add completion": "feature",
    }
    repo.import_commits((title, {"a.py": lines(size).encode()}) for size, title in enumerate(["Start", *wanted], 1))
    repo.git("tag", "v1", f"main~{len(wanted)}")
    found = {entry["title"]: entry["section"] for entry in repo.json("notes", "--all")}
    assert found == {title.removeprefix("[fix] "): section for title, section in wanted.items()}
