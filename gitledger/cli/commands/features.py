"""`gitledger features`."""

from typing import Annotated

from typer import Argument, Option

from gitledger.cli.options import OutputOptions, ReadingOptions, WindowOptions, command
from gitledger.topics.features.text import write_feature_commits, write_features


@command
def features(
    options: ReadingOptions,
    printing: OutputOptions,
    period: WindowOptions,
    name: Annotated[str | None, Argument(help="Show this feature's commits.")] = None,
    max_commits: Annotated[int, Option(min=0, max=10**9, help="Only the last N non-merge commits; 0 is all.")] = 0,
) -> None:
    """Show the feature groups, or one group's commits."""
    with options.session().open_ledger() as ledger:
        if name is None:
            write_features(printing.output, ledger.features(period.window(), max_commits=max_commits))
        else:
            commits = ledger.feature_commits(name, period.window(), max_commits=max_commits)
            write_feature_commits(printing.output, commits)
