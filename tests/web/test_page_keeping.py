"""The page loses nothing that was typed or set, and shares nothing that is not on screen."""

from playwright.sync_api import expect
from web.driving import figure, link, pick, settled, shared_link, tab, visit

PROGRAM = 'output 2d8 named "my own"'


def test_a_pasted_program_survives_back_and_a_new_tab(served_page):
    page = served_page
    visit(page, target="lumen.check")
    tab(page, "AnyDice")
    page.locator("#anydice").fill(PROGRAM)
    page.go_back()
    expect(page.locator("#picked")).to_be_visible()
    tab(page, "AnyDice")
    expect(page.locator("#anydice")).to_have_value(PROGRAM)
    other = page.context.new_page()
    other.goto("./")
    tab(other, "AnyDice")
    expect(other.locator("#anydice")).to_have_value(PROGRAM)


def test_text_that_an_example_or_a_link_replaced_can_be_brought_back(served_page):
    page = served_page
    visit(page, source="notation", notation="4dF")
    page.locator("#notation").fill("7d12kh2")
    page.locator("#notation-examples").get_by_text("3d6!").click()
    page.go_back()
    expect(page.locator("#notation")).to_have_value("7d12kh2")
    visit(page, source="notation", notation="d100")
    page.reload()
    page.locator("#earlier").get_by_text("7d12kh2").click()
    expect(page.locator("#notation")).to_have_value("7d12kh2")
    expect(page.locator("#earlier").get_by_text("d100")).to_be_visible()


def test_each_rule_keeps_its_settings_and_back_keeps_the_pins(served_page):
    page = served_page
    visit(page, target="total_effect.check", show="effect", p_advantage=2, c_price="succeed")
    tab(page, "Notation")
    page.locator("#pin").click()
    expect(page.locator(".pins li")).to_have_count(1)
    tab(page, "Gallery")
    expect(page.locator("#parameter-advantage")).to_have_value("2")
    pick(page, "lumen.check")
    expect(page.locator("#show")).to_have_value("")
    page.locator("#pin").click()
    expect(page.locator(".pins li")).to_have_count(2)
    page.go_back()
    expect(page.locator("#decision-price")).to_have_value("succeed")
    expect(page.locator("#show")).to_have_value("effect")
    expect(page.locator(".pins li")).to_have_count(2)


def test_a_link_has_no_text_from_editors_that_are_not_on_screen(served_page):
    page = served_page
    visit(page, target="real3d.run")
    for source, box, text in (("AnyDice", "#anydice", PROGRAM), ("Ability", "#abilities", '[Mine]\nharm = "low"')):
        tab(page, source)
        page.locator(box).fill(text)
    tab(page, "Notation")
    assert shared_link(page).partition("#")[2] == link(source="notation", notation="4d6kh3")
    page.reload()
    tab(page, "AnyDice")
    expect(page.locator("#anydice")).to_have_value(PROGRAM)


def test_a_saved_link_with_text_for_another_editor_opens_whole(served_page):
    page = served_page
    visit(page, target="lumen.check", anydice=PROGRAM)
    tab(page, "AnyDice")
    expect(figure(page, "mean")).to_have_text("9.00")


def test_a_setting_whose_parameter_is_gone_is_dropped_alone(served_page, server):
    def save(name):
        rule = f"def mine({name}: int = 0, sides: int = 4):\n    return roll(d(sides)).sum() + {name}\n"
        (server.folder / "own" / "saved.py").write_text(f"from dicewright import *\n@mechanic\n{rule}")

    page = served_page
    save("bonus")
    visit(page, target="saved.py:mine", p_bonus=3, p_sides=8, sweep="bonus", over="0..2")
    expect(figure(page, "mean")).to_have_text("7.50")
    save("edge")
    expect(page.locator("#dropped")).to_contain_text("no parameter bonus, so its setting of 3 was dropped")
    expect(figure(page, "mean")).to_have_text("4.50")
    tab(page, "Sweep")
    settled(page)
    expect(page.locator("#sweep")).to_have_value("edge")
    expect(page.locator("#problem")).to_be_hidden()


def test_a_file_that_is_broken_at_start_is_told_of(capfd, start_server, open_page, tmp_path, eventually):
    (tmp_path / "broken.py").write_text("def (")
    page, printed = open_page(start_server("broken.py").address), []
    page.goto("./")
    expect(page.locator("#broken-files")).to_contain_text("broken.py cannot be used: this is not valid Python")
    eventually(lambda: printed.append(capfd.readouterr().err) or "broken.py, line 1" in "".join(printed))
    (tmp_path / "broken.py").write_text("from dicewright import mechanic\none = mechanic(lambda: 1)\n")
    expect(page.locator("#broken-files")).to_be_empty()
