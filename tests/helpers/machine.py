"""What a test needs of the machine that it runs on."""

import os
import shutil

import pytest

needs_posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX terminals, signals or permissions")


def program(name):
    """Return the program's path. Without it the test is skipped, or in CI fails."""
    path = shutil.which(name)
    if not path:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{name} is not on the PATH")
    return path
