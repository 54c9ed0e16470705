"""Safe access to parsed TOML, JSON or YAML, which may not have the expected shape."""

from typing import Any


def value_at(tree: Any, *keys: str) -> Any:
    """Return `tree[keys[0]][keys[1]]...`, or None if a key is missing or a value on the way is not a mapping."""
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def table_at(tree: Any, *keys: str) -> dict[str, Any]:
    """Return the mapping at some nested keys, or an empty one if there is no mapping there."""
    return found if isinstance(found := value_at(tree, *keys), dict) else {}


def list_at(tree: Any, *keys: str) -> list[Any]:
    """Return the list at some nested keys, or an empty one if there is no list there."""
    return found if isinstance(found := value_at(tree, *keys), list) else []


def load_yaml(text: str) -> Any:
    """Parse YAML, keeping every scalar as a string. Invalid YAML raises a ValueError, as invalid TOML and JSON do."""
    import yaml  # Slow to import.

    try:
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error
