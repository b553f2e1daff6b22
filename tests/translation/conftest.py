import pytest
from helpers.production import translate, write_story
from helpers.project import line


@pytest.fixture
def german(desk):
    """Two lines that are translated, and one that is not."""
    write_story(desk, line("hello", text="Hello, {player}.", notes="Warmly."), line("bye", text="Go."), line("later"))
    assert desk.sr("translate", "de").code == 0
    translate(desk, hello="Hallo, {player}.", bye="Geh.")
    return desk
