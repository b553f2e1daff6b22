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


@pytest.mark.parametrize(
    ("name", "said"),
    [("zh_TW", "zh_CN"), ("zh_TW", "zh_Hans"), ("pt_BR", "pt_PT"), ("nb", "nn"), ("sr@latin", "sr_Cyrl"), ("de", "?")],
)
def test_the_header_may_not_name_another_language_script_or_region(rule, name, said):
    rule.desk.write(f"translations/{name}.po", HEADER.format(said) + ENTRY)
    rule.fires(says=[f"says that it is in `{said}`"], lines=[line("x")])


@pytest.mark.parametrize(
    "codes",
    "no:nb_NO de:de_DE.UTF-8 zh_TW:zh_Hant zh-Hans:zh_CN pt_BR:pt-BR pt_BR:pt pt:pt_PT he:iw es_419:es_MX "
    "sr@latin:sr_Latn_RS tlh:TLH de_formal:de".split(),
)
def test_the_header_may_spell_the_language_another_way(rule, codes):
    name, said = codes.split(":")
    rule.desk.write(f"translations/{name}.po", HEADER.format(said) + ENTRY)
    rule.is_quiet(lines=[line("x")])


def test_it_casts_no_doubt_on_a_proof(sample):
    sample.edit(PO, 'msgstr ""', "msgstr")
    assert (sample.sr("lint", "translations").code, sample.sr("prove").code, sample.sr("stats").code) == (1, 0, 0)
