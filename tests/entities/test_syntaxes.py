"""Each syntax, as people really type it."""

import json
import re

import pytest
import yaml
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from gitledger.topics.entities.diff import diff_snapshots
from gitledger.topics.entities.model import Criterion, Link, Snapshot, Unreadable
from gitledger.topics.entities.parsing.locations import locate
from gitledger.topics.entities.parsing.markdown import read_markdown
from gitledger.topics.entities.parsing.parse import is_worth_reading, parse_file
from tests.entities.test_snapshots import assert_edits_lead_to
from tests.support import task


def read(text, path, **options):
    """Return the snapshots of a file by place, or why it cannot be read."""
    content = text.encode() if isinstance(text, str) else text
    found = parse_file(content, path, **options) if options or is_worth_reading(path) else {}
    if isinstance(found, Unreadable):
        return found.reason
    return {place: each if isinstance(each, Snapshot) else each.snapshot() for place, each in found.items()}


def one(text, path="specs/login.md"):
    return read(text, path)[""]


@pytest.mark.parametrize(
    "header",
    [
        "## Status\nAccepted",
        "**Status**: Accepted",
        "> **Status:** Accepted",
        "- _Status_: `Accepted`",
        "STATUS:\xa0Accepted  ",
        "📌 **Status:**\nAccepted",
        "| Status | Accepted |\n|---|---|\n| Date | today |",
        "| Field | Value |\n|:--|:--|\n| **Status** | Accepted |",
        "| Status | Date |\n|---|---|\n| Accepted | today |",
        "| Owner | Date | Status |\n|---|---|---|\n| Ada | today | Accepted |",
        "## Status\n\n| Date | Status |\n|---|---|\n| May | Proposed |\n| June | Accepted |",
        "| Status | Reviewers |\n|---|---|\n| Accepted | Bo |",
        "Status | Date\n---|---\nAccepted | today",
        "| Field | Value | Notes |\n|---|---|---|\n| Date | today | |\n| Status | Accepted | At last |",
        "<table>\n<tr><th>Status</th><td>Accepted</td></tr>\n</table>",
        "**Status:**\n- [ ] Proposed\n- [x] Accepted\n- [ ] Rejected",
        "**Status**\n\nAccepted",
        "**Status** — Accepted",
        "Status: Accepted, Date: today",
        "## Status\n\nDate: today\n\nAccepted",
        "### Status\n\nAccepted",
        "## 1. Status\n\nAccepted",
        "## **Status**\n\n> Accepted",
        "## Metadata\n\n- Status: Accepted",
        "<!--\n" + "Status: Draft, and some advice.\n" * 300 + "-->\nStatus: Accepted",
        "**Status:** Accepted | **Date:** today",
        "**Date:** today | **Status:** Accepted",
        "Status: Accepted<br>\nDate: today",
        "Status: ~~Proposed~~ Accepted",
        "## Status\n\n- [ ] Proposed\n- [x] Accepted",
        "## Status\n\n<!-- Pick one. -->\n[Accepted](review.md)",
    ],
    ids=lambda header: repr(header[:30]),
)
@pytest.mark.parametrize("path", ["specs/login.md", "notes/login.md"])
def test_a_status_in_any_dress(header, path):
    snapshot = one(f"# Log in\n\n{header}\n\n## Context\n\nStatus: 404\n", path)
    assert (snapshot.title, snapshot.attributes["status"], snapshot.criteria) == ("Log in", "Accepted", ())


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.md", "<!-- A\nlicence. -->\n" + task()),
        ("a.md", '---\nlayout: page\n---\n{% task id="T-1" status="ready" %}\n# Log in'),
        ("a.md", task().replace(": ", ":\xa0")),
        ("a.md", task().replace(": ", ":")),
        ("a.md", task().replace("status: ", "status:")),
        ("a.md", '+++\nid = "T-1"\nstatus = "ready"\nsize = 1.10\n+++\n# Log in'),
        ("plan/add-tests/a.md", "# Log in\n\nID: T-1\nStatus: ready"),
        ("a.rst", "======\nLog in\n======\n\n:ID: T-1\n:Status: ready\n"),
        ("a.rst", "Log in\n######\n\n:ID: T-1\n\nStatus\n------\n\nready\n\nNotes\n-----\nNone."),
        ("a.adoc", "= Log in\n:id: T-1\n\n== Status\n\nready\n\n----\n* [ ] code\n----\n"),
        ("tasks/a.txt", "Id: T-1\nTitle: Log\n  in\nStatus: ready\n\nIt is about this.\n\nNote: this is prose."),
        ("x-1.md", "```\n  ID: T-1\n  Title: Log in\n  Status: ready\n```\n"),
        ("x-1.mediawiki", "<pre>\n  ID: T-1\n  Title: Log in\n  Status: ready\n</pre>\n==Why==\nNote: no."),
        ("tasks/a.toml", 'id = "T-1"\ntitle = "Log in"\nstatus = "ready"\nsize = 1'),
        ("tasks/a.yaml", "base: &b {status: ready}\n<<: *b\nid: T-1\ntitle: Log in"),
        ("tasks/a.yaml", "id: T-1\ntitle: Log in\nstatus: ready"),
        ("tasks/a.json", '\ufeff{"ID": "T-1", "Title": "Log in", "Status": "ready"}'),
    ],
    ids=lambda value: repr(value[:16]),
)
def test_one_task_in_each_syntax(path, text):
    for variant in (text, text.replace("\n", "\r\n"), "\ufeff\n\n" + text.lstrip("\ufeff")):
        found = one(variant, path)
        assert (found.declared_id, found.title, found.attributes["status"]) == ("T-1", "Log in", "ready")
        assert ("Note" in found.attributes, found.criteria) == (False, ())


