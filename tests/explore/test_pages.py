"""The pages, as a reader uses them."""

import re

import pytest
from support import PUBLISHED

import unriddle

expect = pytest.importorskip("playwright.sync_api").expect
expect.set_options(timeout=60_000)  # only a failure waits that long

QUICK = {"memory": {"turns": [2020]}}
ANSWERS = {"factory": "33", "octopus": "1656", "marbles": "2 of", "bricks": "7", "memory": "436"}
MARKUP = "</title></script><img src=x><b id=bold>\"'&amp; {style} <!--"


def press(page, *names):
    """Press buttons from the keyboard."""
    for name in names:
        page.get_by_role("button", name=name, exact=True).press("Enter")


def enter(page, label, text):
    field = page.get_by_label(label, exact=True)
    field.fill(text)
    field.press("Enter")


def says(page, card, text):
    expect(page.locator(f"{card} .status").first).to_contain_text(text)


def pixels(page, selector):
    return page.locator(selector).evaluate("canvas => canvas.toDataURL()")


@pytest.mark.parametrize("puzzle", PUBLISHED)
def test_a_page_fits_a_phone_and_gives_explains_hints_before_its_answers(puzzle, tab, visit):
    tab.set_viewport_size({"width": 340, "height": 700})
    tab.emulate_media(color_scheme="dark")
    page = visit(puzzle, PUBLISHED[puzzle], title=MARKUP, **QUICK.get(puzzle, {}))
    assert page.evaluate("document.documentElement.scrollWidth") == 340
    assert page.locator("html").get_attribute("data-theme") == "dark"
    assert page.title() == f"{puzzle.title()}: {MARKUP}"
    assert page.locator("hgroup p").inner_text().startswith(MARKUP)
    assert not page.locator("img, #bold, .hints p").count()
    assert page.locator(".opening div p").first.inner_text().count(". ") == 1  # two sentences
    press(page, "Show a hint", "Next hint", "Next hint", "Next hint")
    ladder = " ".join(unriddle.explain(puzzle, PUBLISHED[puzzle], hint=True).split())
    hints = page.locator(".hints li p").all_inner_texts()
    assert [hint in ladder for hint in hints] == [True] * 4
    assert not page.locator(".answers").inner_text()
    page.keyboard.press("Enter")  # the focus has moved to the last button
    assert ANSWERS[puzzle] in page.locator(".answers").inner_text()


@pytest.mark.parametrize("puzzle", PUBLISHED)
def test_every_control_has_a_name_and_takes_the_keyboards_focus(puzzle, visit):
    page = visit(puzzle, PUBLISHED[puzzle], **QUICK.get(puzzle, {}))
    controls = page.locator("button, input, canvas.grid, .tower, .tree, .scatter, [aria-selected]")
    faults = controls.evaluate_all("""nodes => nodes.filter((node) => {
        if (!node.checkVisibility({ visibilityProperty: true })) return false;
        node.focus();
        const name = node.ariaLabel || node.textContent || node.labels?.[0]?.textContent;
        return !name || node.tabIndex < 0 || document.activeElement !== node;
    }).map((node) => node.outerHTML)""")
    assert (faults, controls.count() > 9) == ([], True)


@pytest.mark.parametrize("puzzle", ["factory", "marbles"])
def test_a_list_shows_its_answers_whole_at_any_width(puzzle, visit):
    page = visit(puzzle, unriddle.generate(puzzle, size=30))
    press(page, "Show the answers")
    hidden = {}
    for width in (340, 900, 1100, 1250):
        page.set_viewport_size({"width": width, "height": 700})
        hidden[width] = page.locator(".picker").evaluate("it => it.scrollWidth - it.clientWidth")
    assert set(hidden.values()) == {0}, hidden


