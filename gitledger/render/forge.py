"""The addresses of commits, pull requests, issues and files on the forge that a remote is on."""

import re
from urllib.parse import quote

from attrs import frozen

# Only the host and a plain path are captured, so that credentials in a remote's URL never end up in a link.
_ADDRESS = re.compile(
    r"""(?:(?P<scheme>https?|ssh|git|git\+ssh)://)?
    (?:.*@)?
    (?P<host>[\w.-]+)
    (?(scheme)(?P<port>:\d+)?/|:/?)
    (?P<project>[\w.%-]+(?:/[\w.%-]+?)+)(?:\.git)?/?(?:[?\#].*)?""",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# Users with several accounts give a host aliases in their SSH settings, such as `github.com-work` or `work.github.com`.
_ALIAS = re.compile(
    r"(?:[\w-]+[.-])?(github\.com|gitlab\.com|bitbucket\.org|codeberg\.org|dev\.azure\.com)(?:[-_][\w-]+|\.\w{4,})?"
)
_GITEA = ("commit/", "pulls/", "issues/", "src/")
# The key is a part of the host's name. The values follow the project in the URLs of a commit, a pull request, an issue
# and a file.
_PAGES = {
    "github": ("commit/", "pull/", "issues/", "blob/HEAD/"),
    "gitlab": ("-/commit/", "-/merge_requests/", "-/issues/", "-/blob/HEAD/"),
    "bitbucket": ("commits/", "pull-requests/", "issues/", "src/HEAD/"),
    **dict.fromkeys(("azure", "visualstudio"), ("commit/", "pullrequest/", "../../_workitems/edit/", "?path=/")),
    **dict.fromkeys(("codeberg", "forgejo", "gitea"), _GITEA),
}


@frozen
class Forge:
    """Makes the URLs of one project's pages on a forge, such as GitHub or GitLab."""

    site: str
    project: str
    pages: tuple[str, str, str, str]

    def commit(self, commit: str) -> str:
        return f"{self.site}/{self.project}/{self.pages[0]}{commit}"

    def pull_request(self, name: str) -> str:
        return f"{self.site}/{self.project}/{self.pages[1]}{name[1:]}"

    def issue(self, name: str) -> str | None:
        """Return the URL of `#12` or `owner/project#12`, or None for another tracker's ticket, such as `AB#12`."""
        project, is_numbered, number = name.partition("#")
        # A reference to another owner's project may come from a URL on another forge, so it is linked only on GitHub.
        if project and project.split("/")[0] != self.project.split("/")[0] and self.site != "https://github.com":
            return None
        return (
            f"{self.site}/{project or self.project}/{self.pages[2]}{number}"
            if is_numbered and project != "AB"
            else None
        )

    def file(self, path: str) -> str:
        return f"{self.site}/{self.project}/{self.pages[3]}{quote(path)}"


def forge_of(origin: str) -> Forge | None:
    """Return the forge of a remote's address, if it is a known one."""
    address = _ADDRESS.fullmatch(origin)
    if not address:
        return None
    is_web = (address["scheme"] or "").lower().startswith("http")
    host, project = address["host"].lower(), address["project"]
    if not is_web:
        host = alias[1] if (alias := _ALIAS.fullmatch(host)) else host.removeprefix("ssh.").removeprefix("altssh.")
    *labels, domain = host.split(".")
    kind = next((label for label in labels if label in _PAGES), None)
    # A host without a top-level domain is an alias that only SSH knows. A self-hosted Bitbucket has other URLs than
    # bitbucket.org.
    if not kind or not domain.isalpha() or (kind == "bitbucket" and host != "bitbucket.org"):
        return None
    if kind in ("azure", "visualstudio") and project.startswith("v3/"):
        host, project = "dev.azure.com", "/_git/".join(project.removeprefix("v3/").rsplit("/", 1))
    site = f"{address['scheme'].lower()}://{host}{address['port'] or ''}" if is_web else f"https://{host}"
    return Forge(site, project, _PAGES[kind])
