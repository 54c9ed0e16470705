"""Turning the types of conventional commits into labels, and hiding them from the rules."""

import re
from io import BytesIO

_TYPE = re.compile(rb"(fix|feat|refactor|perf|chore|docs?|tests?|ci|build|style)(?:\(([^)]+)\))?!?: +")
_TYPE_IN_A_SQUASH = re.compile(rb"(?m)^([-*] )?(?:fix|feat|refactor|perf|chore)(?:\([^)]+\))?!?: ")
_IS_FIX = {b"fix": True, b"feat": False, b"refactor": False, b"perf": False, b"chore": False}
_CHANGES_CODE = re.compile(
    rb"[MD] (?!.*(?:test|spec|example|bench|docs?/)).*\.(?:py|[jt]sx?|mjs|rs|go|[ch]|vue|svelte)$"
)


def without_types(export: bytes) -> tuple[bytes, dict[str, bool]]:
    """Rewrite what `git fast-export --no-data` wrote as the branch main, and return it with a label for some marks.

    A commit gets a label if it changes code, and its type says whether that is a fix.
    """
    source, copy = BytesIO(export), BytesIO()
    labels, mark, is_fix = {}, "", None
    for line in source:
        command, _, argument = line.partition(b" ")
        if command == b"data":
            kind, message = _split_off_type(source.read(int(argument)))
            is_fix = _IS_FIX.get(kind)
            copy.write(b"data %d\n%s" % (len(message), message))
            continue
        if command == b"mark":
            mark = argument.decode().strip()
        elif is_fix is not None and _CHANGES_CODE.match(line):
            labels[mark] = is_fix
        copy.write(command + b" refs/heads/main\n" if command in (b"commit", b"reset") else line)
    return copy.getvalue(), labels


def _split_off_type(message: bytes) -> tuple[bytes, bytes]:
    """Return the type, and the message without it. A scope stays, as projects without types name their areas too."""
    if not (prefix := _TYPE.match(message)):
        return b"", message
    area = prefix[2] + b": " if prefix[2] else b""
    return prefix[1], area + _TYPE_IN_A_SQUASH.sub(rb"\1", message[prefix.end() :])
