"""Joining the names and addresses that are plainly one human's, and no others."""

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
_UNSPACED_NAME = re.compile(r"[\u3040-\u9fff\uac00-\ud7af]{3,}")
_DISTINCTIVE_HANDLE = re.compile(r"[a-z][\w-]{4,}\d|.*\[bot\]")
_ASIDE = re.compile(r"(?<=\S) \([^()]*\)$")
_SURNAME_FIRST = re.compile(r"^([^,]+), (?!(?i:[js]r|i+|iv|ph\.?d|md|inc|llc|ltd)\.?$)([^,]+)$")
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_STROKED_LETTERS = str.maketrans(letters.STROKED, letters.UNSTROKED)
_STRANGERS_AT_A_SHARED_ADDRESS = 3


def name_persons(commit_counts: Mapping[Identity, int], agents: Mapping[Identity, str]) -> dict[Identity, str | None]:
    """Give each identity its person's name. Where two persons have one name, an address is added to a human's."""
    groups = _group(sorted(commit_counts.keys() - agents.keys()))
    names = [_display_name(group, commit_counts) for group in groups]
    uses = Counter(map(_folded, [*names, *set(agents.values())]))
    persons: dict[Identity, str | None] = dict(agents)
    for group, name in zip(groups, names, strict=True):
        person = name if uses[_folded(name)] == 1 else f"{name} <{min(email for _, email in group)}>"
        persons |= dict.fromkeys(group, person or None)
    return persons


def _group(identities: list[Identity]) -> list[list[Identity]]:
    shared = _shared_addresses(identities)
    signs = {identity: list(_signs(identity, shared)) for identity in identities}
    bearers = defaultdict[str, list[Identity]](list)
    for identity, own_signs in signs.items():
        for sign in own_signs:
            bearers[sign].append(identity)
    groups = []
    for identity in identities:
        group, waiting = [], [identity]
        while waiting:
            if (member := waiting.pop()) in signs:
                group.append(member)
                waiting += [other for sign in signs.pop(member) for other in bearers.pop(sign, ())]
        groups.append(group)
    return [group for group in groups if group]


def _signs(identity: Identity, shared_addresses: set[str]) -> Iterator[str]:
    """Yield what marks an identity's person. Identities with a sign in common are one."""
    name, address = _plain(identity[0]), identity[1].lower()
    yield f"both {name} {address}"
    is_a_handle = _DISTINCTIVE_HANDLE.fullmatch(name)
    if _is_full_name(name) or (is_a_handle and not _PLACEHOLDER_NAME.fullmatch(name)):
        yield f"name {name}"
    if account := _NO_REPLY.fullmatch(address):
        yield from (f"{part} {account[part]} {account['forge']}" for part in ("number", "login") if account[part])
    elif address not in shared_addresses and not _PLACEHOLDER_ADDRESS.fullmatch(address):
        yield f"address {address}"


def _shared_addresses(identities: list[Identity]) -> set[str]:
    """Return the addresses under which several full names with no word in common have committed."""
    words_seen, strangers = defaultdict[str, set[str]](set), Counter[str]()
    for name, address in ((_plain(name), email.lower()) for name, email in identities):
        if _is_full_name(name):
            strangers[address] += words_seen[address].isdisjoint(name.split())
            words_seen[address].update(name.split())
    return {address for address, count in strangers.items() if count >= _STRANGERS_AT_A_SHARED_ADDRESS}


def _display_name(group: list[Identity], commit_counts: Mapping[Identity, int]) -> str:
    """Return the name with the most commits, in its best spelling. Among equals, a full name wins."""
    uses, spellings = Counter[str](), Counter[str]()
    for identity in group:
        uses[_plain(identity[0])] += commit_counts[identity]
        spellings[" ".join(unicodedata.normalize("NFC", identity[0]).split())] += commit_counts[identity]

    def faults(name: str) -> tuple[object, ...]:
        plain = _plain(name)
        is_missing = not name or bool(_PLACEHOLDER_NAME.fullmatch(plain))
        is_garbled = "\ufffd" in name or "?" in name
        is_unusual = bool(_ASIDE.search(name) or _SURNAME_FIRST.fullmatch(name)) or name.islower() or name.isupper()
        standing = is_missing, is_garbled, -uses[plain], not _is_full_name(plain), plain
        return *standing, is_unusual, -spellings[name], name.isascii(), name

    return min(spellings, key=faults) or min(email for _, email in group)


def _is_full_name(name: str) -> bool:
    has_words = len(re.findall(r"\w\w+\S*", name)) > 1 or _UNSPACED_NAME.fullmatch(name)
    return bool(has_words) and not _PLACEHOLDER_NAME.fullmatch(name)


def plain_spelling(name: str) -> str:
    """Return a name without case, accents and doubled spaces."""
    return _plain(_folded(name))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _plain(name: str) -> str:
    """Return a name as it is compared: without accents or an aside, and with the surname last."""
    name = _SURNAME_FIRST.sub(r"\2 \1", _ASIDE.sub("", _folded(name)))
    unaccented = _ACCENT.sub("", unicodedata.normalize("NFD", name)).translate(_STROKED_LETTERS)
    return unicodedata.normalize("NFC", unaccented)
