"""`counted_winners` says which wins the statistics count."""

from tests.support.api import ok


def winners_in(group, game):
    """Returns `winners` and `counted_winners`, which every reader of a Game or a Summary shares."""
    [summary] = [each for each in group.get("/summaries")["items"] if each["id"] == game.id]
    replies = (game.get(), ok(game.call("GET", key=None)), summary)
    [(winners, counted)] = {(tuple(r["winners"]), tuple(r["counted_winners"])) for r in replies}
    return list(winners), list(counted)


def test_a_win_counts_until_the_game_is_reopened(api):
    group = api.group()
    game = api.finished_game(group=group.id)
    assert winners_in(group, game) == ([0], [0])
    ok(game.undo())
    assert winners_in(group, game) == ([], [])
    ok(game.end())
    assert winners_in(group, game) == ([], [])


def test_a_game_alone_gives_no_win(api):
    group = api.group()
    game = api.finished_game(players=["Åse"], rolls=[1, 1], group=group.id)
    assert winners_in(group, game) == ([0], [])
    assert group.wins() == {"Åse": 0}


def test_a_shared_win_counts_for_each_sharer_who_is_not_forgotten(api):
    group = api.group()
    game = api.finished_game(rolls=[1, 2, 3, 4, 5], group=group.id)
    assert winners_in(group, game) == ([0, 1], [0, 1])
    ok(group.to_player("forget", player="Åse"))
    assert winners_in(group, game) == ([0, 1], [1])
    assert group.wins() == {"Bo": 1}


def test_a_win_is_the_computers_once_it_has_rolled_in_the_seat(api):
    group = api.group()
    # Bo leads 1 to 0 before his last roll, so he wins whatever the computer throws for him.
    taken_over = api.finished_game(rolls=[1, 2, 2, 3], group=group.id)
    ok(taken_over.update(computer_seats=[1]))
    ok(taken_over.update(computer_seats=[]))
    assert winners_in(group, taken_over) == ([1], [])

    handed_over_afterwards = api.finished_game(group=group.id)
    ok(handed_over_afterwards.update(computer_seats=[0]))
    assert winners_in(group, handed_over_afterwards) == ([0], [0])
    assert group.wins() == {"Åse": 1, "Bo": 0}