def test_a_long_complaint_does_not_widen_the_page(tab, visit):
    tab.set_viewport_size({"width": 340, "height": 700})
    page = visit("bricks", PUBLISHED["bricks"])
    enter(page, "Line", "1e99")
    expect(page.locator(".complaint")).to_contain_text("There is no brick on line 1000")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_factory(visit):
    page = visit("factory", PUBLISHED["factory"] + "(0,1) {1,2}\n", item=1)
    keys = page.locator(".key")
    for key in (0, 1, 2):
        keys.nth(key).press("Space")
    says(page, ".machine", "Reached in 3 presses: 1 more than the least")
    press(page, "Part 2: counters", "\N{MULTIPLICATION SIGN}10")
    keys.first.click()
    says(page, ".machine", "Counter 3 is overshot by 3")
    press(page, "Undo")
    says(page, ".machine", "4 to go")
    press(page, "The echelon form", "Try them")
    says(page, ".elimination", "That is the echelon form")
    enter(page, "x₃", "9")
    says(page, ".freedom", "is negative.")
    enter(page, "x₃", "0")
    press(page, "Press these")
    says(page, ".machine", "Reached in 11 presses: 1 more than the least")
    press(page, "Show a best way")
    says(page, ".machine", "Reached in 10 presses, and no fewer")
    assert page.locator("tr[aria-selected] td").all_inner_texts()[-2:] == ["·", "10"]
    press(page, "Buttons")
    assert page.locator(".picker td:first-child").all_inner_texts() == ["4", "3", "2", "1"]
    page.locator("tr[aria-selected]").press("Home")
    says(page, ".machine", "This cannot be done")


def test_octopus(visit):
    page = visit("octopus", PUBLISHED["octopus"], item=1)
    assert "195" not in page.locator("main").inner_text()
    press(page, "Next wave")
    says(page, ".stage", "Step 2, wave 1 of")
    press(page, "Step forward")
    says(page, ".stage", "In step 2, 35 cells flash")
    press(page, "To synchrony")
    says(page, ".stage", "In step 195, every cell flashes")
    energy = pixels(page, ".grid")
    press(page, "Rhythm")
    assert pixels(page, ".grid") != energy
    press(page, "Energy", "Step back")
    says(page, ".stage", "In step 194,")
    enter(page, "Go to step", "1e18")
    total = unriddle.solve("octopus", PUBLISHED["octopus"], steps=10**18).part1
    expect(page.locator(".stat").last).to_contain_text(f"{total:,}")

    page.locator(".grid").click(position={"x": 20, "y": 20})
    page.keyboard.press("ArrowRight")
    page.keyboard.press("9")
    edited = unriddle.solve("octopus", "59" + PUBLISHED["octopus"][2:])
    says(page, ".fate", f"repeats every {edited.period} steps from step {edited.transient}")
    press(page, "Undo the edits", "Play")
    expect(page.locator(".stat b").first).not_to_have_text(re.compile("^[01]$"))
    press(page, "Pause")
    says(page, ".fate", "The grid first flashes as one in step 195")


def test_marbles(visit):
    page = visit("marbles", PUBLISHED["marbles"] + f"1 1 {3 * 2**58 - 2}\n", item=1)
    for basket in (0, 1):
        page.locator(".basket").nth(basket).press("Enter")
    assert [bowl.locator("i").count() for bowl in page.locator(".bowl").all()] == [12, 1, 11]
    assert not page.evaluate("document.getAnimations().length")
    moves = unriddle.solve("marbles", "12 1 11").cases[0].moves
    press(page, *["Next best move"] * moves)
    says(page, ".game", f"Equal in {moves + 1} moves: {moves - 2} more than the least")
    press(page, "Undo", "Reset", *["Next best move"] * 3, *["One move further"] * 3)
    says(page, ".game", "Equal in 3 moves, and no fewer")
    assert page.locator(".best text").all_text_contents() == ["6 7 11", "4 6 14", "4 8 12", "8 8 8"]
    assert page.locator(".graph .way").count() == 3
    page.locator(".picker tbody tr").nth(2).click()
    says(page, ".game", "impossible: the equal share, 6, is not the gcd, 1, times a power of two")
    page.keyboard.press("ArrowDown")
    press(page, "Next best move")
    assert str(3 * 2**58 - 3) in page.locator(".basket b").all_inner_texts()


