"""Many repositories: the first index against a shell loop, and a query when nothing has changed."""

import shutil
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import medians, peak_megabytes, report_ratio, seconds
from benchmarks.repositories import generate
from benchmarks.trials import GITLEDGER

_MANY, _FEW, _COMMITS = 200, 20, 50
_QUERY = "select repo, count(*) from fixes group by 1 order by 2 desc"
_LOOP = """
folder=$1; shift
for repo in "$folder"/repo*; do
    "$@" index -C "$repo" && "$@" export -C "$repo" --all --format parquet -o "$repo/exported" || exit
done
"""


def workspace(_repo: Path, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        model = generate(Path(scratch, "model"), _COMMITS)
        many, few, looped = (Path(scratch, name) for name in ("many", "few", "looped"))
        for folder, count in ((many, _MANY), (few, _FEW), (looped, _MANY)):
            for number in range(count):
                shutil.copytree(model, folder / f"repo{number}")
        seconds([*GITLEDGER, "index", "-W", few])
        ours, loop = seconds([*GITLEDGER, "index", "-W", many]), seconds(["sh", "-c", _LOOP, "sh", looped, *GITLEDGER])
        report_ratio(f"index -W of {_MANY} repositories / a shell loop", ours, loop)

        on_many, on_few, on_one = medians(
            3 * rounds,
            partial(seconds, [*GITLEDGER, "sql", "-W", many, _QUERY]),
            partial(seconds, [*GITLEDGER, "sql", "-W", few, _QUERY]),
            partial(seconds, [*GITLEDGER, "sql", "-C", many / "repo0", "select 1"]),
        )
        report_ratio(f'a query of {_MANY} / sql "select 1" on one', on_many, on_one)
        report_ratio(f"a query of {_MANY} / of {_FEW}", on_many, on_few)
        memory = (peak_megabytes("sql", "-W", folder, _QUERY) for folder in (many, few))
        report_ratio(f"its memory for {_MANY} / for {_FEW}", *memory, "MB")
