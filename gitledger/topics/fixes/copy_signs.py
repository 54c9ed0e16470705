"""What shows that two commits are the same change: cherry-picked, rebased or backported.

Each commit has a few signs, which are texts. Commits with a sign in common are copies of each other.
"""

import re
from collections.abc import Iterator, Sequence
from hashlib import blake2b

from gitledger.topics.messages.message import Message
from gitledger.topics.messages.subjects import without_tags
from gitledger.topics.patterns import Pattern, lower
from gitledger.topics.stored_commits import StoredCommit, StoredFile

_DIGITS_OF_A_FULL_HASH = 40
_SHORTEST_DISTINCTIVE_TITLE = 25
_SHORTEST_EXPLANATION = 80
_FOUR_WORDS = re.compile(r"\S \S++ \S++ \S", re.ASCII)
_TRAILER_OR_NOTE = re.compile(rb"\n(?:[\w-]++: |\(cherry picked |[^A-Za-z_\n]*+Generated ).*+")
_CHANGE_ID = Pattern(r"(?m)^Change-Id: +(I[0-9a-f]{8,})")
_PULL_REQUEST = Pattern(r"\(([#!]\d+)\)")
_SQUASHED_SUBJECT = Pattern(r"(?m)^\* ([^\r\n]*[^\s])")


def copy_signs_of(commit: StoredCommit, message: Message) -> dict[str, str | None]:
    """Return all of a commit's signs.

    Only the sign of its edit has a value, the title. That tells a copy from the same edit made for another reason.
    """
    title = without_tags(lower(message.bare_title))
    signs: dict[str, str | None] = dict.fromkeys(_in_message(commit, message, title))
    if commit.files and (files := _implementation(commit.files)):
        signs["in place " + " ".join([f"{file.path} {file.edit_key}" for file in files])] = title
        signs[f"{title} lines " + " ".join(sorted([file.edit_key for file in files]))] = None
    return signs


def sign_of_parts(subjects: Sequence[str]) -> str:
    """Return the sign that a squash shares with the last of its parts, where those were cherry-picked one by one."""
    return "parts " + "\n".join(subjects)


def as_number(text: str) -> int:
    """Return the digest by which the ledger knows a sign or a title."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _in_message(commit: StoredCommit, message: Message, title: str) -> Iterator[str]:
    body = message.body
    if len(message.originals) == 1 and len(message.originals[0]) >= _DIGITS_OF_A_FULL_HASH:
        yield message.originals[0]  # Two picks of one commit are copies, even if history lacks that.
    if "Change-Id: " in body and (change_id := _CHANGE_ID.first(body, 1)):
        yield change_id
    if body.startswith("* ") and len(subjects := _SQUASHED_SUBJECT.every(body, 1)) > 1:
        yield sign_of_parts(subjects)
    # A backport's subject may keep the original's number beside its own.
    for number in message.pull_requests + (_PULL_REQUEST.every(message.subject, 1) if ")" in message.subject else []):
        yield f"{title} in {number}"
    # A short title such as "fix typo" is no sign, unless it comes with a number or with the changed lines.
    if len(title) >= _SHORTEST_DISTINCTIVE_TITLE and _FOUR_WORDS.search(title):
        if commit.author_time is not None:
            yield f"{title} by {commit.author_email}{commit.author_time}"
        if len(body) >= _SHORTEST_EXPLANATION and len(explanation := _explanation(body)) >= _SHORTEST_EXPLANATION:
            yield f"{title} for {explanation}"


def _explanation(body: str) -> str:
    """Return a body without its trailers, notes and white space, which a copy may have differently."""
    return _TRAILER_OR_NOTE.sub(b"", f"\n{body}".encode()).translate(None, b" \t\r\n").decode()


def _implementation(files: Sequence[StoredFile]) -> list[StoredFile]:
    """Settings are the implementation only where no code changes."""
    return [file for file in files if file.nature == "code"] or [file for file in files if file.nature == "settings"]
