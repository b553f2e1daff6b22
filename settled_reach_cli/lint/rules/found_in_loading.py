"""The rules that only pass on what was met, and explained, while the files were read."""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO, says
from settled_reach_cli.lint.rule import Rule, from_loading
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity
from settled_reach_cli.model.wording import listing, plural


def _fold_files(analysis: Analysis, problems: list[Problem]) -> tuple[str, str]:
    paths = sorted({each.place.path for each in problems})
    return (
        f"Skipped what is not in sr's format in {plural(len(paths), 'file')}: {listing(paths, most=4)}.",
        "`--select unrecognised-file` lists them all. Those that are not for sr can go under `exclude` in sr.yaml.",
    )


YAML_SYNTAX = Rule(
    "yaml-syntax",
    Severity.ERROR,
    """The file, or a part of it, cannot be read.

    The cause may be a bracket or quote left open, a line out of alignment, a tab, an unfinished git merge, or a file
    that is not saved as Unicode. Where it can, sr skips only the item at fault and checks the rest of the file.
    """,
    bad=HELLO.replace("[public]", "[public"),
    good=HELLO,
    check=from_loading("yaml-syntax"),
)

DUPLICATE_KEY = Rule(
    "duplicate-key",
    Severity.ERROR,
    """A key stands twice in one mapping.

    Most YAML readers keep the last and silently lose the first. The usual cause is a missing `-`, which runs two lines
    into one.
    """,
    bad=HELLO + says("pilot_bye", "Off you go.").replace("- id", "  id"),
    good=HELLO + says("pilot_bye", "Off you go."),
    check=from_loading("duplicate-key"),
)

UNKNOWN_KEY = Rule(
    "unknown-key",
    Severity.ERROR,
    """A key is not part of the format.

    The game ignores keys that it does not know, so a misspelt `prerequisites` leaves a line ungated. List the game's
    own keys under `extra_keys` in sr.yaml, and sr passes over them. A key that sr has anywhere in its format cannot be
    listed.
    """,
    bad=HELLO + "    moods: [warm]\n",
    good=HELLO + "    mood: [warm]\n",
    check=from_loading("unknown-key"),
)

TEXT_MISREAD = Rule(
    "text-misread",
    Severity.ERROR,
    """YAML reads a text as something other than what was typed.

    Unquoted, a ` #` starts a comment, a `[` starts a list, and `*`, `&` or `!` take the first word. A text that starts
    and ends with an apostrophe loses both. The player would get a cut line, or none. Double quotes keep every character
    but a backslash, which is typed twice there. Where YAML's reading may be the one meant, as with a ` # ` that could
    start a real comment, it is only a warning.
    """,
    bad=HELLO.replace('"Mind the step."', "Wait at gate #2 for me."),
    good=HELLO.replace("Mind the step.", "Wait at gate #2 for me."),
    check=from_loading("text-misread"),
)

OVER_LIMIT = Rule(
    "over-limit",
    Severity.ERROR,
    """The file is too large, too deeply nested, or expands too much.

    Such a file could stall the check, so it is not read. The limits are 20 MB for YAML, 200 MB for a translation or
    voice.lock, 64 levels, and aliases that expand a file a hundredfold. Raise them under `limits` in sr.yaml.
    """,
    bad=HELLO + "    tags: [[[[[[[[deep]]]]]]]]\n",
    good=HELLO + "    tags: [shallow]\n",
    check=from_loading("over-limit"),
    settings="limits: {depth: 8}\n",
)

UNRECOGNISED_FILE = Rule(
    "unrecognised-file",
    Severity.WARNING,
    """A YAML file holds nothing in sr's format.

    It is skipped and never changed, as is a link that leads out of the project. If it belongs to another tool, list it
    under `exclude` in sr.yaml. If it was meant to hold lines, each needs `text` with `access`, `situation` or
    `trigger`.
    """,
    bad="music: harbour.ogg\nvolume: 7\n",
    good=HELLO,
    check=from_loading("unrecognised-file"),
    fold=_fold_files,
)
