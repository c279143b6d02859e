"""When two phones start the next game, nothing that was played gives way."""

import pytest
from playwright.sync_api import expect

from tests.support.api import TWO, Table, values
from tests.support.servers import eventually

WHOLE_GAME = [1, 2, 2, 2, 3]


def games_after(first):
    """Each later game of the series, as its variant, its status and its rolls."""
    found, id = [], first.get()["rematch_id"]
    while id:
        game = Table(first.api, id, first.keys).get()
        found.append((game["variant"], game["status"], values(game)))
        id = game["rematch_id"]
    return found


def play_next_game_offline(host):
    host.go_offline()
    host.tap("Next: No match", *WHOLE_GAME)
    host.sees("Wins so far")


@pytest.fixture
def first(api):
    return api.finished_game()


def test_a_guests_rematch_gives_way_to_the_game_that_the_host_played(new_phone, first):
    host, guest = new_phone().join(first), new_phone().join(first, first.seats[1])
    play_next_game_offline(host)
    guest.tap("Rematch", "Log my rolls here", 6)
    guest.shows(6)
    host.context.set_offline(False)
    host.shows(*WHOLE_GAME)
    assert games_after(first) == [("match", "ended", [6]), ("no_match", "finished", WHOLE_GAME)]
    expect(host.page.locator("dialog[open]")).to_have_count(0)
    expect(host.page.locator("#wins .standing > span")).to_have_text(["Åse 2", "Bo 1"])
    guest.sees("Another game was chosen instead")
    guest.follow("Go to the next game")
    guest.shows(*WHOLE_GAME)


def test_a_guest_with_no_connection_queues_nothing_and_is_offered_a_table(phone, first, api):
    phone.join(first, first.seats[1]).go_offline()
    phone.tap("Rematch")
    phone.sees("cannot start the next game until the server answers")
    phone.tap("Cancel")
    assert not phone.page.evaluate("Object.keys(localStorage).some(key => key.includes('queue'))")
    phone.tap("Rematch", "Start a new table", 4, 4)
    phone.context.set_offline(False)
    phone.shows(4, 4)
    own = phone.game(api)
    assert (own.names(), own.get("/series")["games"], games_after(first)) == (TWO, 0, [])


def test_a_guest_who_wants_other_players_is_offered_a_table(phone, first, api):
    phone.join(first, first.seats[1]).follow("Choose another game")
    phone.fill("Cy")
    phone.tap("Start")
    phone.sees("Only the host can change who plays")
    phone.tap("Start a new table", 4)
    assert (phone.game(api).names(), games_after(first)) == (["Cy", "Bo"], [])


@pytest.mark.parametrize("script", [True, False])
@pytest.mark.parametrize("door", ["the ending", "the start page"])
def test_a_host_who_is_filling_in_the_form_is_not_beaten_to_it(new_phone, first, door, script):
    host = new_phone(java_script_enabled=script).seated(first)
    if door == "the ending":
        host.follow("Choose another game")
        host.page.get_by_label("Which game?").select_option("runs")
    else:
        host.open("/new/runs")
    first.next_game(key=first.seats[1])
    host.tap("Start", 4)
    expected = [("match", "ended", []), ("runs", "in_progress", [4])]
    eventually(lambda: games_after(first) == expected)


@pytest.mark.parametrize("script", [True, False])
def test_a_hosts_game_with_no_turn_gives_way_and_says_so_until_the_next_roll(
    new_phone, first, script
):
    host = new_phone(java_script_enabled=script).seated(first)
    host.follow("Choose another game")
    host.sees("Which game?")
    theirs = first.next_game(variant="runs")
    theirs.rewrite([1, 2])
    host.tap("Start")
    host.sees("Another phone started the next game first")
    host.tap(3)
    host.has_on_screen(1, 2, 3)
    expect(host.page.locator("#notes")).to_be_hidden()
    assert games_after(first) == [("runs", "in_progress", [1, 2, 3])]


def test_two_rematches_with_one_set_up_are_one_game(phone, first):
    phone.join(first).go_offline()
    phone.tap("Rematch", 1, 2, 3)
    theirs = first.next_game()
    theirs.roll(1), theirs.roll(2)
    phone.context.set_offline(False)
    phone.sees("the same 2 rolls")
    phone.shows(1, 2, 3)
    assert games_after(first) == [("match", "in_progress", [1, 2, 3])]


def test_the_hosts_games_follow_one_that_is_finished(phone, first):
    play_next_game_offline(phone.join(first))
    phone.tap("Rematch", 5, 6)
    first.next_game().rewrite([1] * 5)
    phone.context.set_offline(False)
    phone.shows(5, 6)
    assert games_after(first) == [
        ("match", "finished", [1] * 5),
        ("no_match", "finished", WHOLE_GAME),
        ("no_match", "in_progress", [5, 6]),
    ]


@pytest.mark.parametrize(
    ("choice", "after"),
    [
        ("Wait until it is over", [("match", "finished"), ("no_match", "finished")]),
        ("Stop it, and add mine now", [("match", "ended"), ("no_match", "finished")]),
        ("Keep mine as a separate table", [("match", "in_progress")]),
    ],
)
def test_the_host_chooses_what_to_do_about_a_game_under_way(phone, first, api, choice, after):
    play_next_game_offline(phone.join(first))
    theirs = first.next_game()
    theirs.rewrite([4, 4])
    phone.context.set_offline(False)
    phone.sees("an unfinished game: Match, with Åse and Bo, at roll 2.")
    phone.tap(choice)
    if choice.startswith("Wait"):
        phone.page.reload()
        phone.sees("It is added to the table when Match is over.")
        theirs.rewrite([4] * 5)
    phone.shows(*WHOLE_GAME)
    assert values(phone.game(api).get()) == WHOLE_GAME
    assert [game[:2] for game in games_after(first)] == after
    assert values(theirs.get())[:2] == [4, 4]