def test_bricks(visit):
    page = visit("bricks", PUBLISHED["bricks"], item=4)
    assert page.locator(".facts button").all_inner_texts() == ["2", "3", "6"]
    press(page, "Pull it out")
    says(page, ".brick", "Nothing falls")
    enter(page, "Line", "8")
    expect(page.locator(".complaint")).to_have_text("There is no brick on line 8.")
    page.locator(".tree").press("ArrowDown")
    at_rest = pixels(page, ".tower")
    press(page, "Pull it out")
    says(page, ".brick", "Without it, 6 others fall")
    assert pixels(page, ".tower") != at_rest
    press(page, "Put it back", "Watch it settle")
    assert pixels(page, ".tower") == at_rest  # at once, since motion is reduced

    # From every side, a click finds the brick that is drawn there.
    find_amber = """canvas => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const { data, width } = copy.getImageData(0, 0, canvas.width, canvas.height);
        const found = [];
        for (let at = 0; at < data.length; at += 4) {
            if (data[at] === 0xf5 && data[at + 1] === 0xac) found.push(at / 4);
        }
        const at = found[found.length >> 1];
        return { x: at % width, y: Math.floor(at / width) };
    }"""
    for _ in range(3):
        enter(page, "Line", "7")
        position = page.locator(".tower").evaluate(find_amber)
        enter(page, "Line", "1")
        page.locator(".tower").click(position=position)
        expect(page.locator(".brick h2")).to_have_text("Brick 7")
        for _ in range(7):
            page.keyboard.press("ArrowLeft")


def test_the_pile_falls_in_motion_unless_asked_to_be_still(tab, visit):
    tab.emulate_media(reduced_motion="no-preference")
    page = visit("bricks", PUBLISHED["bricks"])
    pictures = page.evaluate("""async () => {
        const [tower, seen] = [document.querySelector(".tower"), new Set()];
        document.querySelector(".brick .primary").click();
        for (let frame = 0; frame < 3; frame++) {
            await new Promise((go) => setTimeout(() => requestAnimationFrame(go), 100));
            seen.add(tower.toDataURL());
        }
        return seen.size;
    }""")
    assert pictures > 1


def test_memory(visit):
    page = visit("memory", "0,3,6", turns=[1])
    press(page, "Next turn")
    says(page, "main", "Turn 5 says 3, because 0 was said on turns 4 and 1")
    assert page.locator(".paired .said").all_text_contents() == ["0", "0"]
    enter(page, "Go to turn", "2,020")
    says(page, "main", "Turn 2,020 says 436")
    expect(page.locator(".strip .gap")).to_have_text("436 back")
    whole = pixels(page, ".scatter")
    press(page, "Zoom in")
    assert pixels(page, ".scatter") != whole
    enter(page, "Start with", "3, 1, 2")
    says(page, "main", "Turn 2,020 says 1836")
    enter(page, "Start with", "<b>")
    expect(page.locator(".complaint").first).to_contain_text("Type whole numbers")


def test_a_notebook_shows_the_page_in_a_frame(tab):
    tab.goto("about:blank")
    tab.set_content(unriddle.explore("marbles", "6 7 11", title=MARKUP)._repr_html_())
    frame = tab.frame_locator("iframe")
    press(frame, "Next best move")
    assert frame.locator(".basket b").all_inner_texts() == ["6", "14", "4"]
    assert not tab.locator("img, #bold").count()


def test_a_stopped_search_still_gives_a_page_that_says_so(visit):
    with pytest.raises(unriddle.LimitError) as stop:
        unriddle.explore("marbles", "129 172 864691128455134931", time_limit=0.01)
    page = visit(stop.value.partial)
    press(page, "Next best move")
    says(page, ".game", "unproved")
