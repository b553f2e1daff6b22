"""What `sr init` wrote, and what to do next."""

from collections.abc import Mapping, Sequence

from settled_reach_cli.model.features import FEATURES
from settled_reach_cli.model.wording import plural
from settled_reach_cli.output.terminal import Printer


def print_written(out: Printer, folder: str, paths: Sequence[str], is_sample: bool, adopted: bool) -> None:
    """`folder` is the path from the working folder. The sample's files are too many to list."""
    here = folder == "."
    out.line(f"Wrote {plural(len(paths), 'file')} in {'this folder' if here else folder}{'.' if is_sample else ':'}")
    for path in () if is_sample else paths:
        out.line(path, indent=2)
    lead = "The NPCs are a guess: read and correct them, then" if adopted else "Next,"
    out.line(f"{lead} {'' if here else 'go to that folder and '}run `sr lint`.")


def print_features(out: Printer, features: Mapping[str, int]) -> None:
    """`features` has the number of lines that use each."""
    if not features:
        out.line("The content uses no feature that the game would have to add.")
        return
    out.line("The content uses these features, which work only if the game implements them:")
    for name, count in features.items():
        out.line(f"{name} ({plural(count, 'line')}): {FEATURES[name].meaning}", indent=2)
    out.line("Lint fails on each until the game's engineer has listed it under `game: reads` in sr.yaml.")
