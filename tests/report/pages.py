"""What the browser tests share: texts of the sample project, and ways to find the parts of a page."""

import re

from tests.support import HOUR

ATTACK = "</script><img src=x onerror=\"document.title='owned'\">"
ODD_PATH = f"src/{'long' * 40} #1?&%.py"
YEAR = 365 * 24 * HOUR
FILLERS = 60
ABOUT = 'Members need a session, unlike {% ref "T-3" /%}.\n\n'
CVE = "CVE-2031-1234"


def card(page, heading):
    return page.locator(".card", has=page.locator("h2", has_text=re.compile(f"^{heading}")))


def fact(page, name):
    """Find the value that stands beside a name in a list of facts."""
    return page.locator("dt", has_text=re.compile(f"^{name}$")).locator("+ dd")
