"""Why a file is no entity, and what would make it one."""

import json
import re
import shlex

from gitledger.config import EntitiesConfig, compile_globs
from gitledger.errors import QueryError
from gitledger.store.database import Database
from gitledger.topics.entities.parsing.locations import locate
from gitledger.topics.entities.parsing.parse import has_known_syntax, is_record_file


def explain(database: Database, path: str, config: EntitiesConfig) -> QueryError | None:
    """Return an error that says why a file is not an entity, or None if no indexed commit has that file."""
    facts = next(iter(database.records("entities.about_path", path=path)), None)
    if not facts:
        return None
    why, hint = _reason(path, config, **facts)
    return QueryError(f"{path} is no entity: {why}", hint)


def _reason(
    path: str, config: EntitiesConfig, role: str, is_on_head: bool, was_read: bool, fault: str | None
) -> tuple[str, str]:
    """Return the reason, and a hint at what the user can do about it."""
    include = f"name it in gitledger.toml: entities.include = [{json.dumps(path, ensure_ascii=False)}]"
    location = locate(path)
    if not is_on_head:
        return "HEAD's history does not have it", "Check out the branch that does."
    if compile_globs(config.exclude)(path):
        return "entities.exclude names it", "Take it out of that setting."
    if fault:
        return fault, "Correct the file and commit it."
    if not has_known_syntax(path):
        literal = "'" + path.replace("'", "''") + "'"
        query = f"from file_history where {literal} in (path, current_path) order by date desc"
        return f"it is no document or list of records, and has the role {role}", f"Its history: {_sql_command(query)}"
    if role in ("test", "vendored") and was_read:
        return f"its role is {role}", f"If it is a plan, {include}"
    if (
        location.is_template
        or location.is_post
        or location.is_sample
        or (location.is_program_data and is_record_file(path))
    ):
        kind = (
            "a template" if location.is_template else "a post" if location.is_post else "an example or a program's data"
        )
        return f"its path says that it is {kind}", f"If it is a plan, {include}"
    if is_record_file(path):
        return "no object in it has an id, a title and a status that plans have", f"Add those, or {include}"
    return "it has no status that marks a plan", f"Give it an `id` and a `status` in front matter, or {include}"


def _sql_command(query: str) -> str:
    is_plain = not re.search(r'["$`\\!]', query)
    return f'gitledger sql "{query}"' if is_plain else f"gitledger sql {shlex.quote(query)}"
