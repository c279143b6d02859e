import pytest
from playwright.sync_api import expect


def upload(phone, content):
    file = {"name": "rolls.csv", "mimeType": "text/csv", "buffer": content.encode()}
    phone.page.get_by_label("Or a file").set_input_files(file)
    phone.tap("Read the rolls")


@pytest.fixture
def box(phone):
    phone.expects_failed_requests = True
    phone.open().unfold("Paste or upload rolls")
    return phone.page.get_by_label("Rolls, as you")


def test_pasted_rolls_are_shown_before_the_game_starts(phone, box):
    box.fill("\n2 3\n7")
    phone.tap("Read the rolls")
    phone.sees("Line 3")
    expect(box).to_have_value("\n2 3\n7")
    box.fill("2 3 1")
    phone.tap("Read the rolls")
    phone.sees("3 rolls were read")
    phone.page.get_by_label("Which game?").select_option("runs")
    phone.tap("Start")
    phone.sees("2 3 1 make a run")


def test_the_names_and_the_game_outlast_a_mistake_in_the_text_and_back(phone, box, api):
    upload(phone, "2 3 1")
    phone.page.get_by_label("Which game?").select_option("sevens")
    phone.fill("Åse", "Bo")
    phone.unfold("Edit the text")
    for text in ("2 3 9", "2 3 4"):
        box.fill(text)
        phone.tap("Read the rolls")
    phone.page.get_by_label("Player 3").fill("Cy")
    phone.tap("Start")
    assert phone.game(api).names() == ["Åse", "Bo", "Cy"]
    phone.page.go_back()
    expect(phone.page.get_by_label("Player 3")).to_have_value("Cy")
    phone.tap("Start")
    game = phone.game(api)
    assert (game.names(), game.get()["variant"]) == (["Åse", "Bo", "Cy"], "sevens")


def test_a_refused_line_is_shown_by_its_number_and_the_corrected_file_is_taken(phone, box):
    upload(phone, "3\n" * 60 + "7\n" + "3\n" * 30)
    phone.sees("Line 61")
    expect(box).to_be_focused()
    assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == "7"
    numbers = phone.page.locator(".numbered pre")
    for part in (box, numbers):
        assert part.evaluate("part => Math.round(part.scrollTop / 24)") == 57
    upload(phone, "3\n" * 91)
    phone.sees("91 rolls were read")


def test_the_player_taps_the_column_and_can_change_it(phone, box, api):
    upload(phone, "Red,<b>Blue</b>\n3,5\n2,6")
    phone.tap_starting("Red")
    phone.sees("2 rolls were read")
    phone.tap_starting("<b>Blue")
    expect(phone.page.locator(".columns button").last).to_have_attribute("aria-pressed", "true")
    phone.page.get_by_label("Which game?").select_option("runs")
    phone.tap("Start")
    phone.shows(5, 6)


def test_a_photo_of_megabytes_leaves_the_form(phone, box):
    upload(phone, "1" * 8_000_000)
    phone.sees("256 KiB")
    upload(phone, "1 2")
    phone.sees("2 rolls were read")


def test_a_line_for_each_player_is_dealt_out_and_outlasts_back(phone, box, api):
    box.fill("Start: 3\nÅse: 4 2\n<i>Bo: 5 1")
    phone.tap("Read the rolls")
    expect(box).not_to_be_focused()
    phone.tap("One for each player")
    expect(phone.page.locator(".thrown small")).to_have_text(["Opening", *["Åse", "<i>Bo"] * 2])
    expect(phone.page.get_by_label("Player 2")).to_have_value("<i>Bo")
    phone.page.get_by_label("Which game?").select_option("sevens")
    phone.tap("Start")
    phone.shows(3, 4, 5, 2, 1)
    phone.page.go_back()
    phone.page.get_by_label("Who starts?").select_option(label="<i>Bo")
    phone.sees("in the order that you have chosen")
    expect(phone.page.locator(".thrown")).to_be_hidden()
    phone.tap("Start")
    phone.shows(3, 5, 4, 1, 2)
    assert phone.game(api).names() == ["Åse", "<i>Bo"]


def test_a_roll_out_of_turn_is_pointed_at(phone, box):
    upload(phone, "Player,Roll\nStart,3\nÅse,4\nBo,5\nBo,2\nÅse,1")
    phone.page.get_by_label("Which game?").select_option("sevens")
    phone.tap("Start")
    phone.sees("Line 5")
    assert box.evaluate("box => box.value.slice(box.selectionStart, box.selectionEnd)") == "Bo,2"
    expect(box).to_be_visible()


def test_much_that_is_passed_over_leaves_the_form_on_the_screen(phone, box):
    notes = "".join(
        f"{1 + n % 6},{['Åse', 'Bo'][n % 2]},x\n# {'a note ' * 30}\n" for n in range(201)
    )
    upload(phone, f"Roll,Player,Other\n{notes}")
    expect(phone.page.get_by_label("Which game?")).to_be_in_viewport()
