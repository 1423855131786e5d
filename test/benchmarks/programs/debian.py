"""Debian's source packages, from the mirrors that this system is set up with."""

import pathlib
import re

from measure import run

_APT = pathlib.Path("/etc/apt")


def _apt_options(directory):
    """Options for an index of source packages that leaves the system's alone."""
    parts, lists = directory / "sources", directory / "lists"
    options = [
        "-qq",
        "-oDir::Etc::SourceList=/dev/null",
        f"-oDir::Etc::SourceParts={parts}",
        f"-oDir::State::Lists={lists}",
        f"-oDir::Cache={directory}",
    ]
    if not any(lists.glob("*_Sources*")):
        parts.mkdir(parents=True, exist_ok=True)
        lists.mkdir(exist_ok=True)
        for path in [*_APT.glob("sources.list"), *_APT.glob("sources.list.d/debian*")]:
            text = re.sub(r"(?m)^(Types: )?deb(?=\s)", r"\1deb-src", path.read_text())
            (parts / path.name).write_text(text)
        run("apt-get", *options, "update")
    return options


def source(package, directory):
    """Unpacks a package below `directory`, unless it is there, and says where."""
    top = directory.resolve() / "debian"
    unpacked, download = top / package, top / "downloads" / package
    if not unpacked.exists():
        download.mkdir(parents=True, exist_ok=True)
        options = _apt_options(top / "apt")
        run("apt-get", *options, "source", "--only-source", package, cwd=download)
        next(path for path in download.iterdir() if path.is_dir()).rename(unpacked)
    return unpacked
