"""An output folder, in which Pathloom replaces only the files that its run.json lists."""

import json
import os
import shutil
import sys
from collections.abc import Callable, Collection, Iterator, Mapping
from concurrent.futures import Executor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, BinaryIO

from pathloom.model.errors import PathloomError, listing

RECORD = "run.json"
_SCRATCH = ".pathloom-"
Writer = Callable[[BinaryIO], object]


class OutputFolder:
    """A folder for a study's files. Each appears whole or not at all."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._samples = set(self.record().get("samples", ()))

    def record(self) -> dict[str, Any]:
        """The folder's run.json if Pathloom wrote it, else nothing."""
        try:
            record = json.loads((self.path / RECORD).read_bytes())
        except OSError, ValueError:
            return {}
        return record if isinstance(record, dict) and record.get("tool") == "pathloom" else {}

    def check(self, names: Collection[str]) -> None:
        """Refuse unless files of these names can be written without harm."""
        own = self.record().get("files", [])
        foreign = [n for n in (RECORD, *names) if os.path.lexists(self.path / n) and n not in own]
        if foreign:
            raise PathloomError(
                f"{self.path} already has {listing(foreign)}, which Pathloom did not write. "
                "Move those files away, or choose another --out."
            )
        existing = next(p for p in (self.path, *self.path.absolute().parents) if p.exists())
        if not (existing.is_dir() and os.access(existing, os.W_OK)):
            raise PathloomError(
                f"{existing} is not a folder that can be written. Choose another --out."
            )

    def write(
        self, writers: Mapping[str, Writer], record: Mapping[str, Any], pool: Executor
    ) -> None:
        """Write these files and run.json, and remove earlier ones that it no longer describes."""
        self._write(writers, record, pool, kept=())

    def add(
        self,
        writers: Mapping[str, Writer],
        record: Mapping[str, Any],
        pool: Executor,
        outdated: Collection[str] = (),
    ) -> None:
        """Write these files beside the earlier ones but the `outdated`, and add to run.json."""
        earlier = self.record()
        kept = set(earlier.get("files", ())).difference(outdated)
        self._write(writers, {**earlier, **record}, pool, kept)

    def _write(
        self,
        writers: Mapping[str, Writer],
        record: Mapping[str, Any],
        pool: Executor,
        kept: Collection[str],
    ) -> None:
        with self._scratch() as scratch:
            self.check(writers)
            present = self.record()
            earlier = {Path(name).name for name in present.get("files", [])}
            known = {*self._samples, *record.get("samples", ())}
            if lost := set(present.get("samples", ())) - known:
                raise PathloomError(
                    f"Another run has just written {listing(sorted(lost))} to {self.path}. "
                    "Run the command again to add to them."
                )

            def fill(name: str) -> None:
                with (scratch / name).open("wb") as stream:
                    writers[name](stream)

            def put_record(files: set[str], finished: bool) -> None:
                content = {
                    "tool": "pathloom",
                    **record,
                    "files": sorted(files),
                    "finished": finished,
                }
                (scratch / RECORD).write_text(json.dumps(content, indent=1) + "\n", "utf-8")
                (scratch / RECORD).replace(self.path / RECORD)

            list(pool.map(fill, writers))
            # The names are claimed first, so that a run cut short leaves files known to be ours.
            put_record({RECORD, *writers, *earlier}, finished=False)
            for name in writers:
                (scratch / name).replace(self.path / name)
            for name in earlier - {RECORD, *writers, *kept}:
                (self.path / name).unlink(missing_ok=True)
            put_record({RECORD, *writers, *kept}, finished=True)

    @contextmanager
    def _scratch(self) -> Iterator[Path]:
        try:
            self.path.mkdir(parents=True, exist_ok=True)
            with (
                _alone_in(self.path),
                TemporaryDirectory(prefix=_SCRATCH, dir=self.path) as scratch,
            ):
                yield Path(scratch)
        except OSError as error:
            raise PathloomError(
                f"Cannot write to {self.path}: {error.strerror}. Free some space or choose "
                "another --out, then run the command again."
            ) from error


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Wait for other writers and clear what killed ones left, where folders can be locked."""
    with ExitStack() as stack:
        if sys.platform != "win32":
            import fcntl

            descriptor = os.open(folder, os.O_RDONLY)
            stack.callback(os.close, descriptor)
            with suppress(OSError):
                fcntl.flock(descriptor, fcntl.LOCK_EX)
                for stale in folder.glob(f"{_SCRATCH}*/"):
                    shutil.rmtree(stale)
        yield
