"""Writing results so that an earlier one gives way only to a complete new one."""

import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex
from typing import TextIO

from classifier.errors import InputError

MANIFEST = ".webgrove-export"  # marks a folder as ours, and names the files that are
PARTIAL = ".webgrove-partial-"
_SQLITE_FILES = (b"SQLite format 3\0", b"\x37\x7f\x06\x82", b"\x37\x7f\x06\x83")  # a database, or its log


@contextmanager
def replacing_file(path: Path) -> Iterator[TextIO]:
    """A UTF-8 file that takes the place of `path` if the block ends well. A pipe is simply written to."""
    _check_file(path)
    if path.exists() and not path.is_file():
        with path.open("w", encoding="utf-8", newline="") as file:
            yield file
        return
    path = path.resolve()
    partial = path.with_name(PARTIAL + token_hex(4))
    try:
        with partial.open("x", encoding="utf-8", newline="") as file:
            if path.exists():
                shutil.copymode(path, partial)
            yield file
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def replace_folder(folder: Path, files: Iterable[tuple[str, str]]) -> None:
    """Write all the files aside, then move them in. What the user added, such as `.git`, stays."""
    earlier = _exported_files(folder)
    is_new = not folder.exists()
    partial = folder / (PARTIAL + token_hex(4))
    partial.mkdir(parents=True)
    try:
        names = [_write(partial, name, text) for name, text in files]
        _move_in(partial, folder, names, earlier)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
        if is_new and not any(folder.iterdir()):
            folder.rmdir()
    for leftover in folder.glob(f"{PARTIAL}*/"):  # of an export that was killed
        shutil.rmtree(leftover, ignore_errors=True)


def _check_file(path: Path) -> None:
    if path.is_dir():
        raise InputError(f"{path} is a folder, and this format is one file. Name a file.")
    if not path.parent.is_dir():
        raise InputError(f"The folder {path.parent} does not exist, so {path.name} cannot be made there.")
    if path.is_file():
        with path.open("rb") as file:
            if file.read(16).startswith(_SQLITE_FILES) or path.name.endswith(("-wal", "-shm")):
                raise InputError(f"{path} is a database, and was left alone. Name another file.")


def _exported_files(folder: Path) -> set[str]:
    """The files of the export that is in this folder. A folder with anything else in it is refused."""
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file, and a site is a folder. Name a folder.")
    with suppress(FileNotFoundError, ValueError, TypeError, KeyError):
        return set(json.loads((folder / MANIFEST).read_bytes())["files"])
    if any(not path.name.startswith(PARTIAL) for path in folder.glob("*")):
        raise InputError(
            f"{folder} is not a webgrove export, and was left alone. Name a new or empty folder."
        )
    return set()


def _write(folder: Path, name: str, text: str) -> str:
    (folder / name).parent.mkdir(exist_ok=True)
    (folder / name).write_text(text, encoding="utf-8")
    return name


def _move_in(partial: Path, folder: Path, names: list[str], earlier: set[str]) -> None:
    for name in names:
        if name not in earlier and (folder / name).exists():
            raise InputError(f"{folder / name} is not from an export. Move it away, or name another folder.")
    _record(folder, earlier.union(names))  # so that the next export tidies up, should this one be killed
    for name in names:
        (folder / name).parent.mkdir(exist_ok=True)
        (partial / name).replace(folder / name)
    for name in earlier.difference(names):
        if (folder / name).resolve().is_relative_to(folder.resolve()):
            (folder / name).unlink(missing_ok=True)
    _record(folder, names)


def _record(folder: Path, names: Iterable[str]) -> None:
    with replacing_file(folder / MANIFEST) as file:
        json.dump({"files": sorted(names)}, file, indent=0)
