"""One HTML page that opens offline: the ledger's rows as JSON, and the script in `page/` that explores them."""

import gzip
import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from time import time
from typing import Any

from gitledger.errors import NotARepositoryError
from gitledger.ledger import Ledger
from gitledger.output.forge import forge_of
from gitledger.output.values import printable
from gitledger.report.bundle import bundle
from gitledger.report.content import gather
from gitledger.store.database import Database

MOST_PLAIN_BYTES = 4_500_000
_PAGE = Path(__file__).parent / "page"


def render_report(ledger: Ledger, database: Database) -> str:
    """Return the page. Its policy runs no script but its own, and loads nothing."""
    try:
        repository = ledger.repository
        name = (repository.work_tree or repository.git_dir).name.removesuffix(".git")
        forge = forge_of(repository.origin_url())
    except NotARepositoryError:
        name, forge = ledger.path.stem, None
    name = printable(name)
    data_type, data = _embedded({"name": name, "written_at": int(time()), **gather(database, forge)})
    script = bundle(_PAGE)
    return Template((_PAGE / "index.html").read_text(encoding="utf-8")).substitute(
        name=escape(name),
        style=(_PAGE / "style.css").read_text(encoding="utf-8"),
        data_type=data_type,
        data=data,
        script=script,
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _embedded(data: dict[str, Any]) -> tuple[str, str]:
    """Return the type and text of the element that holds the data. With no `<` in it, no text can end that element."""
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    if len(encoded := text.encode()) <= MOST_PLAIN_BYTES:
        return "application/json", text
    return "application/gzip", b64encode(gzip.compress(encoded, compresslevel=6, mtime=0)).decode()
