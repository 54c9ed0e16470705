"""Every rule about a language goes by the one table, so all its endings are treated alike."""

import pytest

from gitledger.topics.files.changelog_names import holds_release_notes, is_fragment
from gitledger.topics.files.content import describe_content
from gitledger.topics.files.languages import LANGUAGES, language_of
from gitledger.topics.files.roles import role_of
from gitledger.topics.functions.grammars import grammar_of

ENDINGS = [(ending, language) for language in LANGUAGES.values() for ending in language.endings.split()]


def edit(path, old, new):
    return describe_content(path, f"\n@@ -5 +5 @@\n-{old}\n+{new}".encode()).edit


def test_each_ending_has_one_language_in_any_letter_case():
    for ending, language in ENDINGS:
        name = f"a{ending}" if ending.startswith(".") else ending
        assert language_of(f"src.d/{name}") is language_of(name.upper()) is language, ending
    assert {language_of(path).kind for path in ("bin/go", "a.c/b", "a.rs.orig")} == {"other"}


def test_whatever_has_a_grammar_is_source_and_has_known_comments():
    parsed = [ending for ending, language in ENDINGS if language.grammar]
    assert {".pyw", ".rake", ".cppm", ".ipp"} < set(parsed)
    for path in (f"src/cart{ending}" for ending in parsed):
        assert (role_of(path), bool(grammar_of(path)), bool(language_of(path).comments)) == ("source", True, True), path


@pytest.mark.parametrize("ending", [ending for ending, language in ENDINGS if language.comments])
def test_a_trailing_comment_is_no_code(ending):
    path, mark = f"a{ending}", "//" if language_of(ending).comments == "slashes" else "#"
    assert edit(path, f"total = 1 {mark} One.", f"total = 1 {mark} Unity.") == "comments"
    assert edit(path, f"total = 1 {mark} One.", f"total = 2 {mark} One.") == "code"


def test_a_fix_of_a_trailing_comment_is_docs(repo):
    paths = [f"src/a.{ending}" for ending in ("ts", "mts", "cpp", "cxx", "kt", "kts")]
    changes = [("fix: it", {path: b"total = 1 // Unity.\n"}) for path in paths]
    repo.import_commits([("Start", dict.fromkeys(paths, b"total = 1 // One.\n")), *changes])
    query = "select category from classifications join commits using (hash) where subject = 'fix: it'"
    assert repo.column(query) == ["docs"] * len(paths)


def test_only_code_that_changes_gets_prints():
    def prints(path, old, new):
        return describe_content(path, f"\n@@ -5 +5 @@\n-{old}\n+{new}".encode()).written_prints

    assert len(prints("a.c", "f(1);", "f(2);")) == 1
    assert prints("a.c", "f(1); // One.", "f(1); // Unity.") == []
    assert prints("a.mdx", "One.", "Unity.") is None


@pytest.mark.parametrize("name", ["CHANGELOG.md", "Changes", "NEWS.rst", "History.md", "RELEASE_NOTES", "whatsnew.txt"])
def test_a_changelog_is_one_to_every_rule(name):
    assert (holds_release_notes(name), is_fragment(name), role_of(name)) == (True, False, "doc")


@pytest.mark.parametrize("path", ["src/history.ts", "changes/apply.py", "newsletter.md"])
def test_what_is_only_named_like_a_changelog(path):
    assert not holds_release_notes(path)