def test_a_waiting_host_can_finish_the_other_game_on_the_same_phone(phone, first):
    play_next_game_offline(phone.join(first))
    first.next_game().rewrite([4, 4])
    phone.context.set_offline(False)
    phone.tap("Wait until it is over")
    phone.follow("Open that game")
    phone.shows(4, 4)
    phone.tap(5, 5, 5)
    eventually(lambda: games_after(first)[1:] == [("no_match", "finished", WHOLE_GAME)])


def test_a_guests_turns_for_a_game_that_was_swapped_away_raise_a_question(new_phone, first, api):
    host, guest = new_phone().join(first), new_phone().join(first, first.seats[1])
    play_next_game_offline(host)
    guest.tap("Rematch", "Log my rolls here")
    expect(guest.page.locator("#take")).to_be_hidden()
    guest.go_offline()
    guest.tap(6, 5)
    host.context.set_offline(False)
    host.shows(*WHOLE_GAME)
    guest.context.set_offline(False)
    guest.sees("Another game was chosen instead of this one")
    expect(guest.button("Drop my marked tap")).to_have_count(0)
    guest.tap("Keep mine as a separate table")
    guest.shows(6, 5)
    assert values(guest.game(api).get()) == [6, 5]


def test_a_hosts_game_that_a_guest_swapped_away_stays_at_the_table(new_phone, first):
    host, guest = new_phone().join(first), new_phone().join(first, first.seats[1])
    host.tap("Rematch")
    guest.follow("Go to the next game")
    host.go_offline()
    host.tap(*WHOLE_GAME, "Rematch", 5, 6)
    guest.follow("Choose another instead")
    guest.page.get_by_label("Which game?").select_option("runs")
    guest.tap("Start")
    guest.sees("make a run")
    expect(guest.page.locator("dialog[open]")).to_have_count(0)
    host.context.set_offline(False)
    host.tap("Mine was another game: add it after this one")
    host.shows(5, 6)
    assert [rolls for *_, rolls in games_after(first)] == [[], [], WHOLE_GAME, [5, 6]]


def test_a_game_that_release_2_left_refused_finds_its_place(phone, first):
    play_next_game_offline(phone.join(first))
    theirs = first.next_game()
    phone.page.evaluate(
        """other => {
            const name = Object.keys(localStorage).find(key => key.includes("queue.local"));
            const refusal = {code: "other_rematch", why: "", other};
            localStorage[name] = JSON.stringify({...JSON.parse(localStorage[name]), refusal});
        }""",
        theirs.id,
    )
    phone.context.set_offline(False)
    eventually(lambda: games_after(first)[1:] == [("no_match", "finished", WHOLE_GAME)])


def test_a_game_from_the_start_page_opens_while_the_one_before_it_waits(phone, first):
    play_next_game_offline(phone.join(first))
    theirs = first.next_game()
    theirs.rewrite([4, 4])
    phone.context.set_offline(False)
    phone.tap("Wait until it is over")
    phone.open("/new/runs").tap("Start", 1, 2)
    phone.sees("It is added to the table when Match is over.")
    theirs.end()
    phone.shows(1, 2)
    assert [rolls for *_, rolls in games_after(first)] == [[4, 4], WHOLE_GAME, [1, 2]]


def test_a_stopped_game_is_still_stopped_at_a_separate_table(phone, first, api):
    phone.join(first).go_offline()
    phone.tap("Next: No match", 1, 2)
    phone.unfold("More")
    phone.follow("Stop this game")
    phone.tap("Stop this game", "Rematch", 5, 6)
    first.next_game().rewrite([4, 4])
    phone.context.set_offline(False)
    phone.tap("Keep mine as a separate table")
    phone.shows(5, 6)
    assert values(phone.game(api).get()) == [5, 6] and len(games_after(first)) == 1


def choose_instead(host, variant, *names):
    host.follow("Choose another instead")
    host.page.get_by_label("Which game?").select_option(variant)
    host.fill(*names)
    host.tap("Start")


def test_a_game_that_the_host_chose_instead_is_one_with_the_same_game_elsewhere(phone, first):
    phone.join(first).go_offline()
    phone.tap("Rematch")
    choose_instead(phone, "no_match")
    phone.tap(*WHOLE_GAME)
    theirs = first.next_game(variant="no_match")
    for value in WHOLE_GAME:
        theirs.roll(value)
    phone.context.set_offline(False)
    phone.shows(*WHOLE_GAME)
    assert games_after(first) == [("no_match", "finished", WHOLE_GAME)]


def test_a_corrected_name_finds_its_person_in_another_phones_seating(phone, first):
    phone.join(first).go_offline()
    phone.follow("Choose another game")
    phone.fill("Bo", "Åse")
    phone.tap("Start")
    choose_instead(phone, "runs", "Bob")
    phone.tap_starting("Yes")
    phone.tap(1, 2)
    first.next_game().rewrite([1] * 5)
    phone.context.set_offline(False)
    phone.shows(1, 2)
    assert first.names() == ["Åse", "Bob"]


def test_a_separate_table_stays_in_the_group(phone, api):
    group = api.group()
    first = api.finished_game(group=group.id)
    play_next_game_offline(phone.open(f"/group/{group.id}/start").join(first))
    first.next_game().rewrite([4, 4])
    phone.context.set_offline(False)
    phone.tap("Keep mine as a separate table")
    phone.shows(*WHOLE_GAME)
    assert group.wins() == {"Åse": 2, "Bo": 1}
