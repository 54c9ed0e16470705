"""Links to commits on GitHub and GitLab."""

import re

# Only a host and a plain path are taken over, so no credential can reach the page.
_ADDRESS = re.compile(
    r"""(?:(?P<scheme>https?|ssh|git|git\+ssh)://)?
    (?:.*@)?
    (?P<host>[a-z0-9.-]+)
    (?(scheme)(?P<port>:\d+)?/|:/?)
    (?P<project>[\w.-]+(?:/[\w.-]+?)+)(?:\.git)?/?(?:[?\#].*)?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)


def commit_url_prefix(origin: str) -> str | None:
    """Return what comes before a hash in the address of its page, if the remote is on a known forge."""
    address = _ADDRESS.fullmatch(origin)
    if not address:
        return None
    host = address["host"].lower().removeprefix("ssh.").removeprefix("altssh.")
    is_web = (address["scheme"] or "").lower().startswith("http")
    site = f"https://{host}{address['port'] or '' if is_web else ''}/{address['project']}"
    labels = host.split(".")
    return f"{site}/commit/" if "github" in labels else f"{site}/-/commit/" if "gitlab" in labels else None
