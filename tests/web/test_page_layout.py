"""Getting about the page: long programs, hints, and a phone's screen."""

from playwright.sync_api import expect
from web.driving import figure, settled, sticking_out, tab, visit

PHONE = {"width": 360, "height": 740}


def test_a_long_program_scrolls_and_its_error_is_marked_on_its_line(page):
    lines = [f"X: {number}" for number in range(40)] + ["output X"]
    lines[9] = "X: NOPE"
    visit(page, source="anydice", anydice="")
    box = page.locator("#anydice")
    box.click()
    page.keyboard.insert_text("\n".join(lines))
    mark = page.locator(".editor:visible mark")
    expect(mark).to_have_text("NOPE")
    box.locator("..").hover()
    page.mouse.wheel(0, -2000)
    expect(mark).to_be_in_viewport()
    # A click on the mark must put the caret in the marked word.
    place = mark.bounding_box()
    page.mouse.click(place["x"] + place["width"] / 2, place["y"] + place["height"] / 2)
    assert box.evaluate("(box) => box.value.slice(0, box.selectionStart).split('\\n').length") == 10
    page.keyboard.press("Control+End")
    page.get_by_role("button", name="Go to line 10").click()
    expect(mark).to_be_in_viewport()


def test_hints_are_in_the_pages_own_words(page):
    visit(page, source="notation", notation="10000d100000")
    expect(page.locator(".problem:visible")).to_contain_text("by simulation")
    page.locator("#notation").fill("output 3d6")
    expect(page.locator("#rule-problem")).to_contain_text("under AnyDice")
    page.locator("#notation").fill("dd6")
    expect(page.locator(".editor:visible mark")).to_be_visible()
    expect(page.locator("#rule-problem")).not_to_contain_text("built-in")
    page.locator("#notation").fill("3d6>4")
    settled(page)
    assert "--" not in page.locator("main").inner_text()


def test_every_objective_on_offer_can_be_played_for(page):
    visit(page, target="total_effect.check", tab="best")
    words = [f"consequence == '{word}'" for word in ("none", "minor", "major")]
    expect(page.locator("#field-chips button")).to_have_text(["total", "success", *words, "effect"])
    page.locator("#field-chips").get_by_text("'major'").click()
    expect(figure(page, "best play")).to_have_text("25.93%")


def test_on_a_phone_the_result_stays_in_view_while_a_control_moves(page):
    page.set_viewport_size(PHONE)
    visit(page, target="real3d.base_values", show="control")
    slider = page.get_by_label("modifier slider")
    slider.scroll_into_view_if_needed()
    before = slider.bounding_box(), page.locator("#peek dd").first.text_content()
    slider.press("ArrowRight")
    expect(page.locator("#peek dd").first).to_have_text(f"{float(before[1]) - 1:.2f}")
    for part in (slider, page.locator("#peek svg"), page.locator("#peek dd").first):
        expect(part).to_be_in_viewport(ratio=0.95)
    assert slider.bounding_box() == before[0]


def test_every_view_fits_a_phone_in_the_dark(page):
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    visit(page, target="total_effect.gambit", roll=1, exact=1)
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    for name in ("Odds", "Heat map", "Sweep", "Best play", "Roll"):
        tab(page, name)
        settled(page)
        expect(page.locator(".asking" if name == "Roll" else "#chart svg")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360, name
        assert sticking_out(page, ".sheet :is(th, td)", ".sheet") == [], name
