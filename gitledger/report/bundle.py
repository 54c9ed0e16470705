"""The page's modules as one script, because a page that is opened as a file can import nothing.

Each module keeps its text and its own scope. It may use `import { a, b } from "./c.js"`, and `export` before a
`function` or a `const`.
"""

import json
import re
from graphlib import TopologicalSorter
from pathlib import Path

from gitledger.shared_constants import fill_in_constants

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^"]+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:function|const) (\w+))", re.MULTILINE)


def bundle(folder: Path) -> str:
    """Return the modules below a folder, each after those that it imports."""
    folder = folder.resolve()
    texts = {path: path.read_text(encoding="utf-8") for path in sorted(folder.rglob("*.js"))}
    needs = {path: [_imported(path, found) for found in _IMPORT.finditer(text)] for path, text in texts.items()}
    modules = (_scoped(path, texts[path], folder) for path in TopologicalSorter(needs).static_order())
    return "\nconst modules = {};\n" + fill_in_constants("".join(modules), lambda value: json.dumps(value)[1:-1])


def _scoped(path: Path, text: str, folder: Path) -> str:
    def slot(module: Path) -> str:
        return f'modules["{module.relative_to(folder)}"]'

    body = _IMPORT.sub(lambda found: f"const {found[1]} = {slot(_imported(path, found))};", _EXPORT.sub("", text))
    return f"\n{{\n{body}\n{slot(path)} = {{ {', '.join(_EXPORT.findall(text))} }};\n}}\n"


def _imported(importer: Path, statement: re.Match[str]) -> Path:
    return (importer.parent / statement[2]).resolve()
