"""One HTML page that opens offline: the ledger's rows as JSON, and the script in `page/` that explores them."""

import gzip
import json
from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path
from string import Template
from time import time
from typing import TYPE_CHECKING, Any

from gitledger.errors import NotARepositoryError
from gitledger.render.values import printable
from gitledger.report.bundle import bundle
from gitledger.report.content import gather

if TYPE_CHECKING:
    from gitledger.ledger import Ledger

MOST_PLAIN_BYTES = 4_500_000
_PAGE = Path(__file__).parent / "page"


def render_report(ledger: "Ledger") -> str:
    """Return the page of an open ledger. Its content security policy allows only its own script, and no request."""
    try:
        name = printable((ledger.repository.work_tree or ledger.repository.git_dir).name.removesuffix(".git"))
    except NotARepositoryError:
        name = printable(ledger.path.stem)
    data_type, data = _embedded({"name": name, "written_at": int(time()), **gather(ledger)})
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
    """Return the media type and the text of the element that holds the data. Much data is compressed."""
    # With every `<` escaped, no text from the repository can close the element.
    text = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    if len(encoded := text.encode()) <= MOST_PLAIN_BYTES:
        return "application/json", text
    return "application/gzip", b64encode(gzip.compress(encoded, compresslevel=6, mtime=0)).decode()
