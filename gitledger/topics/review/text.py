"""What `review` says: as text, as a comment for a pull request, and as JSON."""

import re
from collections.abc import Iterator

from attrs import asdict, frozen

from gitledger.errors import GitledgerError, describe_failure
from gitledger.render import markdown
from gitledger.render.forge import Forge
from gitledger.render.output import Output
from gitledger.render.values import counted, printable, some_of, to_json
from gitledger.topics.questions import Questions
from gitledger.topics.review.records import SURE, Review, Undone

# How many items of a list are shown.
_FEW = 3
_LONGEST_EXCERPT = 240
_LONGEST_TEXT = 400
_CREDIT_OR_RULE = re.compile(r"(?im)^(?:[a-z-]{1,40}-by: .*|-{3,}\s*$)")
MOST_BYTES_OF_A_COMMENT = 65_000
"""GitHub takes 65,536 characters, and a job may add a line of its own."""


class _Plain:
    """Formats the pieces of a review for a terminal. All text from the repository must go through these methods."""

    def text(self, text: str) -> str:
        return " ".join(text.split())

    def code(self, text: str) -> str:
        return text

    def commit(self, commit: str) -> str:
        return commit[:7]

    def section(self, heading: str, items: list[list[str]]) -> Iterator[str]:
        yield heading
        for first, *details in items:
            yield f"  {first}"
            yield from (f"    {line}" for line in details)


@frozen
class _Markdown(_Plain):
    forge: Forge | None

    def text(self, text: str) -> str:
        return markdown.as_text(_shortened(printable(" ".join(text.split())), _LONGEST_TEXT))

    def code(self, text: str) -> str:
        return markdown.as_code(_shortened(printable(text), _LONGEST_TEXT))

    def commit(self, commit: str) -> str:
        return markdown.link(commit[:7], self.forge.commit(commit) if self.forge else None)

    def section(self, heading: str, items: list[list[str]]) -> Iterator[str]:
        yield from ("", f"**{heading}**", "")
        for first, *details in items:
            yield f"- {first}"
            yield from (f"  - {line}" for line in details)


def write_review(output: Output, ledger: Questions, review: Review) -> None:
    """Write a review. Text and Markdown show the first few items of each list, and JSON has everything."""
    if not output.is_for_people:
        print(to_json(asdict(review)), file=output.stream)
        return
    style = _Markdown(ledger.forge()) if output.format == "markdown" else _Plain()
    opening = [f"Review of {style.text(review.scope)}: {_verdict(review)}"]
    rest = [line for heading, items in _advice(review, style) if items for line in style.section(heading, items)]
    rest += [line for remark in review.remarks for line in ("", style.text(remark))]
    undone = [list(_undone(each, style)) for each in review.undone]
    if output.format == "markdown":
        undone = _fitted(undone, MOST_BYTES_OF_A_COMMENT - _size([*opening, *rest, *style.section("Undoes", [])]))
    output.lines([*opening, *(style.section("Undoes", undone) if undone else ()), *rest])


def write_failure(output: Output, error: Exception) -> None:
    """Write the pull request comment for a review that failed. It replaces the comment about an earlier push."""
    style, hint = _Markdown(None), error.hint if isinstance(error, GitledgerError) else ""
    output.lines([f"The review failed, so nothing was checked: {style.text(describe_failure(error))}."])
    output.lines(["", style.text(hint)] if hint else [])


def _verdict(review: Review) -> str:
    findings = [f"It undoes {counted(len(review.undone), 'earlier commit')}."] if review.undone else []
    if not review.is_complete:
        findings.append("The review is incomplete.")
    if not findings and not review.files:
        return "nothing has changed."
    return " ".join([f"{counted(len(review.files), 'file')}.", *(findings or ["No undone fix was found."])])


