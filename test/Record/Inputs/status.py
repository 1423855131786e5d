"""Runs a command in a process group of its own, and prints its status."""

import subprocess
import sys

print("status", subprocess.run(sys.argv[1:], start_new_session=True).returncode)
