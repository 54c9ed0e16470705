"""The speed of `review`, `search`, and `show` for a line."""

import tempfile
from functools import partial
from pathlib import Path

from benchmarks.measure import first_index, medians, peak_megabytes, report, report_ratio, seconds
from benchmarks.repositories import fast_import, import_commit
from benchmarks.trials import GITLEDGER
from gitledger import Ledger

_TEN_FILES = """
    select hash from file_changes semi join (from commits where on_head) using (hash) join commits using (hash)
    where role = 'source' group by hash, date having count(*) = 10 order by date desc limit 1"""
_A_FIXED_NAME = """
    select subject, regexp_extract(subject, '[a-z]+_[a-z_]+') as name from fixes where on_head and name != ''
    order by date desc limit 1"""
_A_BUSY_LINE = "select path || ':' || (max(start_line) // 2 + 1) from blame where path = ? group by path"
# The file need not grow, because it has free blocks. Each has a quarter of a MiB.
_SIZE_OF_A_TABLE = """select count(distinct block) / 4
    from (select unnest([block_id] || additional_block_ids) as block from pragma_storage_info('{}'))"""
_MANY_FILES = 10_000


def review(repo: Path, rounds: int) -> None:
    """Review the newest commit of ten source files, and a generated change of very many."""
    Ledger(repo).update()
    for (commit,) in Ledger(repo).sql(_TEN_FILES).rows:
        _against_a_trivial_query(repo, rounds, "review of ten files", "review", f"{commit}~..{commit}")
    with tempfile.TemporaryDirectory() as folder:
        files = [{f"part{n // 100}/{n}.c": f"int a{n} = {step};\n" * 50 for n in range(_MANY_FILES)} for step in (1, 2)]
        large = fast_import(Path(folder, "repo"), (import_commit(n, "Set all", own) for n, own in enumerate(files, 1)))
        Ledger(large).update(layers=["lines"])
        report(f"peak MB of a review of {_MANY_FILES:,} files", peak_megabytes("review", "main~..main", "-C", large))


def search(repo: Path, rounds: int) -> None:
    """Search for the subject of the newest fix that has a name in it, and for that name. Show a line of a busy file."""
    (ledger := Ledger(repo)).update(without=["words"])
    sentence, name = fixed_name(ledger)
    _against_a_trivial_query(repo, rounds, "search of a sentence", "search", sentence)
    with_words = partial(first_index, repo, "--with", "words")
    report_ratio("first index with words / without", *medians(rounds, with_words, partial(first_index, repo)))
    ledger.update(layers=["words"])
    report("MiB that words takes in the ledger", size_in_the_ledger(ledger, "raw.changed_words"))
    commands = [*GITLEDGER, "search", "-C", repo, "-S", name], ["git", "-C", repo, "log", "-M", "-S", name]
    report_ratio(
        f"search -S {name[:20]} / git log -S", *medians(rounds, *(partial(seconds, each) for each in commands))
    )
    ledger.update(layers=["lines"], without=["words"])
    with ledger.connect() as connection:
        [(path,)] = connection.sql("select arg_max(path, commit_count) from hotspots").fetchall()
        [(line,)] = connection.execute(_A_BUSY_LINE, [path]).fetchall()
    _against_a_trivial_query(repo, rounds, f"show {line}", "show", line)
    ledger.update(without=["lines"])


def fixed_name(ledger: Ledger) -> tuple[str, str]:
    """Return the subject of the newest fix that has a name in it, and that name."""
    return next(iter(ledger.sql(_A_FIXED_NAME).rows), ("fix the crash", "line"))


def size_in_the_ledger(ledger: Ledger, table: str) -> float:
    """Return a table's size in MiB."""
    [(megabytes,)] = ledger.sql(_SIZE_OF_A_TABLE.format(table)).rows
    return megabytes


def _against_a_trivial_query(repo: Path, rounds: int, what: str, command: str, argument: str) -> None:
    asked = partial(seconds, [*GITLEDGER, command, "-C", repo, "--", argument])
    trivial = partial(seconds, [*GITLEDGER, "sql", "-C", repo, "select 1"])
    report_ratio(f'{what[:38]} / sql "select 1"', *medians(3 * rounds, asked, trivial))
