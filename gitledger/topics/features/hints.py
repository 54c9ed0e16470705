"""What one commit's message says about the feature that it belongs to."""

from functools import lru_cache
from typing import NamedTuple

from gitledger.topics.files.languages import is_code
from gitledger.topics.files.roles import is_dependency_file
from gitledger.topics.messages.advisories import ADVISORY_ID
from gitledger.topics.messages.issues import is_ticket
from gitledger.topics.messages.message import Message
from gitledger.topics.patterns import IN_MESSAGES, Pattern, has_letter, lower, trim

BETWEEN_WORDS = "-_/.,:()`\"'"
BRACKET = Pattern(r"[][{}()<>]")

_TYPES_WITHOUT_A_FEATURE = ("chore", "ci", "build", "docs", "doc", "style", "test", "tests")
_AS_SPACES = bytes.maketrans(BETWEEN_WORDS.encode(), b" " * len(BETWEEN_WORDS))
# Matches `{react,vue}` or `[react|vue]`. The group is the first alternative.
_ALTERNATIVES = Pattern(r"[{[]([^]{},|]*)[^]{}]*[]}]")
# Prefixes such as "BUG:" or "minor:" look like scopes, but say what kind of change it is and not what it changes.
_KIND_OF_CHANGE = Pattern(
    "((added|all|bld|breaking|bug|cleanup|cln|enh|fixe[sd]|fixup|maint|minor|misc|mnt|nit|sty|tests?|tst|typos?"
    "|updated?)/?)+"
)
_TICKET = IN_MESSAGES.add(r"\b[A-Z][A-Z0-9]+-\d+\b")
_PROJECT_ADDRESS = Pattern(r"git(?:hub|lab)\.com[:/][\w.-]+/([\w-]+)")


class FeatureHints(NamedTuple):
    """What a message says about features."""

    scope: str | None
    """The first scope, if it could name a feature."""
    declared: str | None
    """The feature name that the scope declares: `cart` for `cart`, `cart.py` or `cart_test`."""
    words: str | None
    """The words of the title, each with a space on both sides. None for a type such as `chore` that gets no feature."""
    ticket: str | None
    linked_project: str | None
    """The GitHub or GitLab project that the body links to. The most linked one is taken to be this repository's."""


def feature_hints(message: Message) -> FeatureHints:
    """Extract the parts of a message that may name the commit's feature.

    >>> from gitledger.topics.messages.message import parse_message
    >>> feature_hints(parse_message("cart.py, io: add tax-free items"))[:3]
    ('cart.py', 'cart', ' add tax free items ')
    """
    scope, declared = _read_scope(message.scope) if message.scope else (None, None)
    ticket = _TICKET.first(ADVISORY_ID.remove(message.subject))
    project = _PROJECT_ADDRESS.first(message.body, 1) if "b.com" in message.body else None
    return FeatureHints(
        scope=scope,
        declared=declared,
        words=None if message.type in _TYPES_WITHOUT_A_FEATURE else _as_words(message.action),
        ticket=ticket if ticket and is_ticket(ticket) else None,
        linked_project=project and lower(project),
    )


def _as_words(text: str) -> str:
    return f" {text} ".encode().translate(_AS_SPACES).decode()


@lru_cache(maxsize=4096)
def _read_scope(scopes: str) -> tuple[str, str] | tuple[None, None]:
    """Return the first scope of a comma-separated list and the feature name that it declares, or None for both.

    The first scope of `{react,vue}-query` is `react-query`. The scopes `helpers.py` and `args_test` declare the names
    `helpers` and `args`. Tickets, manifests, dot folders and kinds of change do not name a feature.
    """
    scope = trim(_ALTERNATIVES.replace(scopes, lambda group: _ALTERNATIVES.first(group, 1) or "").partition(",")[0])
    is_a_name = has_letter(scope) and not BRACKET.is_in(scope) and not scope.startswith(".")
    if not is_a_name or is_ticket(scope) or is_dependency_file(scope) or _KIND_OF_CHANGE.is_all_of(scope):
        return None, None
    stem = scope.rpartition(".")[0] if is_code(scope) else scope
    return scope, stem.removesuffix("_test") or scope
