"""browse.py PAGE [SCRIPT]: the text that headless Chromium shows for a page.

The script runs after the page's own. If it has a value, that is printed instead.
"""

import html
import os
import pathlib
import subprocess
import sys
import tempfile

script = sys.argv[2] if len(sys.argv) > 2 else "undefined"
probe = f"""<script>
const shown = ({script}) ?? document.body.innerText;
document.body.replaceChildren(document.createElement("output"));
document.body.firstChild.textContent = shown;
</script>"""

with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
    page = pathlib.Path(scratch, "page.html")
    page.write_bytes(pathlib.Path(sys.argv[1]).read_bytes() + probe.encode())
    command = (
        "chromium --headless --disable-gpu --disable-quic --no-first-run --dump-dom "
        "--disable-background-networking --disable-component-update --disable-sync"
    ).split()
    if os.geteuid() == 0:
        command.append("--no-sandbox")
    command += [f"--user-data-dir={scratch}/profile", page.as_uri()]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", timeout=300)

if "<body><output>" not in done.stdout:
    sys.exit(f"the script did not finish:\n{done.stderr}")
text = done.stdout.split("<body><output>")[1].split("</output>")[0]
sys.stdout.buffer.write(html.unescape(text).encode() + b"\n")
