import pytest
from helpers.production import PO
from helpers.project import line

ENTRY = 'msgctxt "x"\nmsgid "Words of x."\nmsgstr "Wörter."\n'
HEADER = 'msgid ""\nmsgstr "Language: {}\\n"\n\n'


@pytest.mark.parametrize(
    ("data", "says"),
    [
        (ENTRY.encode("latin-1"), "not UTF-8"),
        (ENTRY + ENTRY, "already has an entry for this English, on line 2"),
        (HEADER.format("fr") + ENTRY, "says that it is in `fr`"),
        (ENTRY + HEADER.format("de"), "only the first entry"),
        (ENTRY + 'msgctxt "y"\nmsgid "Cut short."\n', "not whole"),
        (ENTRY + 'msgstr "Again."\n', "not whole"),
        ("Hallo", "no part of an entry"),
    ],
)
def test_it_fires(rule, data, says):
    rule.desk.write(PO, data)
    rule.fires(says=[says], lines=[line("x")])


@pytest.mark.parametrize(
    "data", ["", ENTRY, HEADER.format("de_AT") + ENTRY, "# Only a comment.", 'msgid "A"\nmsgstr "B']
)
def test_a_sound_file_or_somebody_elses_is_quiet(rule, data):
    rule.desk.write(PO, data)
    rule.is_quiet(lines=[line("x")])


def test_it_casts_no_doubt_on_a_proof(sample):
    sample.edit(PO, 'msgstr ""', "msgstr")
    assert (sample.sr("lint", "translations").code, sample.sr("prove").code, sample.sr("stats").code) == (1, 0, 0)
