"""The one object that `--format json` writes."""

import json
from collections.abc import Mapping, Sequence

FORMAT = 1


def json_document(body: Mapping[str, object], notes: Sequence[str]) -> str:
    """Return the JSON in ASCII, so that no console garbles it, with a row for each item of a top-level list."""
    rows = []
    for key, value in {"format": FORMAT, **body, "notes": list(notes)}.items():
        # json's own indentation is written in Python, and far too slow for 100,000 lines.
        many = isinstance(value, list) and value
        text = "[\n    " + ",\n    ".join(map(json.dumps, many)) + "\n  ]" if many else json.dumps(value)
        rows.append(f"  {json.dumps(key)}: {text}")
    return "{\n" + ",\n".join(rows) + "\n}\n"