def test_the_header_outranks_a_section_about_the_status():
    text = "PEP: 526\nStatus: Final\n\nStatus\n======\n\nIt has been accepted."
    assert one(text, "peps/pep-0526.rst").attributes["status"] == "Final"


def test_a_title_that_starts_with_a_bracket():
    assert one(task(extra="title: [WIP] log in\n")).title == "[WIP] log in"


@pytest.mark.parametrize(
    ("path", "text", "entity_type", "entity_id"),
    [
        ("architecture-decisions/0001-x.md", "# X", "decision", "0001-x"),
        ("docs/decision-records/0001-x.md", "Status: Superseded", "decision", "0001-x"),
        ("adr/0092-x/README.md", "# X", "decision", "0092-x"),
        ("adr/0007-email-template.md", "# The template", "decision", "0007-email-template"),
        ("backlog/milestones/m-6 - UI.md", "---\nid: m-6\n---", "milestone", "m-6"),
        ("pep-0008.txt", "PEP: 8\nStatus: Active", "pep", "pep-0008"),
        ("EIPS/eip-20.md", "---\neip: 20\nstatus: Living\ntype: Standards Track\n---", "eip", "eip-20"),
        ("keps/node/753-x/kep.yaml", "title: X\nstatus: implementable", "kep", "753-x"),
        ("docs/stories/1.2.story.md", "## Status\n✅ Completed", "story", "1.2.story"),
        ("x/changes/archive/2025-01-13-add-list/proposal.md", "## Why", "change", "add-list"),
        (".kiro/specs/login/tasks.md", "- [ ] 1. Build it", "spec", "login"),
        ("docs/src/adr/0013-y.md", "Status: Accepted", "decision", "0013-y"),
        ("examples/adr/0002-q.md", "Status: Accepted", "decision", "0002-q"),
        ("docs/arch/ADR001.md", "# X", "decision", "ADR001"),
        ("decisions/use-x.md", "# X\n## Decision\nYes.", "decision", "use-x"),
        ("text/0003-blocks.md", "- Start Date: today", "rfc", "0003-blocks"),
        ("tasks/XXX-12.md", task(id="XXX-12"), "task", "XXX-12"),
        ("items/2.md", task("future", "W-2"), "task", "W-2"),
        ("notes/cache.md", "**Status**: Shipped", "task", "cache"),
        ("tasks/doing/login.md", "- [ ] a", "task", "login"),
        (".planning/phases/03-login/03-01-PLAN.md", "Do it.", "task", "03-login"),
        ("tracks/login/metadata.json", '{"track_id": "login", "status": "new"}', "track", "login"),
        ("rfd/0012/README.adoc", ":state: discussion\n\n= X", "rfd", "0012"),
    ],
)
def test_what_is_a_plan(path, text, entity_type, entity_id):
    found = one(text, path)
    assert (found.type, found.declared_id or locate(path).id) == (entity_type, entity_id)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        *((path, task()) for path in ("tasks/_template.md", "adr/0000-template.md", "x/templates/spec.md")),
        ("keps/NNNN-kep-template/kep.yaml", "title: X\nstatus: provisional"),
        ("content/hello.md", task("publish", "42")),
        ("_posts/2020-01-01-hello.md", task("draft", "42")),
        ("docs/page.md", '{% callout id="tip" %}\nHello'),
        ("docs/guide.md", "---\ntitle: Guide\nstatus: draft\n---"),
        ("docs/features/search.md", "---\nstatus: new\n---"),
        ("README.md", "# X\n\n## Status\n\nDraft"),
        ("docs/errors/404.md", "Status: 404"),
        ("docs/tasks/install.md", "# Install\n- [ ] Download it"),
        ("docs/adr/README.md", "| Id | Status |\n|---|---|\n| 1 | Accepted |\n| 2 | Draft |"),
        (".github/pull_request_template.md", "- [ ] Tests pass\n\nStatus: draft"),
        ("adr/0000-madr-template.md", "Status: proposed"),
        ("_drafts/hello.md", task("draft")),
        ("content/hello.md", task("draft", extra="layout: post\n")),
        ("docs/page.md", '{% callout id="tip" status="warning" %}'),
        ("docs/api/orders.md", "### status\n\nPending, shipped or cancelled."),
        ("docs/features/search.md", "## Status\n\nThe box shows a spinner."),
        ("db.json", '{"posts": [{"id": 1, "title": "Hello", "status": "draft"}]}'),
        ("config/plans.yml", "- {id: pro, name: Pro, status: active}"),
        ("specs/001-x/contracts/api.json", '{"id": "1", "title": "Buy milk", "status": "pending"}'),
        ("users.json", '[{"id": 1, "name": "Ada", "status": "pending"}]'),
        ("src/data/tasks.json", '[{"id": 1, "title": "A", "status": "todo"}]'),
        ("specs/001-x/api.yaml", "openapi: 3.0.0\nx: [{id: 1, title: A, status: done}]"),
        ("config.yaml", "status: [broken"),
        ("README.md", "# Hello".encode("utf-16")),
    ],
    ids=lambda value: repr(value[:24]),
)
def test_what_is_no_plan(path, text):
    assert read(text, path) == {}


