from collections.abc import Iterator

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.rule import Rule
from settled_reach_cli.loading.production.translations import translations
from settled_reach_cli.model.problems import Problem
from settled_reach_cli.model.vocabulary import Severity

CONTENT = """\
role: pilot
lines:
  - id: pilot_hello
    text: "Mind the step."
    access: [public]
    situation: [routine]
"""
BAD = """\
msgctxt "pilot_hello"
msgid "Mind the step."
msgstr "Vorsicht, Stufe.
"""
GOOD = BAD.replace("Stufe.", 'Stufe."')


def check(analysis: Analysis) -> Iterator[Problem]:
    for po in () if analysis.focus else translations(analysis.project):
        if po.problem:
            yield po.problem._replace(also_in=frozenset(analysis.project.files))  # it stops everyone's build


RULE = Rule(
    name="broken-translation",
    severity=Severity.ERROR,
    summary="A translation's .po file cannot be read.",
    explanation=(
        "Until it is mended, no command changes the file, and `sr build` writes nothing. The first fault in each "
        "file is shown. It is also broken if entries have lost their `msgctxt`, or if its `Language:` header is "
        "not its name's language, as with `pt_PT` in pt_BR.po. A .po file that `sr translate` did not start, and whose "
        "entries mostly have neither a line's id nor its English, "
        "is taken to be someone else's and is not read. So is one under `exclude` in sr.yaml."
    ),
    bad=BAD,
    good=GOOD,
    check=check,
    translated=CONTENT,
)
