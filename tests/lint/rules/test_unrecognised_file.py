def test_fires_a_file_with_none_of_the_formats_keys(desk, rule):
    desk.write("content/map.yaml", {"tiles": [1, 2]})
    rule.fires(says=["exclude"])


def test_quiet_a_file_of_comments(desk, rule):
    desk.write("content/map.yaml", "# tiles: [1, 2]")
    rule.is_quiet()
