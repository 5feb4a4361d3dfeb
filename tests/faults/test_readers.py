"""What can be read while a sample and its results are being replaced."""

from concurrent.futures import ThreadPoolExecutor

import pathloom
from pathloom.graph.results import pull_result, push_results
from pathloom.graph.samples import pull_sample, push_sample
from pathloom.model.reference import Kind
from pathloom.workflow.connection import connect
from pathloom.workflow.round_trip import run_properties
from pathloom.workflow.studies import existing_study
from pathloom.workflow.view import View
from tests.faults.studies import write_table

REWRITES = 60


def seen_during(write, read):
    """All that a reader gets while another thread writes over and over."""
    seen = set()
    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(lambda: [write(turn % 2) for turn in range(REWRITES)])
        while not writing.done():
            seen.add(read())
        writing.result()
    return seen


def test_a_pull_gets_the_old_or_the_new_and_never_a_part(server, study, tmp_path):
    options = {"study": study, "unit": "rpk", "skip": ["abundance"], "replace": True}
    runs = [pathloom.run(write_table(tmp_path / "ko.tsv", s, ["a"]), **options) for s in (1, 2)]
    both = [run.analysed[0] for run in runs]
    with connect() as database:
        view = View.pull(database, existing_study(database, study))
        origin = {"reactions": run_properties(view, "reactions", runs[0].options["reactions"])}

        def reactions(result):
            return result.scores[Kind.REACTION].columns["probability"].tobytes()

        assert seen_during(
            lambda i: push_results(database, study, view.reference, both[i], origin),
            lambda: reactions(pull_result(database, study, "a", view.reference, "reactions")[1]),
        ) == {reactions(each.results["reactions"]) for each in both}
        assert seen_during(
            lambda i: push_sample(database, study, both[i].sample, both[i].copies, 0, replace=True),
            lambda: pull_sample(database, study, "a").values.tobytes(),
        ) == {each.sample.values.tobytes() for each in both}
