"""The page's layout: long programs, and a phone's screen."""

from playwright.sync_api import expect
from web.driving import on_one_back_end, settled, sticking_out, tab, visit

PHONE = {"width": 360, "height": 740}


@on_one_back_end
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


@on_one_back_end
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


@on_one_back_end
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
