"""Finds the checks in a statement: conditions, bounds, locks, escapes, errors and early exits.

No language is parsed. Checks are recognised by keywords and names that many languages share.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import dropwhile, groupby, pairwise, takewhile
from typing import Literal, NamedTuple

from gitledger.topics.files.comments import without_comments
from gitledger.topics.files.languages import language_of
from gitledger.topics.files.layout import split_tokens

Kind = Literal["condition", "bound", "lock", "escape", "error", "early exit"]
Tokens = tuple[bytes, ...]


class CodeCheck(NamedTuple):
    """A piece of code that protects other code. `if a or b: raise E` has three: two conditions and an error."""

    kind: Kind
    tokens: Tokens
    """Its tokens without parentheses. A condition also drops a leading `not`, so that it matches when inverted."""
    head: Tokens = ()
    """The tokens that must stay the same if the check is only reworded.

    For a call this is the name, since the arguments may change. For an error or an early exit it is empty.
    """

    @property
    def is_exit(self) -> bool:
        return self.kind in ("error", "early exit")


def word_set(text: bytes) -> frozenset[bytes]:
    """Return the words of a list that is written with spaces."""
    return frozenset(text.split())


COMPARISONS = word_set(b"< <= > >=")
NO_LIMIT = word_set(b"None nil null NULL Infinity undefined")
ASSERTING_KEYWORDS = word_set(b"unless guard assert debug_assert")
"""Keywords that are followed by what must be true, whereas the `if` of a guard is followed by what is wrong."""
NEGATIONS = word_set(b"! not")
_CONDITION_KEYWORDS = ASSERTING_KEYWORDS | word_set(b"if elif elsif while until case when except rescue catch")
_AND_OR = word_set(b"and or")
_ERROR_KEYWORDS = word_set(b"raise throw panic bail die die_errno abort BUG BUG_ON fail reject")
_EXIT_KEYWORDS = word_set(b"return goto break continue next exit")
_AFTER_A_VARIABLE = word_set(b"= . : , )")
_BEFORE_AN_EXIT = word_set(b") { : then or and else =>")
_ENDS_A_CONDITION = _ERROR_KEYWORDS | _EXIT_KEYWORDS | word_set(b"{ : then do else for")
_INFIX_KEYWORDS = _AND_OR | word_set(b"is in not as instanceof")
_PUNCTUATION = word_set(b"( ) ,) ;")
_CONSTANT = word_set(b"true false True False")
_BEFORE_A_CALL = (
    _CONDITION_KEYWORDS | _AND_OR | _EXIT_KEYWORDS | word_set(b"await defer else in new not then with yield")
)
"""The keywords that may precede a call. After any other word, as in `void lock(`, the name is being declared."""
_HOLDS_A_LOCK = word_set(b"with synchronized")
_WORDS_IN_CALLS: dict[Kind, frozenset[bytes]] = {
    "lock": word_set(b"lock unlock rlock mutex semaphore synchronize synchronized acquire"),
    "escape": word_set(b"escape sanitize sanitise quote quoteattr htmlspecialchars urlencode encodeuri safe"),
    "condition": word_set(b"check validate verify ensure assert required authorize authenticate"),
}
_WORDS_IN_ERRORS = word_set(b"err error errors errorf")
_WORDS_IN_LIMITS = word_set(b"max maximum maxsize maxlen limit timeout")
_MOST_TOKENS_OF_A_LIMIT = 12
# A longer statement is taken for minified code.
_MOST_TOKENS_OF_A_STATEMENT = 400
_WORD_OF_A_NAME = re.compile(rb"encodeURI|[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
# In Rust, `||` also opens a closure. The group matches that use, so that it is not replaced by `or`.
_OR = re.compile(rb"((?:[(,=]|move) ?\|\|)|\|\|")
_BOUNDING = re.compile(rb"(?i)(?:min|max)$|clamp|limit|truncate|saturating_|checked_|snprintf|str[nl]cpy")
_DIRECTIVE = re.compile(rb"# *(?:if|elif)")
_INTERPOLATION = re.compile(rb"[$#]\{([^{}]{1,200})\}")
_FIELD = re.compile(rb"\{([^{}]{1,200})\}")
_FORMAT_STRING = re.compile(rb"\bf[\"']")
_LOOP = re.compile(rb"for ?\(?[^;]*;([^;]*);")
_ERROR_CODE = re.compile(rb"-E[A-Z]{3,}|[\w.]*\bErr[A-Z]\w*")
_TERNARY = b" ? "


def is_name(token: bytes) -> bool:
    """Tell whether a token is an identifier or a keyword, rather than a number, a string or punctuation."""
    return token[:1].isalpha() or token[:1] == b"_"


@lru_cache(maxsize=4096)
def words_of(name: bytes) -> frozenset[bytes]:
    """Return the words of `readLock` or `read_lock`, in lower case."""
    return frozenset(word.lower() for word in _WORD_OF_A_NAME.findall(name)) if is_name(name) else frozenset()


@lru_cache(maxsize=4096)
def tokens_of(path: str, statement: bytes) -> Tokens:
    """Return a statement's tokens, with `&&` and `||` spelled as `and` and `or`."""
    code = without_comments(language_of(path), statement).replace(b"&&", b" and ")
    code = _OR.sub(lambda found: found[1] or b" or ", code)
    return tuple(token for token in split_tokens(path, [code]) if token != b"\n")


