"""SIGKILL and Ctrl-C in the middle of the work."""

import os
import signal
import time

import numpy as np
import pytest

from pathloom.workflow.connection import connect
from tests.faults.phases import IN_GRAPH, PHASES
from tests.faults.studies import ask

# Well under the 30 s for which the driver would go on trying a dead server.
PROMPTLY = 20


def run_on(command, moment):
    """Let it go for an instant, to be struck with requests on their way."""
    command.resume()
    time.sleep(np.random.default_rng(moment).uniform(0, 0.01))
    command.process.send_signal(signal.SIGSTOP)


@pytest.mark.phases(*PHASES)
def test_a_killed_command_leaves_all_whole_and_finishes_when_run_again(phase, moment):
    command = phase.held_at(moment)
    run_on(command, moment)
    command.signal(signal.SIGKILL)
    assert command.finish() == -signal.SIGKILL
    phase.assert_cut_short()
    phase.assert_finishes()


@pytest.mark.phases(*IN_GRAPH)
def test_a_killed_server_is_reported_and_recovers_with_all_whole(phase, server, moment):
    pid = server.status().pid
    command = phase.held_at(moment)
    run_on(command, moment)
    os.kill(pid, signal.SIGKILL)
    command.resume()
    message = command.error(PROMPTLY)
    assert "Cannot reach Neo4j" in message
    assert "run the command again" in message
    phase.assert_cut_short()
    phase.assert_finishes()


@pytest.mark.phases(*PHASES)
def test_ctrl_c_ends_a_command_and_leaves_the_server_up(phase, server):
    pid = server.status().pid
    command = phase.held_at(0)
    command.signal(signal.SIGINT)
    assert command.finish(PROMPTLY) == 130, command.output
    assert "Interrupted" in command.output
    assert server.status().pid == pid
    assert not list(phase.out.glob(".pathloom-*/"))
    phase.assert_cut_short()
    phase.assert_finishes()


def test_ctrl_c_does_not_wait_for_a_long_computation(server, versions, study, tmp_path, launch):
    endless = ("--method", "mcmc", "--burn-in", 10**12, "--unit", "rpk")
    command = launch("run", versions[0].file, "--out", tmp_path / study, *endless)
    with connect() as database:
        query = "MATCH (sample:Sample {study: $study}) RETURN sample.name"
        command.hold_when(lambda: len(ask(database, query, study=study)) >= 12, step=0.2)
    command.signal(signal.SIGINT)
    assert command.finish(PROMPTLY) == 130, command.output


@pytest.mark.all_faults
def test_ctrl_c_lets_a_starting_server_come_up(server, launch):
    server.stop()
    command = launch("db", "start")
    command.hold_when(lambda: server.status().running, step=0.2)
    pid = server.status().pid
    command.signal(signal.SIGINT)
    assert command.finish(PROMPTLY) == 130, command.output
    server.start()
    assert server.status().pid == pid
