"""Describes what pytest runs in: the interpreter, the packages, the options and the environment."""

from __future__ import annotations

import locale
import os
import sys
import time
import warnings
from contextlib import suppress
from typing import Any

import pytest

from . import FOLDER, SETTINGS
from .digests import SHORT_DIGEST_BYTES, Speller, digest
from .places import project_modules
from .values import describe_values

# Taken before any of the project's code can change them.
ENVIRONMENT = dict(os.environ)
IMPORT_PATH = [os.path.abspath(entry) for entry in sys.path if entry != FOLDER]


def describe_surroundings(config: pytest.Config) -> dict[str, object]:
    system = (sys.implementation.name, sys.version_info[:3], sys.platform, sys.maxsize)
    flags = (sys.flags.optimize, sys.flags.dev_mode, sys.flags.bytes_warning, sys.warnoptions)
    zone = (time.timezone, time.altzone)
    plugins = {dist.project_name for _, dist in config.pluginmanager.list_plugin_distinfo()}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        encoding = locale.getpreferredencoding(False).lower()
        settings = {**options(config), **ini_values(config)}
    return {
        "interpreter": digest(str((system, flags, sys._xoptions, encoding, zone))),
        "import_path": IMPORT_PATH,
        "settings": {**settings, "the list of plugins": digest(str(sorted(plugins)))},
        "variables": variables(),
        "loaded": project_modules(),
        "later_path": [os.path.abspath(entry) for entry in sys.path if type(entry) is str],
        "values": describe_values(config.pluginmanager.get_plugins()),
    }


def variables() -> dict[str, int]:
    def own(value: str) -> str:
        return value.replace(os.pathsep + FOLDER, "").replace(FOLDER + os.pathsep, "")

    values = {name: own(value) for name, value in ENVIRONMENT.items() if value != FOLDER}
    if not SETTINGS["has_hash_seed"]:
        values.pop("PYTHONHASHSEED", None)
    return {name: digest(f"{name}={text}", SHORT_DIGEST_BYTES) for name, text in values.items()}


def options(config: Any) -> dict[str, int]:
    """The options that differ from their defaults, by the names that pytest keeps them under."""
    defaults = vars(config._parser.parse_known_args([]))
    given = {name: value for name, value in vars(config.option).items() if name in defaults}
    plugins = [name for name in given["plugins"] if "suitecut" not in name]
    given["plugins"] = [name for name in plugins if name != "no:cacheprovider"]
    return {
        f"the option {name}": digest(Speller().spell(value))
        for name, value in given.items()
        if Speller().spell(value) != Speller().spell(defaults[name])
    }


def ini_values(config: Any) -> dict[str, int]:
    values = {}
    for name in config._parser._inidict:
        with suppress(Exception):
            values[f"the setting {name}"] = digest(Speller().spell(config.getini(name)))
    return values
