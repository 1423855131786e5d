"""Gives a lit suite llvm-pgo. In lit.cfg.py:

    sys.path.append(config.llvm_pgo_lit_dir)  # CMake's LLVMPGO_LIT_DIR
    import llvm_pgo_lit
    llvm_pgo_lit.configure(config)
"""

import pathlib
import shlex
import subprocess
from typing import Any

# This file is <prefix>/lib/llvm-pgo/lit/llvm_pgo_lit.py.
TOOL = pathlib.Path(__file__).resolve().parents[3] / "bin" / "llvm-pgo"


def configure(config: Any, *compiler: str) -> None:
    """Adds the substitution %llvm-pgo, and a feature "llvm-pgo-<name>" for each
    name that `llvm-pgo doctor --features` prints for the compiler command."""
    config.substitutions.append(("%llvm-pgo", shlex.quote(str(TOOL))))
    names = subprocess.check_output(
        [TOOL, "doctor", "--features", "--", *compiler], text=True
    )
    config.available_features.update(f"llvm-pgo-{name}" for name in names.split())
