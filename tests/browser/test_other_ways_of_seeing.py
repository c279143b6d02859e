"""The pages on the smallest phone, in high contrast and in print, and links from a chat."""

import io
import os

import pytest
from PIL import Image
from playwright.sync_api import expect

from onedie.wording import page_texts
from tests.support.api import TWO, higher, lower
from tests.support.plays import NAMES

SMALLEST = {"viewport": {"width": 320, "height": 568}}
HIGH_CONTRAST = {"forced_colors": "active", "color_scheme": "dark"}
SHORT = {"house_rules": {"rolls_per_player": 2}}


def states_with_questions(phone, api, words):
    """Leads the phone through the questions and notices, and yields the name of each state."""
    choices = words["choices"]

    def while_offline(taps, meanwhile):
        phone.go_offline()
        phone.tap(*taps)
        meanwhile()
        phone.context.set_offline(False)

    game = api.game("long_shot", players=NAMES, rolls=[4, higher(6)])
    phone.join(game).press(5)
    yield "face before the guess"
    while_offline([words["higher"]], lambda: game.roll(**lower(2)))
    phone.sees(words["use_my_guess"])
    yield "late guess"
    taps = [words["higher"], 3, words["higher"], 5, words["lower"], 1]
    while_offline(taps, lambda: [game.roll(**higher(value)) for value in (3, 4)])
    phone.sees(choices["add_all"])
    yield "conflict"
    phone.tap(choices["drop_all"])
    yield "discarding"

    first = api.finished_game()
    phone.join(first)
    while_offline([words["rematch"], 1, 2], lambda: first.next_game(variant="runs").rewrite([1, 2]))
    phone.sees(choices["wait"])
    yield "game in the way"
    phone.tap(choices["wait"])
    yield "waiting for that game"

    game = api.game("match", players=TWO, rolls=[1, 1, 2], **SHORT)
    phone.join(game)
    while_offline([3, 4, words["rematch"], 6], lambda: game.roll(5))
    phone.sees(choices["add_as_next"])
    yield "conflict in the game before"

    game = api.game("match", players=TWO, rolls=[1, 1, 2, 2], **SHORT)
    phone.join(game).go_offline()
    phone.unfold(words["more"])
    phone.follow(words["stop_game"])
    while_offline([words["stop_game"]], lambda: game.roll(3))
    phone.sees(choices["stop_anyway"])
    yield "late stop"

    first = api.finished_game()
    phone.join(first, first.seats[1]).go_offline()
    phone.tap(words["rematch"])
    yield "own table"
    phone.context.set_offline(False)
    swapped = first.next_game()
    swapped.end(), swapped.next_game()
    phone.open(f"/play/{swapped.id}").sees(words["was_swapped"])
    yield "swapped away"

    game = api.game("match", players=TWO, rolls=[1, 2])
    phone.join(game, game.seats[1]).context.route("**/take", lambda route: None, times=1)
    phone.tap(words["log_mine"])
    yield "busy"
    phone.page.reload()
    phone.tap(words["log_mine"], 5)
    phone.press(5)
    yield "double tap"

    first = api.finished_game()
    phone.join(first).follow(words["another_game"])
    phone.page.locator("#player1").fill("Bob")
    phone.tap(words["start"])
    yield "changed name"
    first.next_game().rewrite([1, 2])
    phone.open("/new/cross_off").sees(words["stop_and_carry"])
    yield "unfinished game"
    phone.follow(words["how_to_play"])
    yield "how to play"
    phone.page.locator(".how [data-variant=cross_off] .paper").scroll_into_view_if_needed()
    yield "cross off"
    phone.open("/how-to-play?variant=long_shot").page.locator(".paper").first.hover()
    yield "how to play as a page"
    yield phone.open() and "start page"


@pytest.mark.parametrize(
    ("language", "colours"),
    [("en", {}), ("nb", {}), ("en", HIGH_CONTRAST)],
    ids=["en", "nb", "high contrast"],
)
def test_each_question_fits_the_smallest_phone_and_is_accessible(new_phone, api, language, colours):
    phone = new_phone(locale=language, **SMALLEST, **colours)
    for state in states_with_questions(phone, api, page_texts(language)):
        phone.settles()
        if folder := os.environ.get("SCREENSHOTS"):
            name = "contrast" if colours else language
            phone.page.screenshot(path=f"{folder}/{name} {state}.png")
        phone.is_accessible(state)
        assert phone.page.evaluate("document.documentElement.scrollWidth") == 320, state
        needed = "#conflict button, #question button, #notes, #queued, #logging, #pad button"
        for part in phone.page.locator(needed).filter(visible=True).all():
            expect(part, state).to_be_in_viewport(ratio=0.95)


def shades(picture):
    """The darkest and the lightest grey in a screenshot, away from its edges."""
    image = Image.open(io.BytesIO(picture)).convert("L")
    width, height = image.size
    return image.crop((width // 4, height // 4, width * 3 // 4, height * 3 // 4)).getextrema()


@pytest.mark.parametrize("scheme", ["dark", "light"])
def test_the_faces_and_the_boards_legend_show_in_high_contrast(new_phone, api, scheme):
    phone = new_phone(forced_colors="active", color_scheme=scheme)
    darkest, lightest = shades(phone.join(api.game()).settles().button(5).screenshot())
    assert lightest - darkest > 200

    group = api.group()
    api.finished_game(group=group.id)
    page = phone.open(f"/group/{group.id}").page
    colour = "([at, part, name]) => getComputedStyle(document.querySelector(at), part)[name]"
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/board {scheme}.png", full_page=True)
    background = page.evaluate(colour, ["#scores .card", None, "backgroundColor"])
    for series in ("counted", "fair"):
        key = page.evaluate(colour, [f".key .{series}", "::before", "backgroundColor"])
        assert key == page.evaluate(colour, [f".bars .{series}", None, "stroke"]) != background


@pytest.mark.parametrize("throws", [30, 41])
def test_printing_a_four_player_game_shows_every_roll_and_no_button(new_phone, api, throws):
    rolls = ([1, 2, 3, 6] * 11)[:throws]
    phone = new_phone(**SMALLEST, color_scheme="dark").join(api.game(players=NAMES, rolls=rolls))
    phone.shows(*rolls)
    phone.page.emulate_media(media="print")
    if folder := os.environ.get("SCREENSHOTS"):
        phone.page.pdf(path=f"{folder}/{throws} rolls.pdf")
    rows = [row.bounding_box() for row in phone.page.locator("#paper tbody tr").all()]
    paper = phone.page.locator("#paper").bounding_box()
    page_height = phone.page.evaluate("document.body.offsetHeight")
    assert (
        paper["y"] <= rows[0]["y"] and rows[-1]["y"] < paper["y"] + paper["height"] <= page_height
    )
    expect(phone.page.locator("button, .button").filter(visible=True)).to_have_count(0)
    expect(phone.page.locator("body")).to_have_css("color", "rgb(38, 34, 28)")


@pytest.mark.parametrize("mark", [".", ")", "),", "%29", "»"])
def test_a_link_with_a_key_opens_with_the_punctuation_after_it(phone, api, mark):
    game, group = api.game(players=TWO), api.group()
    phone.open(f"/join/{game.id}#{game.seats[1]}{mark}").sees("You are Bo")
    phone.open(f"/play/{game.id}{mark}").sees("You are Bo")
    phone.open(f"/group/{group.id}/join#{group.key}{mark}").sees("Settings")
