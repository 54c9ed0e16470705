"""Parses a commit message. `parse_message` is the entry point, and the other modules here hold its rules."""

from functools import lru_cache
from typing import NamedTuple

from gitledger.topics.messages import citations, forges, subjects
from gitledger.topics.messages.citations import Citation
from gitledger.topics.messages.issues import Mention, issues_in, once_each
from gitledger.topics.messages.originals import originals_in
from gitledger.topics.patterns import lower, trim
from gitledger.topics.people.bots import has_a_bots_name
from gitledger.topics.stored_commits import StoredCommit


class Message(NamedTuple):
    """What a message says by itself, with no knowledge of the commit's changes or of other commits."""

    subject: str
    body: str
    title: str
    """The title of the change. For a merged pull request it is the request's own title, and not the forge's subject."""
    bare_title: str
    """The title without trailing pull request numbers such as `(#8)`."""
    type: str | None
    """The Conventional Commits type, such as `fix`. It is in lower case, as are `scope` and `action`."""
    scope: str | None
    action: str
    """The rest of the title after its tags and prefixes: "add a lock" in "[abc-12] sync: add a lock"."""
    is_breaking: bool
    pull_requests: list[str]
    """The pull requests that the commit merges or squashes, according to its message."""
    issues: list[Mention]
    citations: list[Citation]
    originals: list[str]
    """The commits and pull requests that the message says this commit is a backport or a cherry-pick of."""


def parse_message(subject: str, body: str = "", *, is_by_a_bot: bool = False) -> Message:
    """Take a message apart.

    >>> message = parse_message("fix(cart)!: round down (#8)", "Closes #7")
    >>> message.type, message.scope, message.action, message.is_breaking, message.pull_requests, message.issues
    ('fix', 'cart', 'round down (#8)', True, ['#8'], [Mention(name='#7', closes=True)])
    """
    title = forges.title_of(subject, body)
    lowered = lower(title)
    untagged = subjects.without_tags(lowered)
    word, scope, _ = subjects.split_prefix(untagged) or ("", "", "")
    is_typed = word in subjects.CONVENTIONAL_TYPES
    pull_requests = forges.pull_requests_of(subject, body)
    issues = issues_in(subject) + issues_in(body)
    return Message(
        subject=subject,
        body=body,
        title=title,
        bare_title=forges.without_pull_requests(title),
        type=word if is_typed else subjects.gitmoji_type(lowered),
        scope=trim(scope) or (None if is_typed else word or None),
        action=subjects.after_prefixes(untagged),
        is_breaking=subjects.declares_breaking(lowered, body, is_by_a_bot=is_by_a_bot),
        pull_requests=pull_requests,
        issues=issues and [issue for issue in once_each(issues) if issue.name not in pull_requests],
        citations=citations.citations_in(f"{subject}\n{body}"),
        originals=originals_in(subject, body),
    )


@lru_cache(maxsize=1)
def message_of(commit: StoredCommit) -> Message:
    """Return a stored commit's message. Several derivations ask for it in turn, and it is parsed only once."""
    return parse_message(commit.subject, commit.body, is_by_a_bot=has_a_bots_name(commit.author, commit.author_email))
