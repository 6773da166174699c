"""What an import can set for the whole process, in the parts of Python that hide it from view."""

from __future__ import annotations

import builtins
import decimal
import locale
import logging
import os
import sys
from contextvars import copy_context

from .inputs import LastFinder

# Taken before any of the project's code can change them.
FIRST_VARIABLES = set(os.environ)
FIRST_LOCALE = locale.setlocale(locale.LC_ALL)
# pytest, its plugins and suitecut set and remove these.
RUNNERS_VARIABLES = ("PYTEST_", "PYTHONPATH", "COV_CORE_", "SUITECUT_")


def process_state() -> dict[str, object]:
    """By words that name each part for the user."""
    numbers, language = decimal.getcontext(), locale.setlocale(locale.LC_ALL)
    # Their values are often temporary paths, which differ in every run.
    variables = FIRST_VARIABLES.symmetric_difference(os.environ)
    # Their objects are often connections, which differ in every run.
    context = {
        (key.name, value if type(value) in (bool, int, str) else None)
        for key, value in copy_context().items()
    }
    handler_names = getattr(logging, "_handlers", ())
    finders = [type(each) for each in sys.meta_path if type(each) is not LastFinder]
    return {
        "builtins": {name: value for name, value in vars(builtins).items() if name[:2] != "__"},
        "decimal": [numbers.prec, numbers.rounding, repr(numbers.traps)],
        "locale": language != FIRST_LOCALE and language,
        "logging": [logging.root.manager.disable, configured_loggers(), {*handler_names}],
        "sys": [sys.getrecursionlimit(), finders],
        "the context variables": context,
        "the environment": {name for name in variables if not name.startswith(RUNNERS_VARIABLES)},
    }


def configured_loggers() -> list[object]:
    found: list[object] = []
    for name, logger in sorted({"": logging.root, **logging.root.manager.loggerDict}.items()):
        if isinstance(logger, logging.Logger):
            handlers = [each for each in logger.handlers if type(each) is not logging.NullHandler]
            settings = [logger.level, not logger.propagate, logger.disabled, logger.filters]
            if handlers or any(settings):
                found.append([name, settings, [(type(each), each.level) for each in handlers]])
    return found
