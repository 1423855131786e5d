"""Kernels for the passes of each folder of the plug-in.

A module here has REWRITES, which gives for each pass how its remarks start, and
SHAPES, a list of functions that take the Generator and return what its own shapes
do. It may have COUNTERS_ONLY, the passes that no sample profile makes fire, and
OPTIONS, which the optimized builds get after -mllvm.
"""

import importlib
import pkgutil

_MODULES = [
    importlib.import_module(f"{__name__}.{module.name}")
    for module in pkgutil.iter_modules(__path__)
]


def _all(name):
    return [item for module in _MODULES for item in getattr(module, name, [])]


REWRITES = dict(item for module in _MODULES for item in module.REWRITES.items())
SHAPES, COUNTERS_ONLY, OPTIONS = _all("SHAPES"), _all("COUNTERS_ONLY"), _all("OPTIONS")
