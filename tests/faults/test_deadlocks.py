"""Two servers on PostgreSQL that lock the same rows."""

import pytest

from tests.support.api import Api, all_at_once
from tests.support.servers import Server

pytestmark = pytest.mark.slow


def test_two_servers_that_patch_two_groups_and_delete_their_games_give_no_503(cluster):
    url = cluster.new_database()
    with Server(url) as one, Server(url) as other, Api(one.url) as a, Api(other.url) as b:
        groups = [a.group(), a.group()]

        def work(number):
            api, group, statuses = (a, b)[number % 2], groups[number // 2 % 2], set()
            for turn in range(25):
                key = group.key if turn % 3 else None
                statuses.add(api.call("PATCH", f"/groups/{group.id}", {}, key=key).status_code)
                game = api.game(group=group.id)
                statuses |= {game.roll(1).status_code, game.call("DELETE").status_code}
            return statuses

        assert set().union(*all_at_once(work, range(12))) == {200, 201, 204, 401}
        assert "unavailable" not in one.log + other.log