def _fitted(items: list[list[str]], room: int) -> list[list[str]]:
    """Shorten a list to `room` bytes. The later items lose their details first, and then give way to "and N more"."""
    room -= _size([ending := "and {:,} more, which `gitledger review` lists"]) + len(str(len(items)))
    fitted: list[list[str]] = []
    for item in items:
        if (room := room - _size(item[:1])) < 0:
            return [*fitted, [ending.format(len(items) - len(fitted))]]
        fitted.append(item[:1])
    for at, item in enumerate(items):
        if (room := room - _size(item[1:])) < 0:
            break
        fitted[at] = item
    return fitted


def _size(lines: list[str]) -> int:
    return sum(len(f"  - {line}\n".encode()) for line in lines)


def _advice(review: Review, style: _Plain) -> Iterator[tuple[str, list[list[str]]]]:
    text, code = style.text, style.code
    yield (
        "Often changed with these, and missing",
        [[f"{code(each.path)}: {text(each.reason)}"] for each in review.companions],
    )
    for relation, heading in (("builds", "Builds"), ("behind", "Decisions behind this code")):
        entities = [each for each in review.entities if each.relation == relation]
        items = [
            [
                text(f"{each.entity_id} {each.title or ''} ({each.status or each.entity_type}): {each.reason}"),
                *_few([f"open: {text(box)}" for box in each.open_criteria], 5),
            ]
            for each in entities
        ]
        yield heading, items[:5] + [[f"and {len(items) - 5:,} more"]] * (len(items) > 5)
    yield "Tests to run", _few_items([f"{code(each.path)}: {text(each.reason)}" for each in review.tests])
    fragile = [
        f"{code(each.path)}: {counted(each.recent_fix_count, 'fix', 'fixes')} in the last year, "
        f"and {each.fix_count:,} in all its {each.commit_count:,} commits"
        for each in review.files
        if each.is_fragile
    ]
    yield "Fragile", _few_items(fragile)
    functions = [
        f"{code(each.name)}: {counted(len(each.fixes), 'fix', 'fixes')}, "
        f"last {style.commit(each.fixes[0]['hash'])} {text(each.fixes[0]['subject'])}"
        for each in review.functions
    ]
    yield "Functions that were fixed before", _few_items(functions)
    yield "Reviewers", [[text(f"{each.person}: {each.reason}")] for each in review.reviewers]


def _undone(undone: Undone, style: _Plain) -> Iterator[str]:
    kind = "security fix" if undone.is_security else undone.category
    kind = f"a {kind}" if undone.confidence >= SURE else f"a probable {kind} ({undone.confidence:.0%})"
    action = "brings back what was taken out by" if undone.category == "revert" else "takes back"
    place = undone.path + f":{undone.line}" * bool(undone.line)
    yield f"{style.commit(undone.hash)} {style.text(undone.subject)}"
    origin = f"of {undone.date.date()} by {undone.person or 'an unknown author'}"
    origin += f" for {some_of(undone.advisories)}" * bool(undone.advisories)
    origin += f": about {undone.share:.0%} of it" * (not undone.is_whole)
    yield f"{style.code(place)} {'wholly' if undone.is_whole else 'partly'} {action} {kind} {style.text(origin)}"
    if not undone.is_whole:
        yield from _few([f"{each.change} {each.kind}: {style.code(each.code)}" for each in undone.checks], _FEW)
    if excerpt := " ".join(_CREDIT_OR_RULE.sub("", undone.body).split()):
        yield style.text(f'"{_shortened(excerpt, _LONGEST_EXCERPT)}"')
    if undone.issues:
        yield f"issue: {style.text(', '.join(undone.issues))}"
    if undone.tests:
        yield f"test: {', '.join(_few(list(map(style.code, undone.tests)), _FEW))}"


def _shortened(text: str, most: int) -> str:
    """Cut a text between two words, so that no URL is cut in half."""
    return text if len(text) <= most else f"{text[: most + 1].rpartition(' ')[0] or text[:most]} …"


def _few(lines: list[str], most: int) -> list[str]:
    return lines[:most] + [f"and {len(lines) - most:,} more"] * (len(lines) > most)


def _few_items(lines: list[str]) -> list[list[str]]:
    return [[line] for line in _few(lines, _FEW)]
