"""The permissions of a repository that several users write to: git's `core.sharedRepository`."""

import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import Self

from attrs import frozen

_MODES_BY_SETTING = dict.fromkeys(["group", "true", "yes", "on", "1"], 0o660) | dict.fromkeys(
    ["all", "world", "everybody", "2"], 0o664
)


@frozen
class Sharing:
    """Permission bits that are added to a file's mode, or that replace its mode if `is_exact`."""

    mode: int = 0
    is_exact: bool = False

    @classmethod
    def parse(cls, value: str) -> Self:
        if re.fullmatch("0?[67][0-7][0-7]", value):
            return cls(int(value, 8) & 0o666, is_exact=True)
        return cls(_MODES_BY_SETTING.get(value.lower(), 0))

    @property
    def setting(self) -> str:
        """The value of `core.sharedRepository` that gives these permissions."""
        return f"0{self.mode:o}" if self.is_exact else {0: "umask", 0o660: "group", 0o664: "all"}[self.mode]

    def apply(self, *paths: Path) -> None:
        """Give files and folders these permissions. A file that is read-only for its owner stays so for everyone."""
        for path in paths if self.mode else ():
            old = stat.S_IMODE(path.stat().st_mode)
            granted = self.mode if old & stat.S_IWUSR else self.mode & 0o444
            if path.is_dir():
                granted |= (granted & 0o444) >> 2 | (stat.S_ISGID if granted & 0o060 else 0)
            with suppress(PermissionError):  # Another user owns the file, and set its permissions on making it.
                path.chmod(granted if self.is_exact else old | granted)