@pytest.mark.parametrize(
    ("body", "boxes"),
    [
        ("- [/] a\n- [~] b\n- [-] c\n- [ ]* 1.2 d\n- [1] A footnote\n- [P] A label", ["a", "b", "c", "1.2 d"]),
        ("<!--\n- [ ] no\n-->\n- [ ] a <!-- id: 7 -->", ["a"]),
        ("Code:\n\n    - [ ] no\n\n- [ ] a\n    - [ ] b", ["a", "b"]),
        ("- [ ] a is\n  long and\nlazy\n<!-- end -->\n{% /task %}", ["a is long and lazy"]),
        ("- [ ] a\n  ```\n  - [ ] no\n- [ ] b", ["a", "b"]),
        ("[ ] no list", []),
    ],
)
def test_boxes_as_a_renderer_shows_them(body, boxes):
    assert one(task(body=body)).criteria == tuple(Criterion(text, False) for text in boxes)


LINES = st.builds(
    "{}{}".format,
    st.sampled_from(["", "", "", "  ", "    ", "      "]),
    st.sampled_from(["- [ ] a", "- [x] b", "* [ ] c", "- item", "text", "```", "~~~", "# Heading", "", "<!--", "-->"]),
)


@settings(max_examples=1500)
@example(["> - [ ] a", "> ```", "> - [ ] b", "- [x] c"])
@given(st.lists(LINES, max_size=9))
def test_boxes_agree_with_a_commonmark_parser(lines):
    text = "\n".join(lines)
    tokens = MarkdownIt().parse(text)
    opening = (token.content for item, token in zip(tokens, tokens[2:], strict=False) if item.type == "list_item_open")
    theirs = [" ".join(re.sub(r"<!--.*?-->", "", each, flags=re.S).split()) for each in opening if each[:1] == "["]
    ours = [box for section in read_markdown(text) for box in section.criteria]
    assert [" ".join(f"[{' x'[box.is_checked]}] {box.text}".split()) for box in ours] == theirs


