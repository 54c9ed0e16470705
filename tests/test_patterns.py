"""Patterns answer as DuckDB's do, whether or not they are in a set."""

import duckdb
from hypothesis import given
from hypothesis import strategies as st

from gitledger.topics.patterns import Pattern, PatternSet, any_of, lower, spaced

SOURCES = [r"\bfix(es)?\b", r"(?m)^a(b*)$", r"(?i)é+", r"#(\d+)"]
TEXTS = st.lists(st.sampled_from(["fix", "es", " ", "\n", "a", "b", "É", "é", "#", "12", "İ", "Σ"])).map("".join)
TOGETHER = PatternSet()
MEMBERS = [TOGETHER.add(source) for source in SOURCES]


@given(TEXTS)
def test_a_member_of_a_set_answers_as_it_would_alone(text):
    for member, alone in zip(MEMBERS, map(Pattern, SOURCES), strict=True):
        for question in (Pattern.is_in, Pattern.first, Pattern.every, Pattern.remove):
            assert question(member, text) == question(alone, text)


def test_a_set_may_grow_after_it_was_asked():
    patterns = PatternSet()
    assert patterns.add("a").is_in("ab")
    assert patterns.add("b").is_in("ab")


def test_every_character_is_lowered_as_in_sql():
    text = "".join(map(chr, range(1, 0x2000))) + " ΟΔΟΣ"
    assert [(lower(text),)] == duckdb.connect().execute("select lower(?)", [text]).fetchall()


def test_a_list_of_words_matches_whole_words():
    pattern = Pattern(any_of("leak*, data loss"))
    assert pattern.every("leaks, data-loss, bleak, data lossy") == ["leaks", "data-loss"]


def test_words_of_any_script_stay_whole():
    assert spaced("Исправить—ошибку (café)") == " исправить ошибку café "
