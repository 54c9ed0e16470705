"""Computes the signatures that show two commits to be the same change: cherry-picked, rebased or backported.

A signature is a text, such as a Change-Id or a title with its pull request. Each commit has a few, and commits that
have one in common are copies of each other.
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


def copy_signatures_of(commit: StoredCommit, message: Message) -> dict[str, str | None]:
    """Return a commit's signatures as the keys of a dictionary.

    The signature of its edit to given paths has the commit's title as its value, which later tells a copy from the same
    edit made for another reason. All other values are None.
    """
    title = without_tags(lower(message.bare_title))
    signatures: dict[str, str | None] = dict.fromkeys(_in_message(commit, message, title))
    if commit.files and (files := implementation_of(commit.files)):
        signatures["in place " + " ".join([f"{file.path} {file.edit_key}" for file in files])] = title
        signatures[f"{title} lines " + " ".join(sorted([file.edit_key for file in files]))] = None
    return signatures


def signature_of_squash(subjects: Sequence[str]) -> str:
    """Return the signature shared by a squashed commit and the last of a run of cherry-picks with these subjects."""
    return "parts " + "\n".join(subjects)


def digest_of(text: str) -> int:
    """Return the 64-bit digest under which a signature or a title is stored."""
    return int.from_bytes(blake2b(text.encode(), digest_size=8).digest(), signed=True)


def _in_message(commit: StoredCommit, message: Message, title: str) -> Iterator[str]:
    body = message.body
    if len(message.originals) == 1 and len(message.originals[0]) >= _DIGITS_OF_A_FULL_HASH:
        yield message.originals[0]  # Two picks of one commit are copies, even if the history lacks that commit.
    if "Change-Id: " in body and (change_id := _CHANGE_ID.first(body, 1)):
        yield change_id
    if body.startswith("* ") and len(subjects := _SQUASHED_SUBJECT.every(body, 1)) > 1:
        yield signature_of_squash(subjects)
    # A backport's subject may keep the original's number beside its own.
    for number in message.pull_requests + (_PULL_REQUEST.every(message.subject, 1) if ")" in message.subject else []):
        yield f"{title} in {number}"
    # A short title such as "fix typo" is too common to count, except with a number or with the changed lines.
    if len(title) >= _SHORTEST_DISTINCTIVE_TITLE and _FOUR_WORDS.search(title):
        if commit.author_time is not None:
            yield f"{title} by {commit.author_email}{commit.author_time}"
        if len(body) >= _SHORTEST_EXPLANATION and len(explanation := _explanation(body)) >= _SHORTEST_EXPLANATION:
            yield f"{title} for {explanation}"


def _explanation(body: str) -> str:
    """Return a body without its trailers, notes and white space, in which copies may differ."""
    return _TRAILER_OR_NOTE.sub(b"", f"\n{body}".encode()).translate(None, b" \t\r\n").decode()


def implementation_of(files: Sequence[StoredFile]) -> list[StoredFile]:
    """Return the files whose code a commit changes, or if there are none, its settings files.

    `is_implementation` in `sql/fixes/steps/parts.sql` must agree with this, and a test compares the two. They differ in
    one point: vendored code counts as code only there.
    """
    return [file for file in files if file.nature == "code"] or [file for file in files if file.nature == "settings"]
