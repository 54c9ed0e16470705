"""`gitledger features`."""

import click

from gitledger.cli import program
from gitledger.cli.options import COUNT, LedgerOptions, output_options, reading_options, window_options
from gitledger.render.output import Output
from gitledger.topics.features.text import write_feature_commits, write_features
from gitledger.topics.window import Window


@program.command()
@click.argument("name", required=False, help="Show this feature's commits.")
@click.option("--max-commits", type=COUNT, default=0, metavar="N", help="Only the last N non-merge commits; 0 is all.")
@window_options
@output_options
@reading_options
def features(options: LedgerOptions, output: Output, window: Window, name: str | None, max_commits: int) -> None:
    """Show the feature groups, or one group's commits."""
    with options.session().open_ledger() as ledger:
        if name is None:
            write_features(output, ledger.features(window, max_commits=max_commits))
        else:
            commits = ledger.feature_commits(name, window, max_commits=max_commits)
            write_feature_commits(output, commits)
