"""What a changelog later says of a commit: that it is a fix, or answers an advisory."""

import pytest

from gitledger.topics.fixes.claims import claim_of
from tests.support import assert_equals_fresh_index, lines

CVE, OTHER_CVE = "CVE-2031-1234", "CVE-2031-5678"
FIXES = "select hash, advisories from fixes order by date"


@pytest.fixture
def repo(repo):
    repo.commit(
        "Start", {"CHANGELOG.md": "# Changes\n", "lib/common_logger.py": lines(9), "lib/files.py": lines(9, "f")}
    )
    repo.git("tag", "v1.0.0")
    return repo


def edit(repo, message, name, others=None):
    path = f"lib/{name}.py"
    return repo.commit(message, {path: (repo.path / path).read_text() + f"n = {repo.clock}\n"} | (others or {}))


def release(repo, notes, version="1.0.1"):
    commit = repo.commit(f"Release {version}", {"CHANGELOG.md": f"# Changes\n\n## {version}\n\n{notes}\n"})
    repo.git("tag", f"v{version}")
    return commit


@pytest.mark.parametrize(
    ("text", "heading", "targets"),
    [
        ("io: wake the reader ([#12])", "Fixed", ["#12"]),
        ("Wake the reader ([#12](https://example.com/pull/12), 4f2a9c1)", "Bug Fixes", ["#12", "4f2a9c1"]),
        ("Fixed the reader. :pr:`12`", "Version 2.0", ["#12"]),
        ("fix: the reader by @ada in https://example.com/a/b/pull/12", "What's Changed", ["#12"]),
        ("A regression from #8 is gone (#12)", "Fixed", ["#12"]),
        ("A reader (#12)", "Added", None),
        (f"Upgrade jinja2 for {CVE}", "Security", None),
        (f"A reader that is not affected by {CVE} (#12)", "Added", None),
    ],
)
def test_what_an_entry_names(text, heading, targets):
    claim = claim_of(text, heading)
    assert (claim and claim.targets) == targets


@pytest.mark.parametrize(
    "save",
    [str, lambda text: "\ufeff" + text.replace("\n", "\r\n"), lambda text: text.replace("- ", "-\xa0")],
    ids=["plain", "Windows", "pasted"],
)
def test_a_pull_request_that_is_later_listed_as_fixed_is_a_fix(repo, save):
    listed = edit(repo, "io: use a list of wakers (#12)", "files")
    edit(repo, "io: a second reader (#13)", "files")
    repo.commit("Explain the wakers (#14)", {"README.md": "Wakers\n"})
    assert repo.rows(FIXES) == []
    notes = "## 1.0.1\n\n### Added\n\n- A reader (#13)\n\n### FIXED\n\n- No lost\n  wake-up (#12)\n- Docs (#14)\n"
    repo.commit("Write the notes", {"CHANGELOG.md": save(notes)})
    assert repo.rows("select hash, reason from fixes") == [(listed, "the changelog lists it among the fixes")]
    assert_equals_fresh_index(repo)
    repo.git("reset", "-q", "--hard", "HEAD~")
    assert repo.rows(FIXES) == []


def test_a_rejection_in_the_settings_beats_the_changelog(repo):
    listed = edit(repo, "io: use a list of wakers (#12)", "files")
    release(repo, "### Fixed\n- No lost wake-up (#12)")
    repo.write({"gitledger.toml": f'fixes.rejected = ["{listed}"]'})
    assert repo.rows(FIXES) == []


def test_an_advisory_goes_to_the_one_change_of_its_release_and_stays_there(repo):
    fix = edit(repo, "Escape what is logged", "common_logger")
    entry = f"- [{CVE}] Possible log injection in Shop::Logger."
    release(repo, f"### Security\n{entry}")
    tidied = (repo.path / "CHANGELOG.md").read_text().replace("Shop::Logger", "`Shop::Logger`")
    edit(repo, "Use inspect", "files", {"CHANGELOG.md": tidied})
    edit(repo, f"Escape the dump\n\nThis is consistent with the fix for {CVE}.", "files")
    assert repo.rows("select hash, advisories from fixes where is_security") == [(fix, [CVE])]
    assert [row["hash"] for row in repo.ledger.show(CVE).parts["fixes"]] == [fix]
    assert_equals_fresh_index(repo)


def test_among_several_changes_the_file_tells_or_else_they_are_offered(repo):
    logging = edit(repo, "Escape more", "common_logger")
    serving = edit(repo, "Expand the root", "files")
    release(repo, f"### Security\n- {CVE} Injection in `Shop::CommonLogger`.\n- {OTHER_CVE} A traversal.")
    assert repo.rows(FIXES) == [(logging, [CVE])]
    found = repo.ledger.show(OTHER_CVE)
    assert {(row["release"], row["hash"]) for row in found.parts["candidates"]} == {
        ("v1.0.1", logging),
        ("v1.0.1", serving),
    }
    assert "not known" in found.remarks[0]


def test_a_guess_gives_no_second_advisory_to_a_fix(repo):
    fix = edit(repo, f"Escape more ({CVE})", "common_logger")
    release(repo, f"### Security\n- {OTHER_CVE} A traversal.")
    assert repo.rows(FIXES) == [(fix, [CVE])]
