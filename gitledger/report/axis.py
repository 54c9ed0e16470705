"""The time axis that the charts share."""

from bisect import bisect_right
from collections.abc import Iterable
from datetime import date, timedelta
from typing import Self

from attrs import frozen

_MOST_PERIODS = 100
_DAYS = {"day": 1, "week": 7, "month": 31, "quarter": 92, "year": 366}
_LABELS = {"day": "%d %b %Y", "week": "%d %b %Y", "month": "%b %Y", "quarter": "%b %Y", "year": "%Y"}


@frozen
class Axis:
    """Calendar periods of one unit, as DuckDB's `date_trunc` makes them."""

    unit: str
    starts: list[date]

    @classmethod
    def spanning(cls, first: date, last: date) -> Self:
        unit = next((unit for unit, days in _DAYS.items() if (last - first).days < days * _MOST_PERIODS), "year")
        starts = [_start_of(last, unit)]
        while starts[-1] > first and len(starts) <= _MOST_PERIODS:
            starts.append(_start_of(starts[-1] - timedelta(days=1), unit))
        return cls(unit, starts[::-1])

    @property
    def labels(self) -> list[str]:
        return [start.strftime(_LABELS[self.unit]) for start in self.starts]

    def spread(self, counts: Iterable[tuple[date | None, int]]) -> list[int]:
        """Return a count for each period. A date beyond an end counts for that end."""
        totals = [0] * len(self.starts)
        for day, count in counts:
            if day:
                totals[max(bisect_right(self.starts, day) - 1, 0)] += count
        return totals


def _start_of(day: date, unit: str) -> date:
    months = {"month": 1, "quarter": 3, "year": 12}.get(unit)
    if months:
        return date(day.year, day.month - (day.month - 1) % months, 1)
    return day - timedelta(days=day.weekday()) if unit == "week" else day
