"""Write the real output into the examples of the pages that are named, or of all."""

import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from tests.manual import example
from tests.manual.pages import BLOCK, PAGES, with_real_output
from tests.manual.terminal import environment

with TemporaryDirectory() as home:
    with mock.patch.dict(os.environ, environment(Path(home)), clear=True):
        example.build(Path(home))
    for page in [Path(name) for name in sys.argv[1:]] or PAGES:
        if BLOCK.search(old := page.read_text()):
            with TemporaryDirectory() as folder:
                new = with_real_output(old, Path(home), Path(folder))
            if new != old:
                page.write_text(new)
                print(f"Rewrote {page.name}")
