"""Prints docs/views.md from the comments that a new ledger holds."""

import tempfile
from pathlib import Path

from tests.support import ROOT, Repo

INTRODUCTION = """# Views

<!-- Written by `just docs` from the headers of the views in sql/. -->

`gitledger schema [VIEW]` prints the same. *All refs* means the commits that an indexed ref reaches now,
and *HEAD* those that HEAD reaches. Unknown is NULL. The schemas `raw`, `derived`, `rules` and `staging`
are open to read, but only the names below are kept stable. The views under Lines, Functions and Diffs need the
[deep layer](architecture.md#deep-layers) of that name.
"""
TOPICS = (
    "overview",
    "history",
    "events",
    "entities",
    "fixes",
    "features",
    "files",
    "releases",
    "people",
    "lines",
    "functions",
    "diffs",
)


def view_reference(ledger):
    parts = [INTRODUCTION]
    with ledger.open() as opened:
        views = {each.view: f"{each.description} Key: {', '.join(each.key)}." for each in opened.schema()}
        for topic in TOPICS:
            parts.append(f"## {topic.title()}\n")
            for name in sorted(path.stem for path in (ROOT / "sql" / topic / "views").iterdir() if path.stem in views):
                rows = "".join(f"| `{it.column}` | `{it.type}` | {it.description} |\n" for it in opened.columns(name))
                parts.append(f"### {name}\n\n{views[name]}\n\n| Column | Type | Holds |\n|---|---|---|\n{rows}")
        parts.append("## Macros\n")
        for call in ("commits_between(a, b)", "entities_at(when)", "matching_commits(text)"):
            macro = "select comment from duckdb_functions() where function_name = $name"
            [(description,)] = opened.database.ask(macro, {"name": call.partition("(")[0]}).rows
            parts.append(f"### {call}\n\n{description}\n")
    return "\n".join(parts)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print(view_reference(Repo.create(Path(folder, "repo")).ledger), end="")
