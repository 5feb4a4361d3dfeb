"""Files as bytes and as blocks of text, plain or gzipped, within limits on their size."""

import gzip
import io
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from pathloom.model.errors import PathloomError

MAX_LINE_CHARACTERS = 64_000_000
MAX_STREAMED_BYTES = 200_000_000_000
MAX_WHOLE_BYTES = 2_000_000_000
MAX_EXPANSION = 300
# Small tables of mostly zeros do shrink further than MAX_EXPANSION, and cost nothing to read.
EXPANSION_GRACE_BYTES = 64_000_000
BLOCK_CHARACTERS = 4_000_000


class UnrecognisedFileError(PathloomError):
    """A file of another kind than was asked for, as opposed to a damaged one."""


@contextmanager
def open_bytes(path: Path) -> Iterator[io.BufferedReader | gzip.GzipFile]:
    """Open a file, decompressing it if it is gzipped."""
    try:
        if path.exists() and not path.is_file():
            raise PathloomError(f"{path} is a folder or a pipe. Give a file.")
        check_size(path, path.stat().st_size, MAX_STREAMED_BYTES)
        with path.open("rb") as file:
            yield gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file
    except FileNotFoundError:
        raise PathloomError(f"{path} does not exist. Check the path.") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise PathloomError(
            f"{path} is cut off or damaged ({error}). Copy or download it again."
        ) from None
    except OSError as error:
        raise PathloomError(f"{path} cannot be read: {error.strerror}. Check the file.") from None


def check_size(path: Path, size: int, limit: int) -> None:
    """Refuse a file that decompresses to more than `limit` bytes, or implausibly far."""
    if size > limit:
        raise PathloomError(
            f"{path} holds more than the limit of {limit // 10**9} GB. Split it by sample."
        )
    if size > max(EXPANSION_GRACE_BYTES, MAX_EXPANSION * path.stat().st_size):
        raise PathloomError(
            f"{path} expands to more than the limit of {MAX_EXPANSION} times its size. "
            "If it is genuine, decompress it first."
        )


def first_bytes(path: Path) -> bytes:
    """Enough of the decompressed start of a file to tell what it is."""
    with open_bytes(path) as file:
        return file.read(4096)


def whole_bytes(path: Path) -> io.BytesIO:
    """The decompressed content, for formats that cannot be streamed."""
    content = io.BytesIO()
    with open_bytes(path) as file:
        while block := file.read(BLOCK_CHARACTERS):
            content.write(block)
            check_size(path, content.tell(), MAX_WHOLE_BYTES)
    content.seek(0)
    return content


def text_blocks(path: Path, size: int = BLOCK_CHARACTERS) -> Iterator[str]:
    """Whole lines of UTF-8 text, about `size` characters at a time, with `\\n` for line ends."""
    not_text = f"{path} is not UTF-8 text"
    remedy = "Save it as UTF-8 (in Excel: CSV UTF-8, or .xlsx); it may be gzipped."
    with open_bytes(path) as file, io.TextIOWrapper(file, encoding="utf-8-sig") as text:
        try:
            while block := text.read(size):
                if "\0" in block:
                    raise UnrecognisedFileError(f"{not_text}: it holds binary data. {remedy}")
                rest = text.readline(MAX_LINE_CHARACTERS)
                if len(rest) == MAX_LINE_CHARACTERS:
                    raise PathloomError(
                        f"{path} has a line beyond the limit of {MAX_LINE_CHARACTERS:,} "
                        "characters. Check that it is a table with one row a line."
                    )
                check_size(path, file.tell(), MAX_STREAMED_BYTES)
                block += rest
                yield block
        except UnicodeDecodeError as error:
            near = error.object[max(0, error.start - 20) : error.end + 10]
            raise UnrecognisedFileError(f"{not_text}, near {near!r}. {remedy}") from None
