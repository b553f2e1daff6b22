"""Values as writers type them."""

from typing import Any


def as_tuple(value: Any) -> tuple[Any, ...]:
    """Return a list's items, one item as a tuple of one, or an empty tuple for None."""
    if type(value) is list:
        return tuple(value)
    return () if value is None else (value,)
