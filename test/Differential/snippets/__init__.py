"""Kernels for the passes of each folder of the plug-in.

A module here has REWRITES, which gives for each pass how its remarks start, and
SHAPES, a list of functions that take the Generator and return what its own shapes
do. It may have KINDS, which gives the kinds of profile that make a pass fire where not
all do, and OPTIONS, which the optimized builds get after -mllvm.
"""

import importlib
import pkgutil

_MODULES = [
    importlib.import_module(f"{__name__}.{module.name}")
    for module in pkgutil.iter_modules(__path__)
]


def _all(name):
    return [item for module in _MODULES for item in getattr(module, name, [])]


def _merged(name):
    return {k: v for module in _MODULES for k, v in getattr(module, name, {}).items()}


REWRITES, KINDS = _merged("REWRITES"), _merged("KINDS")
SHAPES, OPTIONS = _all("SHAPES"), _all("OPTIONS")
