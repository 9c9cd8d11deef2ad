"""Reads and writes users' files, raising Refusal instead of OSError."""

import os
import re
import shutil
import tempfile
import uuid
import zlib
from contextlib import suppress
from pathlib import Path

import chardet

from nnviz.spec.refusal import Refusal
from nnviz.spec.stopping import scratch

# Any two high bytes are a valid Chinese character, even the "öß" of "Größe". So consider Chinese encodings only if some
# pair is outside a Latin word.
_PAIR_APART = re.compile(rb"[\x81-\xfe][\x81-\xfe](?<![A-Za-z]..)")


def read_bytes(path: Path, limit_mb: int) -> bytes:
    try:
        if not path.is_file():
            raise Refusal("is not a file." if path.exists() else "there is no such file.")
        if path.stat().st_size > limit_mb * 2**20:
            raise Refusal(f"is larger than the limit of {limit_mb} MB.")
        return path.read_bytes()
    except OSError as error:
        raise Refusal(f"cannot be read: {error.strerror}.") from None


def likely_encoding(content: bytes) -> str:
    if not content.isascii() and b"\0" not in content:
        # Drop ASCII lines: they say nothing about the encoding, and would outweigh the lines that do.
        content = b"\n".join(line for line in content.splitlines() if not line.isascii())
    found = chardet.detect(
        content,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(content) + 1,
        prefer_superset=True,
        exclude_encodings=None if content.isascii() or _PAIR_APART.search(content) else ("gb18030", "big5hkscs"),
    )
    return found["encoding"] or "utf-8"


def as_text(content: bytes, encoding: str | None = None) -> str:
    try:
        return content.decode(encoding or likely_encoding(content))
    except UnicodeError:
        raise Refusal("is not a text file.") from None


def check_writable(path: Path) -> None:
    """For use before a long computation whose result goes to this file."""
    try:
        folder = path.resolve().parent
        if path.exists() and not path.is_file():
            raise Refusal(f"{path.name} cannot be saved: something other than a file has that name.")
        if not folder.is_dir():
            raise Refusal(f"{path.name} cannot be saved: there is no folder {folder}.")
        if not os.access(folder, os.W_OK) or (path.exists() and not os.access(path, os.W_OK)):
            raise Refusal(f"{path.name} cannot be saved: it, or its folder, is read-only.")
        with tempfile.TemporaryFile(dir=folder, buffering=0) as probe:  # permissions do not show a full disk
            probe.write(b"0")
    except OSError as error:
        raise Refusal(f"{path.name} cannot be saved: {error.strerror}.") from None


def write_whole(path: Path, content: bytes) -> None:
    """Replaces the file atomically, so that a failure leaves the old one intact."""
    path = path.resolve()
    draft = path.with_name(_draft_prefix(path) + uuid.uuid4().hex)
    try:
        if path.exists() and not os.access(path, os.W_OK):  # only Windows would block the rename
            raise Refusal(f"{path.name} cannot be saved: it is read-only.")
        with scratch(draft):
            with draft.open("xb") as file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            if path.exists():
                shutil.copymode(path, draft)
            _move(draft, path)
    except OSError as error:
        raise Refusal(f"{path.name} cannot be saved: {error.strerror}.") from None


def remove_drafts(path: Path) -> None:
    """Cleans up after a process that was killed inside `write_whole(path)`."""
    with suppress(OSError):
        path = path.resolve()
        for draft in path.parent.glob(f"{_draft_prefix(path)}*"):
            draft.unlink()


def _draft_prefix(path: Path) -> str:
    """Uses a checksum, because the name itself may already be as long as the file system allows."""
    return f".nnviz-{zlib.crc32(os.fsencode(path.name)):08x}-"


def _move(draft: Path, path: Path) -> None:
    try:
        draft.replace(path)
    except PermissionError as error:  # as on Windows, while a spreadsheet or a PDF reader holds the file
        raise Refusal(
            f"{path.name} cannot be replaced: {error.strerror}. If another program has it open, close it there."
        ) from None
