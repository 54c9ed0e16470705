"""Looking into parsed TOML, JSON or YAML, which may have any shape."""

from typing import Any


def value_at(tree: Any, *keys: str) -> Any:
    """Return what some nested keys lead to, or None."""
    for key in keys:
        tree = tree.get(key) if isinstance(tree, dict) else None
    return tree


def table_at(tree: Any, *keys: str) -> dict[str, Any]:
    """Return the table that some nested keys lead to, or an empty one."""
    return found if isinstance(found := value_at(tree, *keys), dict) else {}


def list_at(tree: Any, *keys: str) -> list[Any]:
    """Return the list that some nested keys lead to, or an empty one."""
    return found if isinstance(found := value_at(tree, *keys), list) else []


def load_yaml(text: str) -> Any:
    """Parse YAML with every scalar as text. Like the other parsers, this raises a ValueError if it is broken."""
    import yaml  # Slow to import.

    try:
        return yaml.load(text, yaml.BaseLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error
