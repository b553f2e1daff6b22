"""The writers' tool for Settled Reach. The names in `__all__` are its public API, which starts at `load`."""

from importlib import import_module

__version__ = "0.1.0"
# Every `sr` command imports this package, so these are fetched only when asked for. __init__.pyi gives their types.
__all__ = [
    "Answer",
    "Candidate",
    "CheckResult",
    "Finding",
    "Happening",
    "Play",
    "PromiseResult",
    "SrError",
    "StepError",
    "Story",
    "load",
]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.api"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
