"""Compares the current rows of a view or query with the rows that have been sent."""

import glob
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve, frozen

from gitledger import sqlfiles
from gitledger.errors import QueryError
from gitledger.exporting.state_file import SentRows
from gitledger.records import Row
from gitledger.store.database import Database, KeptRows, as_literal

_TYPES_OF_ONE_WORD = {"BOOLEAN", "INTEGER", "BIGINT", "DOUBLE", "DATE", "TIMESTAMP", "TIMESTAMP WITH TIME ZONE"}
# Once the file of recent changes would exceed this share of all rows, the base file is written anew instead.
_SHARE_OF_RECENT_ROWS = 1 / 8


@frozen
class Table:
    """A view, or the kept rows of a query."""

    source: str
    columns: list[list[str]]
    """The name and the type of each."""
    key: list[str]
    is_key_sure: bool
    """Whether the key is known to be unique, as a view's is."""

    @property
    def no_changes(self) -> str:
        """A query with the columns of an export of changes, and no rows."""
        return _statement("no_rows", nulls=_nulls([["_change", "VARCHAR"], *self.columns]))


class Comparison:
    """Reads the present rows once, and keeps those that differ until the next comparison on this connection."""

    def __init__(self, database: Database, table: Table, sent: SentRows | None, folder: Path) -> None:
        self._database = database
        self._table = table
        self._sent = sent
        self._base, self._recent = (folder / f"{table.source}-{part}.parquet" for part in ("base", "recent"))
        # If all rows are to be sent, they are read again as a stream rather than held.
        self._sends_all = not (sent and sent.row_count and sent.columns == table.columns)
        types = {each[0]: each[1] for each in table.columns}
        # What fills the blanks of the statements. Each stage of `compare` adds its result.
        self._inputs = {
            "source": table.source,
            "key": "struct_pack(" + ", ".join(f"each_row.{_quoted(name)}" for name in table.key) + ")",
            "key_type": "struct(" + ", ".join(f"{_quoted(name)} {types[name]}" for name in table.key) + ")",
            "stored_key": "struct(" + ", ".join(f"{_quoted(name)} varchar" for name in table.key) + ")",
        }
        self._row_count = self._new_count = self._outdated_count = 0

    def compare(self, pending_files: Sequence[Path]) -> str:
        """Return the query that gives the changes. The files list the keys that unfinished exports may have sent."""
        self._find_differences()
        self._inputs["outdated"] = self._keep("outdated", is_any=str(self._outdated_count > 0))
        if pending_files:
            self._inputs["in_doubt"] = self._keep("keys_in_doubt", files=", ".join(map(_pattern, pending_files)))
            doubted_rows = self._text("doubted_rows")
        else:  # The view is then not read a second time.
            self._inputs["in_doubt"] = self._keep("no_keys")
            doubted_rows = _statement("no_rows", nulls=_nulls(self._table.columns))
        rows_to_send = f"from {self._table.source}" if self._sends_all else self._text("kept_rows")
        return self._text("changes", rows_to_send=rows_to_send, doubted_rows=doubted_rows)

    @property
    def has_changes(self) -> bool:
        return bool(self._new_count or self._outdated_count)

    def note_doubt(self, path: Path) -> None:
        """Write the keys that are about to be sent to a file, in case this export does not finish."""
        self._run("note_doubt", path=as_literal(str(path)))

    def after_sending(self, stamp: str | None) -> SentRows:
        """Return what the state is to remember once the changes are out."""
        sent, recent_file = self._sent, as_literal(str(self._recent))
        recent_count = (sent.recent_count if sent else 0) + self._new_count + self._outdated_count
        if sent and not self._sends_all and recent_count <= _SHARE_OF_RECENT_ROWS * sent.row_count:
            self._run("write_recent", recent_file=recent_file)
            return evolve(sent, row_count=self._row_count, stamp=stamp, recent=self._recent, recent_count=recent_count)
        self._run("write_base", base_file=as_literal(str(self._base)), recent_file=recent_file)
        return SentRows(self._table.key, self._table.columns, self._row_count, stamp, self._base, self._recent, 0)

    def _find_differences(self) -> None:
        if self._sent:
            self._inputs["recent"] = self._keep("recent_rows", file=_pattern(self._sent.recent))
            self._inputs["sent"] = self._text("sent", file=_pattern(self._sent.base))
        else:
            self._inputs["recent"] = self._keep("no_recent_rows")
            self._inputs["sent"] = self._text("nothing_sent")
        row = "null" if self._sends_all else "each_row"
        self._inputs["differences"] = self._keep("differences", row=row, digest=_digest(self._table.columns))
        self._inputs["new_rows"] = self._text("new_rows")
        [(self._new_count, self._outdated_count)] = self._run("count_differences")
        self._row_count = (self._sent.row_count if self._sent else 0) + self._new_count - self._outdated_count
        keys = self._text("new_keys" if self._table.is_key_sure else "all_keys")
        for (key,) in self._run("repeated_key", keys=keys):
            hint = "Nothing was exported. Give a key that tells all rows apart, with --query and --key."
            raise QueryError(f"several rows have the key {key}", hint)

    def _run(self, name: str, **blanks: str) -> list[Row]:
        return list(self._database.ask(self._text(name, **blanks)).rows)

    def _keep(self, name: str, **blanks: str) -> KeptRows:
        return self._database.keep_text(f"exporting_{name}", self._text(name, **blanks))

    def _text(self, name: str, **blanks: str) -> str:
        return _statement(name, **self._inputs | blanks)


def _digest(columns: list[list[str]]) -> str:
    """Return an SQL expression whose value changes with any value of a row, and with the columns' names and types.

    DuckDB's `hash` is several times as fast as MD5, but is reliable only for values that fit a machine word. It hashes
    an empty list like NULL, and the HUGEINT 0 like -1, so all other types are hashed as text. It reads text in words of
    eight bytes, and the last bytes of a word affect only a few bits of the hash. So text is hashed a second time,
    shifted by the four bytes of 'half'.
    """
    parts = [as_literal(sqlfiles.digest(repr(columns)))]
    for name, kind in columns:
        value = f"each_row.{_quoted(name)}"
        parts += [value] if kind in _TYPES_OF_ONE_WORD else [f"{value}::varchar", f"'half' || {value}::varchar"]
    return f"hash({', '.join(parts)})"


def _statement(name: str, **blanks: str) -> str:
    return sqlfiles.query(f"exporting.{name}").format_map(blanks)


def _pattern(file: Path) -> str:
    return as_literal(glob.escape(str(file)))


def _nulls(columns: list[list[str]]) -> str:
    return ", ".join(f"null::{kind} as {_quoted(name)}" for name, kind in columns)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
