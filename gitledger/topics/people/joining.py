"""Decides which names and e-mail addresses belong to the same person. Where there is doubt, they stay apart.

Each identity (a name with an address) has a few keys, such as its full name and its address. Two identities that share
a key are the same person, and so are all that a chain of shared keys connects. For example:

>>> commit_counts = {
...     ("Ida Lund", "ida@work.example"): 5,
...     ("ida", "ida@work.example"): 2,
...     ("Lund, Ida", "ida@home.example"): 1,
...     ("Sam", "sam@one.example"): 1,
...     ("Sam", "sam@two.example"): 1,
...     ("Bo Berg", "root@localhost"): 1,
...     ("Cy Dahl", "root@localhost"): 1,
... }
>>> for (name, address), person in sorted(name_persons(commit_counts, agents={}).items()):
...     print(f"{name:10} {address:17} {person}")
Bo Berg    root@localhost    Bo Berg
Cy Dahl    root@localhost    Cy Dahl
Ida Lund   ida@work.example  Ida Lund
Lund, Ida  ida@home.example  Ida Lund
Sam        sam@one.example   Sam <sam@one.example>
Sam        sam@two.example   Sam <sam@two.example>
ida        ida@work.example  Ida Lund

"ida" shares an address with "Ida Lund", and "Lund, Ida" is the same full name. So these three are one person, who gets
the name with the most commits. A first name alone is not a key, so the two Sams stay apart, and their addresses are
added to distinguish them. A placeholder address is not a key either, so Bo and Cy stay apart.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from gitledger.topics.people import letters

Identity = tuple[str, str]
"""A name and an e-mail address."""

_PLACEHOLDER_ADDRESS = re.compile(
    r"""[^@]*
    | .*@(?:[\w-]{0,20} | \w\.\w | localhost.* | .*\(none\) | (?:no|your|my)?domain\.\w+)
    | (?:actions?|admin(?:istrator)?|anonymous|dev(?:null|eloper)?|ec2-user|example|git|nobody|none|root|test|ubuntu
        |unknown|user(?:name)?|vagrant|you | (?:your?[-_.]?)?(?:e-?mail|name) | (?:do-?not|no)[-_]?reply)@.*
    | (?:me|j(?:ohn|ane)\.?doe)@example\.com""",
    re.VERBOSE,
)
_PLACEHOLDER_NAME = re.compile(
    r"(?:your|my|first|full|no|user) (?:last|name)|\w+ (?:user|administrator)|\(?no author\)?|root|unknown|user\d*"
)
_NO_REPLY = re.compile(r"(?:(?P<number>\d+)[+-])?(?P<login>[^@]+)@(?P<forge>(?:users\.)?noreply\.[\w.-]+)")
# A full name in Chinese, Japanese or Korean has no space in it.
_UNSPACED_NAME = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{3,}")
# A handle such as `inder123` or `renovate[bot]` is unlikely to be used by two people.
_DISTINCTIVE_HANDLE = re.compile(r"[a-z][\w-]{4,}\d|.*\[bot\]")
# As in "Ida Lund (ilund)".
_TRAILING_PARENTHESES = re.compile(r"(?<=\S) \([^()]*\)$")
_SURNAME_FIRST = re.compile(r"^([^,]+), (?!(?i:[js]r|i+|iv|ph\.?d|md|inc|llc|ltd)\.?$)([^,]+)$")
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_STROKED_LETTERS = str.maketrans(letters.STROKED, letters.UNSTROKED)
# An address that this many unrelated full names have used does not identify a person.
_FEWEST_NAMES_AT_A_SHARED_ADDRESS = 3


def name_persons(commit_counts: Mapping[Identity, int], agents: Mapping[Identity, str]) -> dict[Identity, str | None]:
    """Return the name of the person that each identity belongs to. `agents` has the identities that are coding agents.

    If a human has the same name as another person or an agent, their address is added to it, as in `Sam <sam@a.org>`.
    """
    groups = _group(sorted(commit_counts.keys() - agents.keys()))
    names = [_display_name(group, commit_counts) for group in groups]
    uses = Counter(map(_casefolded, [*names, *set(agents.values())]))
    persons: dict[Identity, str | None] = dict(agents)
    for group, name in zip(groups, names, strict=True):
        person = name if uses[_casefolded(name)] == 1 else f"{name} <{min(email for _, email in group)}>"
        persons |= dict.fromkeys(group, person or None)
    return persons


def _group(identities: list[Identity]) -> list[list[Identity]]:
    """Split the identities into persons: the connected components of the graph in which a shared key is an edge."""
    shared = _shared_addresses(identities)
    keys = {identity: list(_keys_of(identity, shared)) for identity in identities}
    identities_by_key = defaultdict[str, list[Identity]](list)
    for identity, own_keys in keys.items():
        for key in own_keys:
            identities_by_key[key].append(identity)
    groups = []
    for identity in identities:
        group, waiting = [], [identity]
        while waiting:
            if (member := waiting.pop()) in keys:
                group.append(member)
                waiting += [other for key in keys.pop(member) for other in identities_by_key.pop(key, ())]
        groups.append(group)
    return [group for group in groups if group]


def _keys_of(identity: Identity, shared_addresses: set[str]) -> Iterator[str]:
    """Yield an identity's keys. Two identities that share a key are the same person."""
    name, address = _normalised(identity[0]), identity[1].lower()
    yield f"both {name} {address}"
    is_a_handle = _DISTINCTIVE_HANDLE.fullmatch(name)
    if _is_full_name(name) or (is_a_handle and not _PLACEHOLDER_NAME.fullmatch(name)):
        yield f"name {name}"
    if account := _NO_REPLY.fullmatch(address):
        yield from (f"{part} {account[part]} {account['forge']}" for part in ("number", "login") if account[part])
    elif address not in shared_addresses and not _PLACEHOLDER_ADDRESS.fullmatch(address):
        yield f"address {address}"


