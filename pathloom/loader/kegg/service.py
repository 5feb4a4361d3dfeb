"""The current release, downloaded from KEGG's REST service into a folder and read from there."""

import gzip
import logging
import os
from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from itertools import batched
from pathlib import Path

import requests

from pathloom.loader.kegg.atomic import replacing
from pathloom.loader.kegg.client import Client
from pathloom.loader.kegg.draft import Draft
from pathloom.loader.kegg.files import read_files
from pathloom.loader.kegg.folder import read_folder
from pathloom.loader.kegg.replies import find_release
from pathloom.model import reference as schema
from pathloom.model.arrays import checksum
from pathloom.model.errors import PathloomError, listing
from pathloom.model.progress import Progress, silent
from pathloom.model.reference import Kind, Reference

log = logging.getLogger(__name__)

_DEFAULT_URL = "https://rest.kegg.jp"
_ENTRIES_PER_CALL = 10
_BULK_CALLS = (
    *("list/pathway", "list/module", "list/ko", "list/enzyme"),
    *("list/reaction", "list/compound", "list/glycan"),
    *("link/pathway/ko", "link/pathway/reaction", "link/pathway/module"),
    *("link/ko/module", "link/reaction/module", "link/reaction/ko"),
    *("link/enzyme/ko", "link/reaction/enzyme", "link/compound/reaction"),
    "get/br:br08901/json",
)


def read_service(cache: Path, progress: Progress = silent) -> Reference:
    """Download what `cache` lacks of the current release, and read it."""
    url = os.environ.get("PATHLOOM_KEGG_URL") or _DEFAULT_URL
    log.warning(
        "KEGG's REST service is for academic use only. Any other use needs a licence "
        "(https://www.kegg.jp/kegg/legal.html)."
    )
    with requests.Session() as session:
        client = Client(url, session)
        info = client.ask("info/ko")
        # With no release number to go by, replies are trusted for the day only.
        release = find_release(info.decode(errors="replace")) or f"retrieved {date.today()}"
        folder = cache / "rest" / checksum(client.url, release, info)[:16]
        log.info("Keeping the replies for KEGG %s in %s.", release, folder)
        bulk = {call.replace("/", "_").replace(":", "_"): call for call in _BULK_CALLS}
        _download(client, bulk, folder / "tables", progress)
        draft = read_files(folder / "tables").draft
        _download(client, _entry_calls(draft), folder / "entries", progress)
    if info:
        _save(info, folder / "info_ko.gz")
    return replace(read_folder(folder, cache, progress), release=release, source="kegg")


def _entry_calls(draft: Draft) -> dict[str, str]:
    """Calls for what the tables lack: definitions, sides that names leave in doubt, and arrows."""
    ids = [*sorted(draft.ids(Kind.MODULE)), *sorted(draft.ids(Kind.REACTION) - set(draft.sides))]
    maps = sorted({f"ko{pathway[3:]}" for pathway, _ in draft.pairs(schema.PATHWAY_REACTIONS)})
    calls = {f"kgml_{id_}": f"get/{id_}/kgml" for id_ in maps}  # the service gives one at a time
    for batch in batched(ids, _ENTRIES_PER_CALL, strict=False):
        calls["_".join(batch)] = "get/" + "+".join(map(_prefixed, batch))
    return calls


def _prefixed(id_: str) -> str:
    return f"md:{id_}" if id_.startswith("M") else f"rn:{id_}"


def _download(client: Client, calls: Mapping[str, str], folder: Path, progress: Progress) -> None:
    """Save each call's reply under its name. An empty reply is never kept."""
    files = {call: folder / f"{name}.gz" for name, call in calls.items()}
    wanted = [call for call, file in files.items() if not file.is_file()]
    # An empty reply may be a passing fault, so those calls get a second round.
    for _ in range(2):
        for call in progress(wanted, f"Downloading KEGG's {folder.name}", len(wanted)):
            if reply := client.ask(call):
                _save(reply, files[call], answering=call)
        wanted = [call for call in wanted if not files[call].is_file()]
        if not wanted:
            return
    log.warning("KEGG's service had nothing for %s.", listing(wanted))


def _save(reply: bytes, file: Path, answering: str | None = None) -> None:
    """Keep a reply. One that is to answer a call must read as KEGG data, or it would stay."""
    with replacing(file) as scratch:
        scratch.write_bytes(gzip.compress(reply))
        if answering and not _is_readable(scratch.parent):
            raise PathloomError(
                f"The reply to {answering} is cut off or is not KEGG data; it starts with "
                f"{reply[:60].decode(errors='replace')!r}. Check PATHLOOM_KEGG_URL and any proxy. "
                "The same command goes on from where it stopped."
            )


def _is_readable(folder: Path) -> bool:
    try:
        return bool(read_files(folder).used)
    except PathloomError:
        return False
