import pytest

from settled_reach_cli.model.problems import Edit, apply_edits
from settled_reach_cli.model.source import SourceFile, line_end, row_end, row_start


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("length", [0, 1, 255, 256, 257, 5000])
def test_a_row_is_found_whatever_its_ending_and_length(ending, length):
    row = "x" * length
    text = ending.join(["above", row, "below"])
    start = len("above" + ending)
    for offset in (start, start + length // 2, start + length):
        assert (row_start(text, offset), row_end(text, offset)) == (start, start + length)
        assert line_end(text, offset) == ending
    assert SourceFile("a.yaml", text).line_starts[1] == start


def test_the_first_and_last_rows_reach_the_ends_of_the_text():
    assert (row_start("a\u2028b" * 400, 1000), row_end("a\nbc", 2)) == (0, 4)


def test_edits_insert_replace_and_delete():
    assert apply_edits("abcdef", [Edit(0, 0, "<"), Edit(1, 3, "X"), Edit(5, 6, "")]) == "<aXde"