def test_links():
    body = """## Dependencies
- {% ref "T-2" /%}, T-3 — unlike T-4
- [The form](../form.md) and https://example.com/T-5
- None of T-6

## References
See PEP 8.
"""
    links = one(task(extra="blocked-by: [T-7, n/a]\nparent_task_id: T-8\nlabels: [T-9]\n", body=body)).links
    assert [(link.relation, link.target) for link in links] == [
        *(("depends_on", "T-7"), ("part_of", "T-8"), ("depends_on", "T-2"), ("depends_on", "T-3"), ("mentions", "T-4")),
        *(("depends_on", "../form.md"), ("mentions", "T-6"), ("mentions", "PEP 8")),
    ]
    decision = one("## Status\n\nSuperseded by [ADR 5](0005-y.md)", "adr/0001-x.md")
    assert Link("superseded_by", "Status", "0005-y.md") in decision.links
    decision = one("- Status: superseded by [y](0005-y.md)", "adr/0001-x.md")
    assert decision.links == (Link("superseded_by", "status", "0005-y.md"),)
    assert one(task(body="**Depends on:** T-2")).links == (Link("depends_on", "Depends on", "T-2"),)


def test_nested_records_have_their_parents_as_a_prefix():
    subtasks = [{"id": 1, "title": "B", "status": "done"}, {"id": "92.2", "title": "C", "status": "done"}]
    parent = {"id": 92, "title": "A", "status": "review", "dependencies": [1], "subtasks": subtasks}
    found = read(json.dumps({"master": {"tasks": [parent], "metadata": {"created": "today"}}}), "x/tasks.json")
    assert {place: each.title for place, each in found.items()} == {
        "master/92": "A",
        "master/92.1": "B",
        "master/92.2": "C",
    }
    assert found["master/92"].attributes == {"id": "92", "title": "A", "status": "review", "dependencies": "1"}
    assert found["master/92.1"].links == (Link("part_of", "parent", "master/92"),)


def test_records_keyed_by_id_and_lines_of_a_log():
    assert list(read("tasks:\n  login: {title: A, status: todo}\n  T-2: {status: done}", "todo.yml")) == [
        "login",
        "T-2",
    ]
    typed = [{"depends_on_id": "b", "type": "blocks"}, {"depends_on_id": "c", "type": "parent-child"}]
    log = [{"id": "a", "status": "open"}, {"id": "a", "status": "closed", "issue_type": "bug", "dependencies": typed}]
    [last] = read("\n\n".join(map(json.dumps, log)), ".beads/issues.jsonl").values()
    assert (last.type, last.attributes["status"]) == ("bug", "closed")
    assert [(link.relation, link.target) for link in last.links] == [("depends_on", "b"), ("part_of", "c")]


def test_a_flag_is_a_box_and_records_that_share_an_id_are_all_kept():
    stories = [{"id": "US-1", "title": title, "passes": title == "A"} for title in "BA"]
    found = read(json.dumps({"userStories": stories}), "prd.json").values()
    assert {(each.type, each.title, each.criteria[0].is_checked) for each in found} == {
        *(("story", "A", True), ("story", "B", False))
    }


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"id": 1, "status": "open"}\n{"id": 2,', "not valid JSON.* line 2"),
        ('{"status": ' + "[" * 100_000, "not valid JSON"),
        ('[{"id": 1, "status": "open"}]'.encode("utf-16"), "not UTF-8"),
        ('{"id": 1, "status": "open"}' + " " * 2**25, "limit of 32 MiB"),
    ],
    ids=["cut", "deep", "utf-16", "large"],
)
def test_unreadable_records_say_why(text, reason):
    assert re.search(reason, read(text, "issues.jsonl"))


