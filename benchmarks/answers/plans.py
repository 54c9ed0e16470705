"""The laws of tasks, features and functions."""

import re
from collections import Counter
from collections.abc import Iterator

from benchmarks.answers.sample import Comparison, Sample

_NEVER_BEGUN = """
    select entity_key, entity_id from entities
    where state = 'open' and checked_count = 0 and not is_archived
        and entity_key not in (select entity_key from status_periods where state is distinct from 'open')
        and entity_key not in (select entity_key from criteria_changes where is_checked)"""
_KEYS_OF_ONE_FUNCTION = """
    select name, min(path), count(distinct function_key)
    from function_changes as own
    join file_history using (hash, path)
    group by file_key, name
    having count(distinct path) > 1 and count(*) filter (own.change != 'modified') <= 1"""
_STATES = {
    "state_periods": "state_periods where left_at is null",
    "entities": "entities where state is not null",
    "entities_at": "entities_at('infinity') where state is not null",
    "events": "raw.entity_states",
}
_MOST_COMMITS_TO_PARSE = 3000


def what_was_never_begun_is_not_built(sample: Sample) -> Iterator[Comparison]:
    """A task that has always been open, with no box ticked, has no `built` commit."""
    built = set(sample.column("select entity_key from entity_commits where relation = 'built'"))
    found = {name for key, name in sample.rows(_NEVER_BEGUN) if key in built}
    yield "the tasks that were never begun and are built", {"entity_commits": found, "the timelines": set()}


def the_lasting_period_is_the_state(sample: Sample) -> Iterator[Comparison]:
    """An entity's lasting period is its state, wherever that is given. Events go by what the last update stored."""
    states = {name: set(sample.rows(f"select entity_key, state from {source}")) for name, source in _STATES.items()}
    board = {(each.entity_key, each.state) for each in sample.ledger.board() if each.state}
    yield "the states", states | {"board": board}
    last_day = "select state, sum(entity_count) from entity_flow where day = $day and state is not null group by all"
    day = sample.column("select max(make_timestamp(epoch_us(since))::date) from staging.first_parent_line")[0]
    counts = Counter(state for _, state in board)
    yield "how many have each state", {"entity_flow": set(sample.rows(last_day, day=day)), "board": set(counts.items())}


def features_have_names(sample: Sample) -> Iterator[Comparison]:
    """No feature's name holds a bracket, or is the project's own, which is taken from its folder."""
    project = sample.ledger.start.name.lower().removesuffix(".git")
    names = sample.column("select feature from features")
    found = {name for name in names if name == project or re.search(r"[][{}()<>]", name)}
    yield "the names that are none", {"features": found, "expected": set()}


def a_renamed_file_splits_no_function(sample: Sample) -> Iterator[Comparison]:
    """A function that stayed in a file while that was renamed has one key. A long history is not parsed for this."""
    if sample.ledger.has_layer("functions", _MOST_COMMITS_TO_PARSE):
        split = {(name, path) for name, path, key_count in sample.rows(_KEYS_OF_ONE_FUNCTION) if key_count > 1}
        yield "the functions with several keys", {"function_changes": split, "expected": set()}
