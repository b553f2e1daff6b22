"""What a build gives the game, on more random projects than the tests have time for.

Usage: conformance.py [TIMES], where TIMES is how many times as many, 3 unless given. It needs cargo, as the tests do.
"""

import os
import sys
from pathlib import Path

import pytest

TESTS = Path(__file__).resolve().parent.parent / "tests"

if __name__ == "__main__":
    os.environ["SR_FUZZ"] = sys.argv[1] if len(sys.argv) > 1 else "3"
    chosen = "random or a_search_can_play or no_translation_is_lost"
    sys.exit(pytest.main(["-q", "-k", chosen, str(TESTS / "building"), str(TESTS / "translation")]))
