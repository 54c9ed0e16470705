"""The ids of security advisories, such as CVE-2031-1234."""

from gitledger.topics.patterns import IN_MESSAGES

# Sphinx's roles, as in :cve:`2031-1234`, leave the prefix out of the id.
ADVISORY_ID = IN_MESSAGES.add(
    r"(?i:\b(?:(?:cve|rustsec|pysec|osv|hsec|psf)(?:-|:`)(?:19|20)\d\d-\d+|(?-i:GO)-20\d\d-\d{4,}"
    r"|ghsa(?:-|:`)[0-9a-z]{4}-[0-9a-z]{4}-[0-9a-z]{4})\b)"
)


def advisories_in(text: str) -> list[str]:
    """Return the ids in a text, in order and as their databases write them.

    >>> advisories_in("Mends cve-2031-1234 (GHSA-AB12-cd34-ef56)")
    ['CVE-2031-1234', 'GHSA-ab12-cd34-ef56']
    """
    if not ADVISORY_ID.is_in(text):
        return []
    written = [each.replace(":`", "-") for each in ADVISORY_ID.every(text)]
    return sorted({"GHSA" + each[4:].lower() if each[:4].lower() == "ghsa" else each.upper() for each in written})