def checks_in(path: str, statement: bytes) -> list[CodeCheck]:
    """Return the checks of a statement.

    Preprocessor directives such as `#if` and minified code have none.

    >>> [(each.kind, b" ".join(each.tokens)) for each in checks_in("a.rb", b"raise Full if !free || n > MAX")]
    [('condition', b'free'), ('condition', b'n > MAX'), ('error', b'raise Full')]
    """
    if len(tokens := tokens_of(path, statement)) > _MOST_TOKENS_OF_A_STATEMENT or _DIRECTIVE.match(statement):
        return []
    tested = [_condition_after(tokens, at) for at in range(len(tokens)) if _starts_a_condition(tokens, at)]
    if loop := _LOOP.match(statement):
        tested = [tokens_of(path, loop[1])]
    elif not tested and (_AND_OR.intersection(tokens) or _TERNARY in statement):
        tested = [_value(tokens)]
    conditions = [clause for each in tested for clause in _clauses(each)]
    in_strings = (_FIELD if _FORMAT_STRING.search(statement) else _INTERPOLATION).findall(statement)
    calls = [call for code in (tokens, *(tokens_of(path, each) for each in in_strings)) for call in _calls(code)]
    return [*conditions, *_null_checks(tokens), *filter(None, [exit_in(tokens)]), *calls, *_limits(tokens)]


def value_as_conditions(path: str, statement: bytes) -> list[CodeCheck]:
    """Return the expression that a statement assigns or returns, read as conditions, since other code may test it."""
    tokens = tokens_of(path, statement)
    return [] if has_condition(tokens) else list(_clauses(_value(tokens)))


def has_condition(tokens: Tokens) -> bool:
    """Tell whether a statement has `if`, `while`, `assert` or another keyword that introduces a condition."""
    return any(_starts_a_condition(tokens, at) for at in range(len(tokens)))


def _starts_a_condition(tokens: Tokens, at: int) -> bool:
    return tokens[at] in _CONDITION_KEYWORDS and (not at or tokens[at - 1] != b".")


def stands_alone(check: CodeCheck, tokens: Tokens) -> bool:
    """Tell whether a statement is only a call that checks, as are `lock.acquire()` and `name = escape(name)`."""
    is_a_call = len(check.head) == 1
    if not is_a_call or exit_in(tokens):
        return False
    before = tuple(takewhile(lambda token: token not in check.head, tokens))
    if b"=" in before:
        return check.kind == "lock" or before[before.index(b"=") - 1] in check.tokens
    return len(before) < len(tokens) and b"(" not in before


def exit_in(tokens: Tokens) -> CodeCheck | None:
    """Return the error or the early exit of a statement, if it has one."""
    for at, token in enumerate(tokens):
        is_exit = (token in _ERROR_KEYWORDS or token in _EXIT_KEYWORDS) and _AFTER_A_VARIABLE.isdisjoint(
            tokens[at + 1 : at + 2]
        )
        if is_exit and (not at or tokens[at - 1] in _BEFORE_AN_EXIT):
            own = _without_punctuation(takewhile(lambda each: each not in (b"if", b"unless", b"}"), tokens[at:]))
            is_an_error = token in _ERROR_KEYWORDS or _is_an_error(own[1:], is_a_call=b"(" in tokens[at:])
            return CodeCheck("error" if is_an_error else "early exit", own)
    return None


def _is_an_error(result: Tokens, *, is_a_call: bool) -> bool:
    """Tell whether what is returned is a new error, as `Err(Full)` and `-EINVAL` are. `err` only passes one on."""
    if is_a_call:
        return any(words_of(each) & _WORDS_IN_ERRORS for each in result)
    return bool(_ERROR_CODE.fullmatch(b"".join(result)))


def _condition_after(tokens: Tokens, keyword: int) -> Tokens:
    """Return the tokens from after a word such as `if` to where its body begins."""
    start, depth = keyword + 1, 0
    for at in range(start, len(tokens)):
        before, token, after = tokens[at - 1], tokens[at], tokens[at + 1 : at + 2]
        depth += (token in (b"(", b"[")) - (token in (b")", b",)", b"]"))
        if before == b"." or (token == b":" and b":" in (before, *after)):
            continue  # It is part of a name such as `node.next` or `io::Error`.
        # In C and its kin, the body may follow the bracket on the same line.
        is_body = before == b")" and is_name(token) and token not in _INFIX_KEYWORDS
        is_end = token in _ENDS_A_CONDITION and before not in _AND_OR and at > start
        if depth < 0 or token in _CONDITION_KEYWORDS or (not depth and (is_body or is_end)):
            return tokens[start:at]
    return tokens[start:]