WORDS = st.sampled_from(["open", "done", "no", "1.10", "é @x", "a: b", "In progress"])
FIELDS = st.dictionaries(st.sampled_from(["owner", "size", "due-date"]), WORDS)
BOXES = st.lists(st.builds(Criterion, st.sampled_from("abc"), st.booleans()), max_size=4).map(tuple)
DOCUMENTS = st.builds(
    lambda status, fields, boxes: Snapshot("task", "T-1", "A", {"id": "T-1", "status": status, **fields}, boxes, None),
    WORDS,
    FIELDS,
    BOXES,
)
HEADERS = {
    "toml.md": lambda pairs: ["+++", *(f'{key} = "{value}"' for key, value in pairs), "+++", "# A"],
    "lines.md": lambda pairs: ["# A", "", *(f"{key}: {value}" for key, value in pairs)],
    "bullets.md": lambda pairs: ["# A", *(f"> - **{key}:** {value}" for key, value in pairs)],
    "bars.md": lambda pairs: ["# A", " | ".join(f"**{key}**: {value}" for key, value in pairs)],
    "rows.md": lambda pairs: ["# A", "| Field | Value |", "|-|-|", *(f"| {key} | {value} |" for key, value in pairs)],
    "fields.rst": lambda pairs: ["A", "===", "", *(f":{key}: {value}" for key, value in pairs)],
    "fields.adoc": lambda pairs: ["= A", *(f":{key}: {value}" for key, value in pairs)],
}


def written_and_read(data, snapshot, name):
    lines = HEADERS[name](data.draw(st.permutations(list(snapshot.attributes.items()))))
    lines += [
        "",
        *(
            f"* [{'x' if box.is_checked else data.draw(st.sampled_from(' /~'))}] {box.text}"
            for box in snapshot.criteria
        ),
    ]
    return one(data.draw(st.sampled_from(["\n", "\r\n"])).join(lines), f"tasks/1-{name}")


@pytest.mark.parametrize("name", HEADERS)
@settings(max_examples=40)
@given(old=DOCUMENTS, new=DOCUMENTS, data=st.data())
def test_each_header_reads_back_and_its_events_lead_to_the_new_snapshot(name, old, new, data):
    before, after = written_and_read(data, old, name), written_and_read(data, new, name)
    assert (before, after) == (old, new)
    assert_edits_lead_to(new, before, diff_snapshots(before, after, text_changed=True))


RECORD_LISTS = st.dictionaries(
    st.sampled_from(["T-1", "T-2", "7"]), st.builds(lambda status, rest: {"status": status, **rest}, WORDS, FIELDS)
).map(lambda records: {id: {"id": id, "title": "A", **fields} for id, fields in records.items()})
RECORD_FILES = {
    "tasks.json": lambda records, is_wide: json.dumps({"tasks": records}, indent=2 if is_wide else None),
    "tasks.jsonl": lambda records, is_wide: "\n".join(json.dumps(each, ensure_ascii=is_wide) for each in records),
    "tasks.yaml": lambda records, is_wide: yaml.dump(records, default_flow_style=not is_wide, sort_keys=False),
}


def records_written_and_read(data, records, name):
    shuffled = [dict(data.draw(st.permutations(list(each.items())))) for each in records.values()]
    return read(RECORD_FILES[name](data.draw(st.permutations(shuffled)), data.draw(st.booleans())), name)


@pytest.mark.parametrize("name", RECORD_FILES)
@settings(max_examples=40)
@given(old=RECORD_LISTS, new=RECORD_LISTS, data=st.data())
def test_records_read_back_in_any_order_and_layout(name, old, new, data):
    before, again, after = (records_written_and_read(data, records, name) for records in (old, old, new))
    assert {place: each.attributes for place, each in before.items()} == old
    assert repr(sorted(before.items())) == repr(sorted(again.items()))
    for place in before.keys() & after.keys():
        assert_edits_lead_to(
            after[place], before[place], diff_snapshots(before[place], after[place], text_changed=False)
        )


@pytest.mark.parametrize("name", ["tasks.json", "tasks.yaml", "adr/1.rst", "adr/1.adoc", "adr/1.md"])
@given(
    pieces=st.lists(
        st.binary(max_size=2)
        | st.sampled_from(
            [*b'{ } [ ] , : "id" "status" "a" "\\ud800" null &a *a - | === --- [x] ## Status'.split(), b" ", b"\n"]
        )
    )
)
def test_no_bytes_make_a_reader_raise(name, pieces):
    found = read(b"".join(pieces), name, is_included=True)
    assert isinstance(found, str | dict)
    assert repr(found).encode()
