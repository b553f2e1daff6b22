"""The panel's two sweeps in full: every line of the sample is made to play, and requests are answered at every key.

The test suite takes a part of each. Run: python benchmarks/panel_sweep.py
"""

import os
import sys
from pathlib import Path

import pytest

if __name__ == "__main__":
    os.environ["SR_FULL_SWEEP"] = "1"
    sys.exit(pytest.main([str(Path(__file__).parents[1] / "tests/lsp"), "-k", "made_to_play or while_it_is_typed"]))
