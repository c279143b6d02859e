"""The odds on the game page."""

from playwright.sync_api import expect

from tests.support.api import TWO


def test_slow_odds_are_said_to_be_coming_and_hold_up_no_tap(phone, api):
    held = []
    phone.context.route("**/odds", lambda route: held.append(route))
    game = api.game(players=TWO, rolls=[1, 2, 3], house_rules={"rolls_per_player": 2})
    phone.seated(game).tap(4, 5)
    phone.shows(1, 2, 3, 4, 5)
    phone.sees("Working out the odds")
    held[0].continue_()
    phone.sees("better than")


def test_hints_and_chances_say_what_is_true(phone, api):
    phone.context.add_cookies([{"name": "onedie_odds", "value": "on", "url": phone.site}])
    phone.seated(api.game("target_sum", players=TWO, targets=[7, 8], rolls=[5]))
    expect(phone.button(3)).to_have_accessible_description("1 for Bo")
    phone.sees("A shared win counts for each")


def test_the_guess_for_the_win_is_told_where_it_is_not_the_one_for_points(phone, api):
    phone.context.add_cookies([{"name": "onedie_odds", "value": "on", "url": phone.site}])
    game = api.game("long_shot", players=TWO, house_rules={"rolls_per_player": 2}, rolls=[1])
    phone.seated(game).tap("Higher", 2, "Higher", 1, "Higher", 2)
    phone.sees("Higher for points, lower for the win")
