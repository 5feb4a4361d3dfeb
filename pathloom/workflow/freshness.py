"""Which stored results are up to date.

That is always derived from the sample's annotations. A stamp then spares reading them again, for
as long as nothing that went into it has changed and nobody but Pathloom has written to the graph.
"""

from collections.abc import Mapping, Sequence
from functools import cached_property
from importlib.metadata import version

from pathloom.analysis.protocol import Analysis
from pathloom.graph.samples import StoredSample
from pathloom.model.arrays import checksum
from pathloom.model.samples import Sample
from pathloom.workflow.view import View

_FACTS = ("name", "checksum", "newest_ortholog", "total_reads")


def still_valid(
    analyses: Sequence[Analysis], sample: Sample, checksums: Mapping[str, str | None]
) -> list[str]:
    """The analyses whose earlier results, with these checksums, are up to date."""
    return [
        a.name
        for a in analyses
        if checksums.get(a.name) and checksums[a.name] == a.inputs_checksum(sample)
    ]


class Stamps:
    """The stamps of one analysis, in one view of the reference."""

    def __init__(self, view: View, analysis: Analysis) -> None:
        self._view, self._analysis = view, analysis

    @cached_property
    def _shared(self) -> str:
        view = self._view
        study = view.reference.checksum, view.study.settings, view.edits
        return checksum(version("pathloom"), self._analysis.method_checksum, *study)

    def of(self, stored: StoredSample, inputs_checksum: str | None, outside_commits: int) -> str:
        """The stamp of a result that was right when the graph had had so many outside commits."""
        facts = [stored.properties.get(name) for name in _FACTS]
        return checksum(self._shared, facts, inputs_checksum, outside_commits)

    def vouch_for(self, stored: StoredSample, outside_commits: int | None) -> bool:
        """Whether the sample's stored result is known to be up to date."""
        name = self._analysis.name
        if outside_commits is None or name not in stored.stamps:
            return False
        return stored.stamps[name] == self.of(stored, stored.inputs_checksum(name), outside_commits)
