"""A translation's .po file cannot be read.

Until it is mended, no command changes the file, and `sr build` writes nothing. The first fault in each file is shown.
It is also broken if entries have lost their `msgctxt`, or if its `Language:` header is not its name's language, as with
`pt_PT` in pt_BR.po. A .po file that `sr translate` did not start, and whose entries mostly have neither a line's id nor
its English, is taken to be someone else's and is not read. So is one under `exclude` in sr.yaml.
"""

from settled_reach_cli.analysis.static import Analysis
from settled_reach_cli.lint.examples import HELLO, HELLO_IN_GERMAN
from settled_reach_cli.lint.rule import Problems, Rule
from settled_reach_cli.loading.translations import translations
from settled_reach_cli.model.vocabulary import Severity

BAD = HELLO_IN_GERMAN.replace('Stufe."', "Stufe.")
GOOD = HELLO_IN_GERMAN


def check(analysis: Analysis) -> Problems:
    for po in () if analysis.focus else translations(analysis.project):
        if po.problem:
            yield po.problem._replace(also_in=frozenset(analysis.project.files))  # it stops everyone's build


RULE = Rule("broken-translation", Severity.ERROR, __doc__, BAD, GOOD, check, translated=HELLO)
