"""Finds the examples of a page, and writes the page again with what they print."""

import re
import shlex
from pathlib import Path

from tests.manual.example import YEAR
from tests.manual.terminal import Terminal
from tests.support import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?ms)(?<=^```console\n).*?(?=^```$)")
_TIME_OF_THE_EXAMPLE = rf"{YEAR}-0[1-4]-\d\d[ T]\d\d:00"
VARYING = {
    "time of day": r"(?m)^\d\d:\d\d:\d\d(?=  )",
    "time of the run": rf"\b(?!{_TIME_OF_THE_EXAMPLE})\d{{4}}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d(\.\d+)?)?",
    "duration": r"(?<=\bin )\d+\.\d+ s\b|(?<=\"seconds\": )[\d.]+",
    "size on disk": r"(?m)(?<=^Size      )[\d.]+ [kM]B",
    "generation's random name": r"(?<=\d{9}-)[0-9a-f]{8}(?=\.duckdb)",
}


def masked(output):
    """Put names in the place of what varies from run to run."""
    for name, pattern in VARYING.items():
        output = re.sub(pattern, f"<{name}>", output)
    return output


def steps(block):
    """Split a block into its commands, each with the output that the page shows."""
    assert block.startswith("$ "), f"a console block must begin with a command:\n{block}"
    found = []
    for line in block.splitlines():
        if found and _goes_on(found[-1][0]):
            found[-1][0] += f"\n{line}"
        elif line.startswith("$ "):
            found.append([line.removeprefix("$ "), ""])
        else:
            found[-1][1] += f"{line}\n"
    return found


def _goes_on(command):
    if here_document := re.search(r"<< ?'?(\w+)", command):
        return not command.endswith(f"\n{here_document[1]}")
    try:
        shlex.split(command, comments=True)
    except ValueError:
        return True
    return command.endswith(("|", "&&"))


def with_real_output(text: str, example: Path, folder: Path):
    """Run a page's examples. Output that differs only in what varies stays as the page has it."""
    with Terminal(example, folder) as terminal:

        def run(block):
            written, failure = "", None
            for command, shown in steps(block[0]):
                assert not failure or command == "echo $?", failure
                printed = "".join(f"{line.rstrip()}\n" for line in terminal.run(command).splitlines())
                failure = terminal.status and f"`{command}` failed, and no `echo $?` follows:\n{printed}"
                written += f"$ {command}\n{shown if masked(shown) == masked(printed) else printed}"
            assert not failure, failure
            return written

        return BLOCK.sub(run, text)
