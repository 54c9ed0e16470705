import json
from collections import Counter

import pytest
from attrs import evolve
from hypothesis import given
from hypothesis import strategies as st

from gitledger.topics.entities.diff import diff_merge, diff_snapshots
from gitledger.topics.entities.model import AttributeChange, Criterion, Snapshot, Unreadable
from gitledger.topics.entities.parsing.parse import parse_entity
from tests.support import task

CLEAN = task(extra="labels: [a, b]\n", body="- [x] one\n- [ ] two\n\n## Resolution\n\nDone.\n")
TAG = '{% work id="WORK-1" status="ready" %}\n\n# Title\n\n{% /work %}\n'


def parse(text, path="plan/a.md"):
    return parse_entity(text.encode() if isinstance(text, str) else text, path)


def diff(old, new):
    return diff_snapshots(parse(old), parse(new), text_changed=old != new)


def test_a_snapshot():
    attributes = {"id": "T-1", "status": "ready", "labels": "a, b"}
    criteria = (Criterion("one", True), Criterion("two", False))
    assert parse(CLEAN) == Snapshot("task", "T-1", "Log in", attributes, criteria, "Done.")
    assert parse(TAG) == Snapshot("work", "WORK-1", "Title", {"id": "WORK-1", "status": "ready"}, (), None)
    assert parse('{% milestone name="v1" status="active" %}').declared_id == "v1"


