import json
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

import pathloom
from pathloom.model.threads import bounded_map, thread_pool
from pathloom.workflow.parallel import dask_client


def test_results_keep_their_order_and_few_items_are_taken_ahead():
    taken = []
    items = (taken.append(number) or number for number in range(200))
    with thread_pool(2) as pool:
        for expected, result in enumerate(bounded_map(pool, lambda x: x * x, items, 2)):
            assert result == expected**2
            assert len(taken) <= expected + 10
    assert expected == 199


@pytest.fixture
def cluster(tmp_path):
    """A real scheduler on loopback, and its two worker processes."""
    pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    with ExitStack() as stack:

        def start(program, *arguments):
            command = [sys.executable, "-m", f"distributed.cli.dask_{program}", *arguments]
            common = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
            process = subprocess.Popen(
                [*command, *common, "--scheduler-file", file],
                cwd=tmp_path,
                stderr=subprocess.DEVNULL,
            )
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        start("scheduler", "--port", "0")
        workers = [start("worker", "--nthreads", "1", "--no-nanny") for _ in range(2)]
        for _ in range(600):
            time.sleep(0.1)
            if file.exists() and file.read_text().endswith("}"):
                break
        address = json.loads(file.read_text())["address"]
        with dask_client(address) as client:
            client.wait_for_workers(2, timeout=60)
        yield address, workers


def test_a_cluster_that_loses_a_worker_gives_the_local_results_bit_for_bit(cluster, habitats):
    (address, workers), counts = cluster, habitats[0]

    def killing(items, description, total):
        for number, item in enumerate(items):
            if number == 2:
                workers[0].kill()
            yield item

    spread = pathloom.run(counts, db=False, scheduler=address, progress=killing)
    local = pathloom.run(counts, db=False)
    assert workers[0].poll() is not None
    for kind in ("reaction", "pathway", "module"):
        assert spread.long(kind).equals(local.long(kind))
