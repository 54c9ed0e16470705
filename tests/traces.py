"""Looking for what a ledger's folder still has of something."""

import duckdb

from gitledger.store.generations import is_generation


def traces(ledger, *words):
    """Return the files and tables that have any of some words.

    Compression hides text from a search of the bytes, and a query does not see unused space. So both are tried.
    """
    found = set()
    for file in (file for file in ledger.store.folder.rglob("*") if file.is_file()):
        content = file.read_bytes()
        found |= {file.name for word in words if word.encode() in content}
        if is_generation(file):
            with duckdb.connect() as connection:
                connection.execute(f"attach '{file}' as ledger (read_only)").fetchall()
                tables = connection.sql("select schema_name || '.' || table_name from duckdb_tables()").fetchall()
                rows = " union all ".join(
                    f"select '{name}' as name, each::varchar as text from ledger.{name} as each" for (name,) in tables
                )
                query = f"select distinct name from ({rows}) where regexp_matches(text, ?)"
                found |= {name for (name,) in connection.execute(query, ["|".join(words)]).fetchall()}
    return found