@pytest.mark.parametrize(
    ("clean", "old", "new"),
    [
        (CLEAN, "\n", "\r\n"),
        (CLEAN, "---\nid", "\ufeff\n \n---\nid"),
        (CLEAN, "- [x]", "* [X]"),
        (CLEAN, "- [ ]", "    + [ ]"),
        (CLEAN, "- [ ]", "12. [ ]"),
        (CLEAN, "] ", "] #7 "),
        (CLEAN, "id: T-1\nstatus: ready", "Status: 'ready'\nID: \"T-1\""),
        (CLEAN, " [a, b]", "\n  - a\n  - 'b'"),
        (CLEAN, "## Resolution", "## FINAL SUMMARY\n<!-- BEGIN -->"),
        (CLEAN, "- [x]", "````md\n```\n- [ ] no\n## Resolution\n```\n````\n~~~\n# No\n- [x] no\n~~~\n- [x]"),
        (CLEAN, "Done.\n", "Done.\n\n## Notes\n\nMore.\n"),
        (TAG, '"ready"', "“ready”"),
        (TAG, '"WORK-1"', '"WORK-1”'),
        (TAG, " status", "\n   status"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_files_as_people_write_them_read_as_the_clean_one(clean, old, new):
    assert old in clean
    assert parse(clean.replace(old, new)) == parse(clean)


@pytest.mark.parametrize("value", ["no", "1.10", "007", "2026-01-31", "null", "@name", "`code`", "CLI: add it"])
def test_values_stay_text(value):
    assert parse(task(extra=f"field: {value}\n")).attributes["field"] == value


def test_unquoted_names_in_lists():
    assert parse(task(extra="a: [@x, @y]\nb:\n  - @z\n")).attributes.items() >= {"a": "@x, @y", "b": "@z"}.items()


@pytest.mark.parametrize(
    "text",
    [
        "---\nstatus: Accepted\n---\n# Use X",
        "# Use X\n\n* **Status:** Accepted <!-- optional -->\n",
        "# Use X\n\n## Status: Accepted\n",
        "Use X\n=====\n\nStatus\n------\n\nAccepted\n\n## Context\n\nStatus: 404\n",
        "# Use X\n\n## Status\n\nAccepted\n\nSee 2.",
    ],
)
def test_decision_records(text):
    assert parse(text, "doc/ADR/0001-use-x.md") == Snapshot("decision", None, "Use X", {"status": "Accepted"}, (), None)
    assert parse(text, "doc/adr/template.md") is None
    assert parse(text, "doc/0001-use-x.md").attributes == {"status": "Accepted"}


@pytest.mark.parametrize(
    "text", ["", "# Notes\n- [ ] a", "---\nid: page\ntitle: [\n---", "{% layout %}", f"```\n{TAG}```"]
)
def test_what_is_no_entity(text):
    assert parse(text) is None


BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [*a{n - 1}, *a{n - 1}]\n" for n in range(1, 60))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (task("[oops"), "not valid YAML"),
        ("---\nid: T-1\nstatus: done\n", "never closed"),
        ('{% work id="W-1" status="do', "cannot be read"),
        (task(extra=BOMB), "aliases"),
        (task(extra="deep: " + "[" * 30_000 + "\n"), "nest"),
        (task(body="x" * 2**20), "larger than"),
        (task().encode("utf-16"), "not UTF-8"),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_unreadable_versions_say_why(text, reason):
    assert reason in parse(text).reason


@pytest.mark.parametrize(("old", "new"), [("low", "high"), (None, "high"), ("low", None)])
def test_attribute_changes(old, new):
    [edit] = diff(*(task(extra=f"priority: {value}\n" if value else "") for value in (old, new)))
    assert (edit.kind, edit.attribute_changes) == ("attributes", (AttributeChange("priority", old, new),))


@pytest.mark.parametrize(
    ("old", "new", "action"),
    [
        ("- [ ] a", "- [x] a", "checked"),
        ("- [x] a", "- [ ] a", "unchecked"),
        ("- [ ] #1 b", "- [ ] #1 a\n- [ ] #2 b", "added"),
        ("- [x] a", "", "removed"),
        ("- [ ] a\n- [ ] a", "- [ ] a\n- [x] a", "checked"),
    ],
)
def test_criteria_changes(old, new, action):
    [edit] = diff(task(body=old), task(body=new))
    assert [(edit.kind, change.text, change.action) for change in edit.criteria_changes] == [("criteria", "a", action)]


@pytest.mark.parametrize(
    ("new", "kinds"),
    [
        (CLEAN.replace("Done.", "Done well."), ["resolution"]),
        (CLEAN.partition("## Res")[0], ["resolution"]),
        (CLEAN.replace("# Log in", "# Log in\n\nMore prose."), ["content"]),
        (CLEAN.replace("[a, b]", '["a", "b"]'), ["content"]),
        (
            CLEAN.replace("ready", "done").replace("[ ]", "[x]") + "Really.",
            ["attributes", "criteria", "resolution"],
        ),
    ],
)
def test_kinds_of_event(new, kinds):
    assert [edit.kind for edit in diff(CLEAN, new)] == [edit.kind for edit in diff(new, CLEAN)] == kinds


def test_a_merge_has_only_its_own_changes():
    parents = [parse(task("done", body="- [ ] a")), parse(task("ready", body="- [x] a\n- [ ] b"))]
    assert diff_merge(parents, parse(task("done", body="- [x] a\n- [ ] b")), text_changed=False) == []
    [edit] = diff_merge(parents, parse(task("done", body="- [x] a\n- [x] b")), text_changed=True)
    assert [(change.text, change.action) for change in edit.criteria_changes] == [("b", "checked")]


WORDS = st.text("ab é@:'\"\\", min_size=1, max_size=4).map(str.strip).filter(bool)
SNAPSHOTS = st.builds(
    lambda status, others, title, criteria, resolution: Snapshot(
        "task", "T-1", title, {"id": "T-1", "status": status, **others}, tuple(criteria), resolution
    ),
    WORDS,
    st.dictionaries(st.sampled_from(["owner", "size", "due-date"]), WORDS),
    st.none() | WORDS,
    st.lists(st.builds(Criterion, st.sampled_from("abc"), st.booleans()), max_size=6),
    st.none() | WORDS,
)


@st.composite
def renderings(draw, snapshots=SNAPSHOTS):
    snapshot = draw(snapshots)
    pairs = [
        (key, json.dumps(value, ensure_ascii=False))
        for key, value in draw(st.permutations(list(snapshot.attributes.items())))
    ]
    tag = "{% task " + " ".join(map("=".join, pairs)) + " %}"
    lines = [draw(st.sampled_from([tag, "\n".join(["---", *map(": ".join, pairs), "---"])]))]
    lines += [f"# {snapshot.title}"] * bool(snapshot.title) + ["```\n- [ ] fenced\n```"] * draw(st.booleans())
    for box in snapshot.criteria:
        bullet, number = draw(st.sampled_from(["-", "  *", "1."])), draw(st.sampled_from(["", "#2 "]))
        lines.append(f"{bullet} [{draw(st.sampled_from('xX')) if box.is_checked else ' '}] {number}{box.text}")
    lines += ["## Resolution", snapshot.resolution] * bool(snapshot.resolution)
    text = draw(st.sampled_from(["", "\ufeff", "\n\n"])) + "\n".join(lines)
    return snapshot, text.replace("\n", draw(st.sampled_from(["\n", "\r\n"])))


@given(renderings())
def test_any_rendering_parses_back(rendering):
    snapshot, text = rendering
    assert parse(text) == snapshot


@given(renderings(), renderings())
def test_equal_texts_give_no_event_and_different_ones_some(one, other):
    assert diff(one[1], one[1]) == []
    assert bool(diff(one[1], other[1])) == (one[1] != other[1])


@given(SNAPSHOTS, SNAPSHOTS)
def test_applying_a_diff_gives_the_new_snapshot(old, new):
    assert_edits_lead_to(new, old, diff_snapshots(old, new, text_changed=True))


def assert_edits_lead_to(new, old, edits):
    attributes, criteria = dict(old.attributes), Counter(old.criteria)
    for edit in edits:
        for change in edit.attribute_changes:
            assert attributes.pop(change.field, None) == change.from_value
            attributes |= {} if change.to_value is None else {change.field: change.to_value}
        for change in edit.criteria_changes:
            criteria[Criterion(change.text, change.is_checked)] += -1 if change.action == "removed" else 1
            criteria[Criterion(change.text, not change.is_checked)] -= change.action.endswith("checked")
    assert (attributes, criteria) == (new.attributes, Counter(new.criteria))
    assert any(edit.kind == "resolution" for edit in edits) == (old.resolution != new.resolution)


@given(SNAPSHOTS, SNAPSHOTS)
def test_swapping_the_sides_inverts_the_changes(old, new):
    opposite = {"checked": "unchecked", "unchecked": "checked", "added": "removed", "removed": "added"}
    both = diff_snapshots(old, new, text_changed=True), diff_snapshots(new, old, text_changed=True)
    for forth, back in zip(*both, strict=True):
        assert forth.kind == back.kind
        assert {AttributeChange(c.field, c.to_value, c.from_value) for c in forth.attribute_changes} == set(
            back.attribute_changes
        )
        assert Counter((c.text, opposite[c.action]) for c in forth.criteria_changes) == Counter(
            (c.text, c.action) for c in back.criteria_changes
        )


@given(SNAPSHOTS, SNAPSHOTS, st.data())
def test_a_merge_that_takes_each_part_from_a_parent_has_no_event(one, other, data):
    either = st.sampled_from([one, other])
    sources = {field: data.draw(either).attributes for field in sorted({*one.attributes, *other.attributes})}
    attributes = {field: source[field] for field, source in sources.items() if field in source}
    criteria = [box for text in "abc" for box in data.draw(either).criteria if box.text == text]
    merged = evolve(one, attributes=attributes, criteria=tuple(criteria), resolution=data.draw(either).resolution)
    assert diff_merge([one, other], merged, text_changed=False) == []


@given(SNAPSHOTS, SNAPSHOTS)
def test_a_merge_has_an_event_for_each_part_that_no_parent_has(one, other):
    own = {"attributes": {**one.attributes, "status": "own"}, "criteria": (*one.criteria, Criterion("own", True))}
    attributes, criteria, resolution = diff_merge([one, other], evolve(one, **own, resolution="own"), text_changed=True)
    assert attributes.attribute_changes == (AttributeChange("status", one.attributes["status"], "own"),)
    assert [(change.text, change.action) for change in criteria.criteria_changes] == [("own", "added")]
    assert resolution.kind == "resolution"


@given(SNAPSHOTS, SNAPSHOTS)
def test_a_merge_of_equal_parents_is_an_ordinary_change(old, new):
    assert diff_merge([old, old], new, text_changed=True) == diff_snapshots(old, new, text_changed=True)


@given(
    st.sampled_from([b"", b"---\nid: a\nstatus: ", b'{% a id="']),
    st.lists(
        st.binary(max_size=3) | st.sampled_from([*b'--- %} [ { & * ? ! : " \\ud800 \\U7fffffff'.split(), b" ", b"\n"])
    ),
    st.booleans(),
)
def test_no_bytes_make_the_parser_raise(opening, pieces, is_included):
    result = parse_entity(opening + b"".join(pieces) + b"\n---\n", "adr/1.md", is_included=is_included)
    assert isinstance(result, Snapshot | Unreadable | None)
    repr(result).encode()
