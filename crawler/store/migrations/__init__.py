"""The schema, one module a step, applied in the order of their names.

A released step never changes: add a module with a `migrate` function instead.
"""

import pkgutil
from importlib import import_module

from sqlite_utils import Migrations

migrations = Migrations("webgrove")
STEPS = sorted(module.name for module in pkgutil.iter_modules(__path__))
for step in STEPS:
    migrations(name=step)(import_module(f"{__name__}.{step}").migrate)
