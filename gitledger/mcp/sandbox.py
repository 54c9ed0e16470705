"""Restricting untrusted SQL to reading the views.

A read-only connection can still access every file, so `seal` turns file access off. Even then, DuckDB lets a query
write wherever it may read, and a SELECT can contain a COPY or call a function that changes the session. So
`require_plain_query` also checks each node of the parsed query.
"""

import glob
import json
from typing import Any

from gitledger.errors import QueryError
from gitledger.store.database import Database

_MOST_THREADS = 4  # Each needs memory of its own.
_SHARE_OF_MEMORY = 0.75  # The rest is for what DuckDB does not count, and for the rows in Python.
_READING_NODES = {"SELECT_NODE", "SET_OPERATION_NODE", "CTE_NODE", "RECURSIVE_CTE_NODE"}
_TABLE_FUNCTIONS = (
    *(
        "commits_between",
        "entities_at",
        "matching_commits",
        "unnest",
        "range",
        "generate_series",
        "json_each",
        "json_tree",
    ),
    *("duckdb_views", "duckdb_tables", "duckdb_columns", "duckdb_functions", "duckdb_settings"),
)
_BINDS_TEXT_AS_SQL = "json_serialize_plan"
_ONLY_SELECT = "Send one SELECT, FROM, WITH, DESCRIBE or SUMMARIZE. A PIVOT must list its values with IN."


def seal(database: Database, megabytes: int) -> None:
    """Cap a database's threads and memory, and deny it all files but its own and those that its views read.

    This holds for all its connections, and cannot be undone.
    """
    [(is_sealed, threads)] = database.rows("mcp.state")
    if not is_sealed:
        database.run("mcp.cap_threads", threads=min(threads, _MOST_THREADS))
        database.run("mcp.cap_memory", size=f"{megabytes * _SHARE_OF_MEMORY:.0f}MB")
        names = [f"{folder}/" for folder in database.folders]
        # DuckDB checks a view's glob too, in which the folder's name is escaped.
        database.run("mcp.allow", folders=[*names, *map(glob.escape, names)])
        database.run("mcp.seal")


def require_plain_query(database: Database, query: str) -> str:
    """Refuse all but a single query that only reads."""
    tree = database.value("mcp.parse", query=database.require_statement(query))
    try:
        parsed = json.loads(tree, object_hook=_require_plain_node)
    except RecursionError:
        raise QueryError("the query is nested too deeply", "Break it into steps with WITH.") from None
    if parsed["error"]:
        raise QueryError("only a query that reads is allowed", _ONLY_SELECT)
    if len(parsed["statements"]) > 1:
        raise QueryError("only one statement is allowed in a call", _ONLY_SELECT)
    return query


def _require_plain_node(node: dict[str, Any]) -> dict[str, Any]:
    match node:
        case {"type": str(kind)} if kind.endswith("_NODE") and kind not in _READING_NODES:
            raise QueryError("only a query that reads is allowed", _ONLY_SELECT)
        case {"type": "TABLE_FUNCTION"} if (name := node["function"]["function_name"].lower()) not in _TABLE_FUNCTIONS:
            hint = f"Read the views that `schema` lists. The table functions are {', '.join(_TABLE_FUNCTIONS)}."
            raise QueryError(f"the table function {name} is not allowed", hint)
        case {"function_name": str(name)} if name.lower() == _BINDS_TEXT_AS_SQL:
            raise QueryError(f"the function {name} is not allowed", _ONLY_SELECT)
    return node