def _value(tokens: Tokens) -> Tokens:
    """Return the expression that is assigned or returned. For `a ? b : c`, return only the condition `a`."""
    start = next((at + 1 for at, token in enumerate(tokens) if token in (b"=", b"return", b"=>")), 0)
    is_ternary = b"?" in tokens[start:] and b":" in tokens[start:]
    return tuple(takewhile(lambda token: not (is_ternary and token == b"?"), tokens[start:]))


def _clauses(condition: Tokens) -> Iterator[CodeCheck]:
    """Split a condition at `and` and `or`, and yield each clause that is not a constant."""
    for is_join, run in groupby(condition, _AND_OR.__contains__):
        clause = tuple(dropwhile(NEGATIONS.__contains__, _without_punctuation(run)))
        if not is_join and any(is_name(token) and token not in _CONSTANT for token in clause):
            yield from (CodeCheck("condition", each, each) for each in _unchained(clause))


def _unchained(clause: Tokens) -> list[Tokens]:
    """Split a chained comparison: `0 <= i < n` becomes `0 <= i` and `i < n`."""
    match [at for at, token in enumerate(clause) if token in COMPARISONS]:
        case [first, second] if clause[first][:1] == clause[second][:1] and second > first + 1 > 1:
            return [clause[:second], clause[first + 1 :]]
    return [clause]


def _null_checks(tokens: Tokens) -> Iterator[CodeCheck]:
    """Yield each operator that tests for a missing value: `a?.b`, `a ?? b`, Ruby's `a&.b` and Rust's `a()?;`."""
    for at in range(1, len(tokens) - 1):
        if tokens[at : at + 2] in ((b"?", b"."), (b"?", b"?"), (b"?", b";"), (b"&", b".")):
            subject = (*filter(is_name, tokens[max(at - 6, 0) : at]),)[-1:]
            yield CodeCheck("condition", form := (*subject, *tokens[at : at + 2]), form)


def _calls(tokens: Tokens) -> Iterator[CodeCheck]:
    """Yield each call whose name says that it locks, escapes, bounds or validates."""
    holds_a_lock = not _HOLDS_A_LOCK.isdisjoint(tokens[:2])
    for at, (name, following) in enumerate(pairwise((*tokens, b""))):
        before = tokens[at - 1] if at else b""
        is_a_macro = following == b"!" and name != b"quote"  # Rust's `quote!` makes code, and escapes nothing.
        is_a_decorator = (at, before, following) == (1, b"@", b"")
        is_declared = is_name(before) and before not in _BEFORE_A_CALL
        is_called = (
            (following in (b"(", b"do") or is_a_macro or is_a_decorator)
            and not is_declared
            and name not in _CONDITION_KEYWORDS
        )
        is_taken = holds_a_lock or (before == b"." and following in (b"", b"{"))
        if (kind := _kind_of_call(name)) and (is_called or (is_taken and kind == "lock")):
            receiver = tokens[max(at - 2, 0) : at] if before == b"." else ()
            yield CodeCheck(kind, _without_punctuation((*receiver, name, *_arguments(tokens[at + 1 :]))), (name,))


@lru_cache(maxsize=4096)
def _kind_of_call(name: bytes) -> Kind | None:
    if _BOUNDING.match(name):
        return "bound"
    if name == b"requireNonNull":
        return "condition"
    return next((kind for kind, words in _WORDS_IN_CALLS.items() if not words.isdisjoint(words_of(name))), None)


def _arguments(tokens: Tokens) -> Iterator[bytes]:
    depth = 0
    for token in dropwhile(b"!".__eq__, tokens):
        depth += (token == b"(") - (token in (b")", b",)"))
        if depth <= 0:
            return
        yield token


def _limits(tokens: Tokens) -> Iterator[CodeCheck]:
    """Yield each assignment of a number or of `None` to a name such as `MAX_PARTS`. Its tokens are `name = value`."""
    for at, name in enumerate(tokens):
        if _WORDS_IN_LIMITS.isdisjoint(words_of(name)):
            continue
        following = tokens[at + 1 : at + _MOST_TOKENS_OF_A_LIMIT]
        rest = list(takewhile(lambda each: each not in (b",", b")", b",)", b";", b"}"), following))
        if rest[:1] in ([b"="], [b":"]):  # A type may stand between the colon and the value.
            rest = rest[rest.index(b"=") + 1 :] if b"=" in rest else rest[1:]
        elif tokens[at - 1] != b"define":
            continue
        if (value := _without_punctuation(rest)) and (value[0][:1].isdigit() or value[0] in NO_LIMIT):
            yield CodeCheck("bound", limit := (name, b"=", *value), limit)


def _without_punctuation(tokens: Iterable[bytes]) -> Tokens:
    return tuple(token for token in tokens if token not in _PUNCTUATION)
