"""Short runs of the load and kill benchmarks, on the real server and the real Brat."""

import sys

import pytest

from tests.load.kills import VICTIMS, kill_each
from tests.load.team import Team
from tests.serving import eventually


def test_crowd_loses_no_edit_while_the_sidecar_trains_and_rewrites(tmp_path):
    team = Team(tmp_path, annotators=6, viewers=6, documents=2)
    with team.running(team.sidecar()) as (url, _), team.working(url, (0, 0.2)):
        eventually(lambda: team.acknowledged() >= 150 and team.rewrites() >= 4 and team.count_rows("models"))
    assert (team.lost(), team.misread_deletions()) == (0, (0, 0))
    assert not any(each.refused for each in team.annotators)


def test_crowd_with_overlap_loses_no_edit_and_sees_no_other_copy(tmp_path):
    team = Team(tmp_path, annotators=4, viewers=2, documents=2, overlap=1)
    with team.running(team.sidecar()) as (url, _):
        team.work(url, 80, (0, 0.05))
    assert (team.lost(), team.leaked(), team.refused(), team.misread_deletions()) == (0, 0, 0, (0, 0))
    assert len(team.copies()) >= 8 and not any(team.annotations(each).entities for each in team.documents)


def test_the_scripted_team_notices_a_lost_edit(tmp_path):
    team = Team(tmp_path, annotators=1, viewers=0, documents=1)
    with team.running(team.stock_brat()) as (url, _):
        team.work(url, 1, pause=(9, 9))
    assert team.lost() == 0
    (team.folder / f"{team.documents[0]}.ann").write_bytes(b"")
    assert team.lost() == 1


@pytest.mark.skipif(sys.platform != "linux", reason="finds the server's children in /proc")
@pytest.mark.parametrize(("overlap", "victims"), [(0, VICTIMS), (1, ["sidecar"])])
def test_killed_processes_lose_nothing_and_come_back(tmp_path, overlap, victims):
    team = Team(tmp_path, annotators=2, viewers=0, documents=1, overlap=overlap)
    assert not kill_each(team, victims)
    assert (team.lost(), team.misread_deletions()) == (0, (0, 0))
