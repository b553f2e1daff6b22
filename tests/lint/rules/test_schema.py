from helpers.project import line, thought


def test_fires_a_misspelt_mood(rule):
    rule.fires(lines=[line("x", mood="wram")], says=["`warm`"])


def test_fires_a_trigger_in_the_wrong_case(rule):
    rule.fires(lines=[thought("x", trigger="Time-Idle")], says=["Write `time_idle`"])


def test_fires_a_misspelt_character(rule):
    rule.fires(lines=[thought("x", character="hreo")], says=["`hero`"])


def test_quiet_a_mood_unlike_any_known_one(rule):
    rule.is_quiet(lines=[line("x", mood="wistful")])
