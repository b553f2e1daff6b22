"""Where the schemas and the sample are."""

from pathlib import Path


def bundled_root() -> Path:
    """Return the folder that holds them: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "_bundled" if (package / "_bundled").is_dir() else package.parent
