"""Python runs this at start-up. It makes the children of a recorded test record too."""

import os
import sys
from contextlib import suppress
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def run_the_hidden_one() -> None:
    """This file may hide a `sitecustomize` of the user's, or of their system."""
    others = [entry for entry in sys.path if entry != os.path.dirname(__file__)]
    spec = PathFinder.find_spec(__name__, others)
    if spec and spec.loader:
        sys.modules[__name__] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[__name__])


if "SUITECUT_CLOCK" in os.environ and sys.version_info[:2] > (3, 7):
    # A child that fails to announce itself counts as one that cannot be followed.
    with suppress(OSError):
        __import__("suitecut_pytest.process").process.start(os.environ["SUITECUT_CLOCK"])
run_the_hidden_one()
