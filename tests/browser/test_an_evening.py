"""One way to the next game, online or not, and wins that follow the person."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, Api, values
from tests.support.servers import embedded, eventually


def has_wins(phone, *wins):
    expect(phone.page.locator("#wins .standing > span")).to_have_text(list(wins))


def next_game(phone, variant, *names, **choices):
    phone.follow("Choose another game")
    phone.page.get_by_label("Which game?").select_option(variant)
    phone.fill(*names)
    for name, value in choices.items():
        phone.page.locator(f"#setup #{name}").select_option(value)
    phone.tap("Start")


def test_five_games_with_a_latecomer_a_leaver_and_another_die(new_phone, sqlite_url):
    with embedded(sqlite_url, dice=[1, 6, 6, 1, 2]) as url, Api(url) as api:
        phone = new_phone(url).open("/new/match")
        phone.fill("Ida", "Bo")
        phone.unfold("House rules")
        phone.page.get_by_label("Rolls each").fill("2")
        phone.tap("Start")
        first = phone.game(api)
        phone.tap(1, 1, 2, 2, 3)
        has_wins(phone, "Ida 1", "Bo 0")

        phone.go_offline()
        next_game(phone, "no_match", "Ida", "Bo", "Cy")
        phone.tap(1, 1, 2, 2, 2, 3, 3)
        has_wins(phone, "Ida 1", "Bo 0", "Cy 1")
        # Ida leaves.
        next_game(phone, "runs", "", first_seat="1")
        phone.tap(1, 2, 5, 4, 6)
        has_wins(phone, "Bo 0", "Cy 2", "Ida 1")
        phone.context.set_offline(False)
        phone.shows(1, 2, 5, 4, 6)

        next_game(phone, "sevens", dice="server", first_seat="0")
        for rolls in range(1, 6):
            phone.tap("Roll for me")
            phone.shows(*[1, 6, 6, 1, 2][:rolls])
        has_wins(phone, "Bo 1", "Cy 2", "Ida 1")

        # From the start page, with Ida back and a real die again.
        phone.open().follow("Within one")
        expect(phone.page.get_by_label("Carry on the wins")).to_be_checked()
        phone.fill("Bo", "Ida", "Cy")
        phone.page.get_by_label("Who starts?").select_option("1")
        phone.page.locator("#dice").select_option("physical")
        phone.tap("Start")
        last = phone.game(api)
        phone.tap(1, 1, 3, 5, 5, 1, 3)
        has_wins(phone, "Bo 1", "Ida 2", "Cy 2")
        phone.shows(1, 1, 3, 5, 5, 1, 3)
        assert last.wins() == {"Cy": 2, "Bo": 1, "Ida": 2}
        assert (first.get("/series")["games"], first.get("/series")["latest_id"]) == (5, last.id)
        phone.page.close()


def test_a_new_name_for_someone_else_leaves_the_wins_with_who_won_them(phone, api):
    first = api.finished_game(players=["Ida", "Bo"])
    second = first.next_game()
    phone.seated(first).open(f"/play/{second.id}/names").fill("Finn")
    phone.tap("Save")
    phone.page.get_by_label("No, Finn is someone else").check()
    phone.tap("Save")
    phone.sees("Bo takes the first turn")
    assert (first.wins(), second.wins()) == ({"Ida": 1, "Bo": 0}, {"Finn": 0, "Bo": 0})


def test_the_wins_follow_a_correction_of_the_game_before(phone, api):
    phone.seated(api.finished_game()).go_offline()
    phone.tap("Rematch", 1, 1, 2, 2, 3)
    has_wins(phone, "Åse 1", "Bo 1")
    phone.page.go_back()
    for roll, value in ((1, 6), (4, 3)):
        phone.follow(f"Correct roll {roll}")
        phone.page.locator("#correction").get_by_role("button", name=str(value)).tap()
    phone.follow("Go to the next game")
    has_wins(phone, "Åse 0", "Bo 2")


def test_next_shows_the_targets_before_it_takes_them_and_a_wrong_game_is_swapped_offline(
    phone, api
):
    game = api.finished_game("cross_off")
    phone.seated(game).go_offline()
    phone.tap("Next: Target sum")
    expect(phone.page.get_by_label("Target 2")).to_be_in_viewport()
    phone.tap("Start")
    phone.follow("Choose another instead")
    phone.page.get_by_label("Which game?").select_option("runs")
    phone.tap("Start", 4)
    phone.context.set_offline(False)
    right = phone.game(api)
    eventually(lambda: values(right.get()) == [4])
    assert (right.get()["house_rules"]["first_seat"], right.get("/series")["games"]) == (1, 1)


def test_a_phone_does_not_roll_in_a_next_game_with_other_people(phone, api):
    game = api.finished_game()
    phone.seated(game).go_offline()
    phone.tap("Rematch", 3, 4)
    theirs = game.next_game(players=["Åse", "Cy"])
    phone.context.set_offline(False)
    phone.shows(3, 4)
    assert (phone.game(api).names(), values(theirs.get())) == (TWO, [])
    assert theirs.get()["rematch_id"] == phone.game(api).id


@pytest.mark.parametrize("script", [True, False])
def test_the_computer_can_start_and_is_remembered_and_playing_alone_forgets_nobody(
    new_phone, api, script
):
    phone = new_phone(is_secure=True, java_script_enabled=script).open("/new/target_sum")
    phone.fill(*TWO)
    phone.page.get_by_label("Computer 3").check()
    phone.page.get_by_label("Who starts?").select_option("2")
    phone.tap("Start")
    phone.sees("Computer takes the first turn")
    phone.open("/new/runs").tap("Play alone")
    phone.sees("opens the column")
    expect(phone.open("/new/runs").page.get_by_label("Player 2")).to_have_value("Bo")
    expect(phone.page.get_by_label("Computer 3")).to_be_checked()


def test_the_wins_are_carried_on_though_the_connection_drops_at_start(phone, api):
    game = api.finished_game()
    phone.seated(game).open("/new/runs").fill("Bo", "Åse")
    phone.go_offline()
    phone.tap("Start")
    phone.sees("Trying again")
    phone.context.set_offline(False)
    assert phone.game(api).wins() == {"Åse": 1, "Bo": 0}


@pytest.mark.parametrize(
    ("answer", "wins"), [("Yes", ["Bob 2", "Åse 0"]), ("No", ["Bob 1", "Åse 0", "Bo 1"])]
)
def test_a_changed_name_is_asked_about_and_a_leaver_keeps_their_wins(phone, api, answer, wins):
    phone.join(api.finished_game(players=["Bo", "Åse"]))
    next_game(phone, "match", "Bob", first_seat="0")
    phone.sees("Is Bob the same person as Bo?")
    phone.tap_starting(answer)
    phone.tap(1, 1, 2, 2, 3)
    phone.shows(1, 1, 2, 2, 3)
    has_wins(phone, *wins)


def test_an_offline_correction_of_a_stored_game_reaches_the_next_ones_wins(phone, api):
    phone.seated(api.finished_game()).tap("Rematch", 1, 1, 2, 2, 3)
    phone.shows(1, 1, 2, 2, 3)
    phone.go_offline()
    phone.page.go_back()
    for roll, value in ((1, 6), (4, 3)):
        phone.follow(f"Correct roll {roll}")
        phone.page.locator("#correction").get_by_role("button", name=str(value)).tap()
    phone.follow("Go to the next game")
    has_wins(phone, "Åse 0", "Bo 2")
