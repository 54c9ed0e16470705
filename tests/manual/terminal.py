"""A reader's terminal: it runs one command after another in bash, and keeps `watch` going meanwhile."""

import os
import pty
import select
import shutil
import subprocess
import sysconfig
from contextlib import suppress
from pathlib import Path

from tests.manual.example import TODAY
from tests.support import HOUR

SHOWN_HOME = "/home/ada"
"""What stands on a page for the temporary home folder."""
PATIENCE = 120
"""The seconds without output after which a command counts as hung."""


def environment(home: Path):
    """Give all that a command inherits: no user's settings, a fixed zone, and this installation's programs first."""
    settings = {"maintenance.auto": "false", "init.defaultBranch": "main", "color.ui": "never"}
    variables = {
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
        "HOME": str(home),
        "TZ": "UTC",
        "LC_ALL": "C",
        "PYTHONUTF8": "1",
        "TERM": "dumb",
        "COLUMNS": "120",
        "GIT_PAGER": "cat",
        "GIT_CONFIG_NOSYSTEM": "1",
        "GIT_CEILING_DIRECTORIES": str(home),
        "GIT_CONFIG_COUNT": str(len(settings)),
    }
    for number, (key, value) in enumerate(settings.items()):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


class Terminal:
    """Owns a copy of the example's home folder, and the job in the background."""

    def __init__(self, example: Path, folder: Path):
        self.home = shutil.copytree(example, folder / "home", symlinks=True).resolve()
        self.folder, self.status, self.clock = self.home / "src/shop", 0, TODAY
        self._last_folder = folder / "pwd"
        self._watch = None

    def __enter__(self):
        return self

    def __exit__(self, *error):
        if self._watch:
            with self._watch:
                self._watch.kill()

    def run(self, command):
        """Return what a command prints, followed by what `watch` says to it."""
        if command.endswith(" &"):
            output = self._start_watch(command.removesuffix(" &"))
        elif command == "kill %1":
            output = self._stop_watch()
        else:
            output = self._run_in_the_foreground(command)
        return output.replace(str(self.home), SHOWN_HOME)

    def _run_in_the_foreground(self, command):
        folder = self.folder
        refs = self._refs(folder)
        ours, theirs = pty.openpty()
        script = f"trap 'pwd > \"{self._last_folder}\"' EXIT; (exit {self.status})\n{command}"
        process = self._bash(script, stdout=theirs, stderr=theirs)
        os.close(theirs)
        output = b""
        try:
            with suppress(OSError):  # That is how Linux ends a terminal's output.
                while chunk := _read(ours, 1 << 16):
                    output += chunk
            self.status = process.wait(PATIENCE)
        finally:
            process.kill()
            os.close(ours)
        self.folder = Path(self._last_folder.read_text().removesuffix("\n"))
        text = output.decode().replace("\r\n", "\n").lstrip("\n")  # A progress bar leaves empty lines here.
        if self._refs(folder) != refs:
            self.clock += HOUR
            text += self._next_line_of_watch() if self._watch else ""
        return text

    def _start_watch(self, command):
        assert command.startswith("gitledger watch"), "only `watch` can run in the background"
        assert not self._watch, "`watch` runs already"
        self._watch = self._bash(f"exec {command}", stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        return self._next_line_of_watch()

    def _next_line_of_watch(self):
        line = b""
        while not line.endswith(b"\n"):
            byte = _read(self._watch.stdout.fileno(), 1)
            assert byte, f"`watch` has ended: {line}"
            line += byte
        return line.decode()

    def _stop_watch(self):
        self._watch.terminate()
        rest, _ = self._watch.communicate(timeout=PATIENCE)
        self.status, self._watch = self._watch.returncode, None
        return rest.decode()

    def _bash(self, script, **streams):
        variables = environment(self.home)
        for role in ("GIT_AUTHOR", "GIT_COMMITTER"):
            variables |= {f"{role}_NAME": "Ada", f"{role}_EMAIL": "ada@example.com"}
            variables |= {f"{role}_DATE": f"{self.clock} +0100"}
        command = ["bash", "-c", script]
        return subprocess.Popen(command, cwd=self.folder, env=variables, stdin=subprocess.DEVNULL, **streams)

    def _refs(self, folder):
        command = ["git", "show-ref", "--head"]
        return subprocess.run(command, cwd=folder, env=environment(self.home), capture_output=True).stdout


def _read(descriptor, size):
    assert select.select([descriptor], [], [], PATIENCE)[0], "no output came"
    return os.read(descriptor, size)