def _shared_addresses(identities: list[Identity]) -> set[str]:
    """Return the addresses that several unrelated people use, judging by full names that have no word in common."""
    words_seen, unrelated_names = defaultdict[str, set[str]](set), Counter[str]()
    for name, address in ((_normalised(name), email.lower()) for name, email in identities):
        if _is_full_name(name):
            unrelated_names[address] += words_seen[address].isdisjoint(name.split())
            words_seen[address].update(name.split())
    return {address for address, count in unrelated_names.items() if count >= _FEWEST_NAMES_AT_A_SHARED_ADDRESS}


def _display_name(group: list[Identity], commit_counts: Mapping[Identity, int]) -> str:
    """Return the name that a person is shown under: the one with the most commits, in its best spelling.

    Placeholders and garbled names come last. If two names have equally many commits, a full name wins.
    """
    uses, spellings = Counter[str](), Counter[str]()
    for identity in group:
        uses[_normalised(identity[0])] += commit_counts[identity]
        spellings[" ".join(unicodedata.normalize("NFC", identity[0]).split())] += commit_counts[identity]

    def preference(name: str) -> tuple[object, ...]:
        plain = _normalised(name)
        is_missing = not name or bool(_PLACEHOLDER_NAME.fullmatch(plain))
        is_garbled = "\ufffd" in name or "?" in name
        is_unusual = (
            bool(_TRAILING_PARENTHESES.search(name) or _SURNAME_FIRST.fullmatch(name))
            or name.islower()
            or name.isupper()
        )
        choice_of_name = is_missing, is_garbled, -uses[plain], not _is_full_name(plain), plain
        return *choice_of_name, is_unusual, -spellings[name], name.isascii(), name

    return min(spellings, key=preference) or min(email for _, email in group)


def _is_full_name(name: str) -> bool:
    has_words = len(re.findall(r"\w\w+\S*", name)) > 1 or _UNSPACED_NAME.fullmatch(name)
    return bool(has_words) and not _PLACEHOLDER_NAME.fullmatch(name)


def plain_spelling(name: str) -> str:
    """Return a name without case, accents and doubled spaces."""
    return _normalised(_casefolded(name))


def _casefolded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _normalised(name: str) -> str:
    """Normalise a name for comparison, so that "Lünd, Ida (ilund)" becomes "ida lund"."""
    name = _SURNAME_FIRST.sub(r"\2 \1", _TRAILING_PARENTHESES.sub("", _casefolded(name)))
    unaccented = _ACCENT.sub("", unicodedata.normalize("NFD", name)).translate(_STROKED_LETTERS)
    return unicodedata.normalize("NFC", unaccented)
