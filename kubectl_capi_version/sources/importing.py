"""Importing one module of a large package."""

import importlib
import importlib.util
import sys
from types import ModuleType


def import_alone(name: str) -> ModuleType:
    """Import a module without running the `__init__` of the packages that hold it.

    Those of `kubernetes` load every model of every API, which takes longer than all else that
    `status` does, and only its REST client is needed.
    """
    parts = name.split(".")
    for package in (".".join(parts[:depth]) for depth in range(1, len(parts))):
        if package not in sys.modules and (spec := importlib.util.find_spec(package)):
            sys.modules[package] = importlib.util.module_from_spec(spec)
    return importlib.import_module(name)
