"""Finds the ids of security advisories, such as CVE-2031-1234, of the databases that the OSV schema lists.

Some databases only put their own name before a CVE id, as in UBUNTU-CVE-2031-1234. For those the CVE id is found.
"""

from gitledger.topics.patterns import IN_MESSAGES, Pattern

_YEAR = r"(?:19|20)\d\d"
_BY_YEAR = "cve|rustsec|pysec|osv|hsec|psf|rsec|osec|jlsec|mgasa|oesa"
_BY_YEAR_AND_COLON = "rh[sbe]a|al[sbe]a|r[lx]sa|clsa"
DATABASES = f"{_BY_YEAR}|{_BY_YEAR_AND_COLON}|lbsec|phsa|azl"
"""A pattern for the prefixes that always mean an advisory, in any letter case, and never a ticket like PROJ-12."""

# An id that is pasted from a document often has typeset dashes.
_DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
_DASH = f"[-{_DASHES}]"
_THREE_GROUPS = f"[0-9a-z]{{4}}{_DASH}[0-9a-z]{{4}}{_DASH}[0-9a-z]{{4}}"
# Sphinx's roles, as in :cve:`2031-1234`, leave the prefix out of the id.
_IN_ANY_CASE = (
    rf"(?:{_BY_YEAR})(?:{_DASH}|:`){_YEAR}{_DASH}\d+|(?:{_BY_YEAR_AND_COLON}){_DASH}{_YEAR}:\d+"
    rf"|ghsa(?:{_DASH}|:`){_THREE_GROUPS}|lbsec-{_YEAR}\d{{4}}-\d+|phsa-{_YEAR}-(?:\d\.\d-)?\d+|azl-\d{{4,}}"
)
# These prefixes are also ordinary words, ticket keys or ciphers. So they count only in their exact case and form.
_AS_WRITTEN = (
    rf"GO{_DASH}{_YEAR}{_DASH}\d{{4,}}"
    rf"|(?:MAL|GSD|KUBE|BELL-SA|DRUPAL-(?:CORE|CONTRIB)|BIT-[a-z][\w.-]*|FreeBSD)-{_YEAR}-\d+"
    rf"|(?:SUSE-[SRFO]U|openSUSE-SU)-{_YEAR}:\d+-\d+|(?:DSA|DLA|DTSA|ELA|USN|LSN)-\d{{2,}}-\d|(?:ASB|PUB)-A-\d+"
    rf"|(?:CGA|MINI|ECHO)-{_THREE_GROUPS}|CLEANSTART-{_YEAR}-[A-Z]{{2}}\d+|FreeBSD-SA-\d\d:\d\d\.\w+"
)
ADVISORY_ID = IN_MESSAGES.add(rf"\b(?:(?i:{_IN_ANY_CASE})|(?-i:{_AS_WRITTEN}))\b")
_MAY_BE_IN_ANY_CASE = Pattern(f"(?i){_IN_ANY_CASE}")


def advisories_in(text: str) -> list[str]:
    """Return the advisory ids in a text, sorted and spelled as their databases spell them.

    >>> advisories_in("Mends cve-2031-1234 (GHSA-AB12-cd34-ef56)")
    ['CVE-2031-1234', 'GHSA-ab12-cd34-ef56']
    """
    return sorted(set(map(_usual_spelling, ADVISORY_ID.every(text))))


def _usual_spelling(written: str) -> str:
    written = written.translate(dict.fromkeys(map(ord, _DASHES), "-"))
    if not _MAY_BE_IN_ANY_CASE.is_all_of(written):
        return written
    whole = written.replace(":`", "-").upper()
    return "GHSA" + whole[4:].lower() if whole.startswith("GHSA") else whole
