"""The report in a real browser: its size, and its figures against the views."""

import re
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from urllib.parse import quote

from playwright.sync_api import Page, sync_playwright

from benchmarks import measure
from benchmarks.trials import GITLEDGER
from gitledger import Ledger

BROWSER = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)

_HEAD_FIXES = "select count(distinct fix_key) from fixes where on_head"
# A view's address, the rows to read in it, and the query that must give their numbers.
_TOTALS = [
    ("overview", ".figures a[href^='#commits']", "select count(*) from commits where on_head"),
    ("overview", ".figures a[href^='#fixes']", _HEAD_FIXES),
    ("overview", ".figures a[href^='#people']", "select count(distinct person) from commits where on_head"),
    ("fixes", ".tally output", _HEAD_FIXES),
    ("board", ".tally output", "select count(*) from entities"),
    ("releases", ".tally output", "select count(*) from releases"),
    ("pulls", ".tally output", "select count(*) from pull_requests"),
]
# A view's address, a card's heading, and the query that must give the first cells of its table's rows.
_TABLES = [
    ("files", "", "select path, commit_count, fix_count, author_count from hotspots"),
    ("features", "", "select feature, commit_count, fix_count, author_count from features"),
    ("people", "", "select person, count(*) from commits where on_head and person is not null group by 1"),
    ("overview", "Owners", "select coalesce(person, 'unknown'), sum(line_count) from ownership group by 1"),
    (
        "board",
        "Cycle time",
        """select entity_type, count(*), count(*) filter (done_at >= started_at)
            from entities where done_at is not null group by 1""",
    ),
    (
        "board",
        "Time by state",
        """select state_periods.state, count(*) filter (left_at is null and not is_archived)
            from state_periods left join entities using (entity_key) group by 1""",
    ),
    (
        "releases",
        "",
        """select name || case when is_prerelease then 'pre-release' else '' end,
            (select count(*) from release_commits where release = tag.name) from releases as tag""",
    ),
]
_ALL_ROWS = """(heading) => {
    const cards = [...document.querySelectorAll("main .card")];
    const card = cards.find((each) => (each.querySelector("h2")?.textContent ?? "") === heading);
    if (!card) return [];
    while (card.querySelector(".more:not([hidden])")) card.querySelector(".more").click();
    for (const aside of card.querySelectorAll("th .details")) aside.remove();
    return [...card.querySelectorAll("tbody tr")].map((row) => [...row.cells].map((cell) => cell.textContent));
}"""


def report(repo: Path, _rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        ledger, file = Ledger(repo), Path(folder, "report.html")
        ledger.update(layers=["lines"])
        measure.seconds([*GITLEDGER, "report", "-C", repo, "-o", file])
        page = playwright.chromium.launch(executable_path=BROWSER).new_page()
        page.goto(file.as_uri())
        page.wait_for_selector("h1")
        measure.report("size of the report in MB", file.stat().st_size / 1e6)
        measure.report("elements in its first view", page.locator("*").count())
        wrong = list(disagreements(page, ledger))
        measure.report("figures that differ from the views", len(wrong), str(wrong[:3]) if wrong else "")


def disagreements(page: Page, ledger: Ledger) -> Iterator[tuple[Any, ...]]:
    """Yield each figure of an open report that differs from what the ledger's views give."""
    with ledger.connect() as connection:
        for view, selector, query in _TOTALS:
            visit(page, view)
            shown, [(true,)] = _numbers(page.inner_text(selector))[0], connection.sql(query).fetchall()
            if shown != true:
                yield view, selector, shown, true
        for view, heading, query in _TABLES:
            visit(page, view)
            answer = connection.sql(query)
            rows = page.evaluate(_ALL_ROWS, heading)
            cells = {(name, *_numbers(" ".join(rest))[: len(answer.columns) - 1]) for name, *rest in rows}
            yield from ((view, *row) for row in cells.symmetric_difference(answer.fetchall()))
        for state, true in connection.sql(
            "select state, count(*) from entities where not is_archived group by 1"
        ).fetchall():
            visit(page, f"board?state={state or 'unknown'}")
            if (shown := _numbers(page.inner_text(".tally output"))[0]) != true:
                yield "board", state, shown, true
        for path, true in connection.sql("select path, fix_count from hotspots order by 2 desc, 1 limit 10").fetchall():
            visit(page, f"fixes?q={quote(path)}")
            if (shown := _numbers(page.inner_text(".tally output"))[0]) != true:
                yield "fixes", path, shown, true


def visit(page: Page, address: str) -> None:
    """Go to a view of the report that is open, as a link does."""
    page.evaluate("(address) => { location.hash = address }", address)


def _numbers(text: str) -> list[int]:
    return [int(number.replace(",", "")) for number in re.findall(r"\d[\d,]*", text)]
