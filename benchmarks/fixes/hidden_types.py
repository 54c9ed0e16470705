"""Turning the types of conventional commits into labels, and hiding them from the rules."""

import re
from collections.abc import Mapping
from io import BytesIO

_TYPE = re.compile(rb"(fix|feat|refactor|perf|chore|docs?|tests?|ci|build|style)(?:\(([^)]+)\))?!?: +")
_TYPE_IN_A_SQUASH = re.compile(rb"(?m)^([-*] )?(?:fix|feat|refactor|perf|chore)(?:\([^)]+\))?!?: ")
_IS_FIX = {b"fix": True, b"feat": False, b"refactor": False, b"perf": False, b"chore": False}
_CHANGES_CODE = re.compile(
    rb"[MD] (?!.*(?:test|spec|example|bench|docs?/)).*\.(?:py|[jt]sx?|mjs|rs|go|[ch]|vue|svelte)$"
)


def without_types(export: bytes, trees: Mapping[bytes, bytes]) -> tuple[bytes, dict[str, bool]]:
    """Rewrite an export that has original ids and no data as the branch main. Return it, and a label for some marks.

    A commit gets a label if it changes code, and its type says whether that is a fix. It takes its original's whole
    tree, because git refuses a single file whose blob the clone lacks.
    """
    source, copy = BytesIO(export), BytesIO()
    labels, mark, is_fix, set_tree = {}, "", None, b""
    for line in source:
        match line.split(maxsplit=1):
            case [b"commit" | b"reset" as command, _]:
                copy.write(command + b" refs/heads/main\n")
            case [b"mark", name]:
                mark = name.decode().strip()
                copy.write(line)
            case [b"original-oid", commit]:
                set_tree = b'M 040000 %s ""\n' % trees[commit.strip()]
            case [b"data", size]:
                kind, message = _split_off_type(source.read(int(size)))
                is_fix = _IS_FIX.get(kind)
                copy.write(b"data %d\n%s" % (len(message), message))
            case [b"M" | b"D", _]:
                copy.write(set_tree)
                set_tree = b""
                if is_fix is not None and _CHANGES_CODE.match(line):
                    labels[mark] = is_fix
            case _:
                copy.write(line)
    return copy.getvalue(), labels


def _split_off_type(message: bytes) -> tuple[bytes, bytes]:
    """Return the type, and the message without it. A scope stays, as projects without types name their areas too."""
    if not (prefix := _TYPE.match(message)):
        return b"", message
    area = prefix[2] + b": " if prefix[2] else b""
    return prefix[1], area + _TYPE_IN_A_SQUASH.sub(rb"\1", message[prefix.end() :])
