"""What the report shows, and how much of it. The limits keep the page small enough to pass around."""

from collections import defaultdict
from datetime import UTC, datetime
from typing import Any

from gitledger.output.timeline import by_commit
from gitledger.questions.entities import MINOR_KINDS, events
from gitledger.report.axis import Axis
from gitledger.store.database import Database

MOST_LANES = 16
MOST_HOTSPOTS = 15
MOST_STATUSES = 30
MOST_ENTITIES = 1500
MOST_EVENTS = 6000
MOST_FEED_COMMITS = 200
MOST_FIXES = 5000


def gather(database: Database) -> dict[str, Any]:
    """Return the template's values."""
    [summary] = database.records("report.summary")
    return {
        "summary": summary,
        "today": datetime.now(UTC).date(),
        "hotspots": database.records("report.hotspots", limit=MOST_HOTSPOTS),
        "fixes": database.records("report.fixes", limit=MOST_FIXES),
        **_over_time(database, summary["first_date"], summary["last_date"]),
        **_entities(database),
    }


def _over_time(database: Database, first: datetime | None, last: datetime | None) -> dict[str, Any]:
    if not (first and last):
        return {"axis": None, "lanes": []}
    axis = Axis.spanning(first.date(), last.date())
    activity = database.rows("report.activity", unit=axis.unit)
    lanes = database.records("report.lanes", unit=axis.unit, limit=MOST_LANES)
    for lane in lanes:
        lane["counts"] = axis.spread((each["period"], each["commit_count"]) for each in lane["periods"])
    commit_counts = axis.spread((period, commits) for period, commits, _ in activity)
    fix_counts = axis.spread((period, fixes) for period, _, fixes in activity)
    return {
        "axis": axis,
        "commit_counts": commit_counts,
        "fix_counts": fix_counts,
        "fix_shares": [
            round(100 * fixes / (commits or 1)) for fixes, commits in zip(fix_counts, commit_counts, strict=True)
        ],
        "lanes": lanes,
    }


def _entities(database: Database) -> dict[str, Any]:
    entities = database.records("report.entities", limit=MOST_ENTITIES)
    newest = events(database, None, limit=MOST_EVENTS + 1)
    timelines = defaultdict(list)
    for event in newest[:MOST_EVENTS]:
        timelines[event.entity_key].append(event)
    by_status = defaultdict(list)
    for entity in entities:
        by_status[entity["status"]].append(entity)
    feed = by_commit(event for event in newest if event.kind not in MINOR_KINDS)
    return {
        "entities": entities,
        "by_status": sorted(by_status.items(), key=lambda group: -len(group[1])),
        "statuses": database.records("report.statuses", limit=MOST_STATUSES),
        "timelines": timelines,
        "event_limit": MOST_EVENTS if len(newest) > MOST_EVENTS else None,
        "feed": feed[:MOST_FEED_COMMITS],
        "is_feed_cut": len(feed) > MOST_FEED_COMMITS,
    }
