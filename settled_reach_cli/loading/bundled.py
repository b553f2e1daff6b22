"""Where the schemas and the sample are."""

from pathlib import Path

SAMPLES_OWN_FACTS = "fact-catalog/sample-story.yaml"  # the sample's, and no part of the default catalog


def bundled_root() -> Path:
    """Return the folder that holds them: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "_bundled" if (package / "_bundled").is_dir() else package.parent
