"""Each puzzle's page, as a reader uses it. `Tab` adds the checks for all, after every act."""

import re

import pytest
from support import PUBLISHED, ROOT

import unriddle

TIMES = "\N{MULTIPLICATION SIGN}"
HIDDEN = "\N{MIDDLE DOT}"
# The places of a canvas's pixels that pass a test of their red, green and blue.
FIND_PIXELS = """((canvas, test) => {
    const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data, width, height } = copy.getImageData(0, 0, canvas.width, canvas.height);
    const found = [];
    for (let at = 0; at < width * height; at++) {
        if (data[4 * at + 3] && test(data[4 * at], data[4 * at + 1], data[4 * at + 2])) {
            found.push([(at % width) / width, Math.floor(at / width) / height]);
        }
    }
    return found;
})"""
AMBER = "(r, g, b) => (r === 0xf5 && g === 0xac) || (r === 0xff && g === 0xc5)"


def row(place):
    return f".picker tbody tr:nth-child({place})"


def sample(puzzle):
    return (ROOT / f"examples/inputs/{puzzle}.txt").read_text()


def amber_point(page):
    """Return a point on the picked brick's top, as shares of the picture's sides, or None."""
    found = f"{FIND_PIXELS}(watch.find('.tower'), {AMBER})"
    return page.run(f"((all) => all[all.length >> 1] ?? null)({found})")


def test_factory(visit):
    page = visit("factory", PUBLISHED["factory"] + "(0,1) {1,2}\n", item=1)
    page.tap(".key", ".key:nth-of-type(2)")
    page.keys("Tab", "Space")
    page.says(".machine", "Reached in 3 presses: 1 more than the least")
    page.tap(row(1), row(2), row(1))
    page.says(".machine", "Reached in 3 presses")
    page.tap("Part 2: counters", f"{TIMES}10", ".key")
    page.says(".machine", "Counter 3 is overshot by 3")
    page.tap_in_place("Undo", 1)
    page.says(".machine", "4 to go")
    page.tap("The echelon form", "Try them")
    page.says(".elimination", "That is the echelon form")
    for typed, verdict in [
        ("9", "is negative."),
        ("0", "All are whole"),
        ("1.5", "so it is whole"),
    ]:
        page.enter("x₃", typed)
        page.says(".freedom", verdict)
    assert page.property("Press these", "ariaDisabled") == "true"
    page.type("x₃", "0")
    page.tap("Press these")
    page.says(".machine", "Reached in 11 presses: 1 more than the least")
    page.tap("Show a best way")
    page.says(".machine", "Reached in 10 presses, and no fewer")
    assert page.texts("tr[aria-selected] td")[-2:] == [HIDDEN, "10"]
    page.tap("Buttons")
    assert page.texts(".picker td:first-child") == ["4", "3", "2", "1"]
    page.tap(row(3))
    assert page.texts(".cover button") == ["Try them"]
    page.keys("Home")
    page.allow_answers()
    page.tap("Show a best way")
    page.says(".machine", "This cannot be done")


def test_a_list_is_sorted_by_its_answers_once_they_show(visit):
    text = unriddle.generate("factory", size=8)
    page = visit("factory", text)
    page.tap("Part 2")
    assert page.texts(".picker td:first-child") == list("12345678")
    page.reveal()
    fewest = sorted(sum(each.presses) for each in unriddle.solve("factory", text).machines)
    assert page.texts(".picker td:last-child") == list(map(str, fewest))


def test_no_step_of_any_elimination_cuts_a_digit(tab):
    lines = sorted(sample("factory").splitlines(), key=len)
    page = tab.visit("factory", "\n".join(lines[-60::12]), width=390)
    script = """[...document.querySelectorAll(".picker tbody tr")].flatMap((row) => {
        row.click();
        const [next, faults] = [watch.find("Next step"), []];
        for (; next.ariaDisabled !== "true"; next.click()) faults.push(watch.faults());
        return faults;
    })"""
    faults = page.run(script)
    assert len(faults) > 50
    assert not any(faults)


@pytest.mark.parametrize("width", [340, 900])
def test_the_largest_machines_and_cases_fit(width, tab):
    wide = " ".join(f"({at},{at + 1})" for at in range(31)) + " (0) {" + "2," * 31 + "1}"
    long = f"(0) (0,1) (1) {{{10**29 + 1},{10**29}}}"
    page = tab.visit("factory", f"{wide}\n{long}\n(0) {{7654321}}\n", item=1, width=width)
    page.reveal()
    page.tap("Next step", row(2), "Show a best way", "The echelon form", "Part 2")
    assert f"=\N{NO-BREAK SPACE}{10**29}" in page.texts(".equations")[0] or width > 340
    cases = ["1234567 2345678 3456789", f"{10**29} {2 * 10**29} {3 * 10**29}", "1 3 " * 6]
    page = tab.visit("marbles", "\n".join(cases), item=1, width=width)
    for place in (1, 2, 3):
        page.tap(row(place), "One move further")
    page.reveal()


def test_octopus(visit):
    page = visit("octopus", PUBLISHED["octopus"], item=1)
    page.tap_in_place("Next wave", 2)
    page.says(".stage", "Step 2, wave 2 of")
    assert page.is_in_view(".stage .status")
    assert page.is_in_view(".grid") or not page.is_phone
    page.run("watch.find('Step forward').scrollIntoView()")
    page.tap("Step forward")
    page.says(".stage", "In step 2, 35 cells flash")
    assert page.is_in_view(".stage .status")
    secret = page.allow_answers()
    page.tap("To synchrony")
    page.says(".stage", "In step 195, every cell flashes")
    energy = page.pixels(".grid")
    page.tap("Rhythm")
    assert page.pixels(".grid") != energy
    page.tap("Energy", "Step back")
    page.says(".stage", "In step 194,")
    page.enter("Go to step", "1e18")
    total = unriddle.solve("octopus", PUBLISHED["octopus"], steps=10**18).part1
    page.shows(".stat:last-child", f"{total:,}")

    page.tap_at(page.aim(".grid", 0.08, 0.08))
    page.keys("Right")
    page.secret = secret  # an edit makes a new puzzle
    page.keys("9")
    edited = unriddle.solve("octopus", "59" + PUBLISHED["octopus"][2:])
    page.reveal()
    page.says(".fate", f"repeats every {edited.period} steps from step {edited.transient}")
    assert page.texts(".answers p")[1:] == str(edited).splitlines()
    page.tap("Undo the edits", "Play")
    page.wait_for("watch.texts('.stat b')[0] > 1")
    page.tap("Pause")
    page.shows(".answers", "Part 2: 195")


def test_a_digit_goes_to_the_cell_that_was_picked_and_the_grid_can_be_copied(visit):
    page = visit("octopus", "111\n111\n111\n")
    for share, digit in [(0.25, "7"), (0.5, "44"), (0.75, "3")]:
        page.tap_at(page.aim(".grid", share, share))
        assert page.property("Starts at", "value") == "1"
        page.tap("Starts at")
        page.keys(digit)
    page.tap("Copy as an input")
    assert page.property("The grid as an input", "value") == "711\n111\n113\n"
    vermilion = "(r, g, b) => r > 180 && g < 130 && b < 80"
    marks = page.run(f"{FIND_PIXELS}(watch.find('.grid'), {vermilion})")
    assert {down > 0.5 for _, down in marks} == {False, True}
    page.tap("Undo the edits")
    assert not page.run(f"{FIND_PIXELS}(watch.find('.grid'), {vermilion})")
    assert not page.texts(".copied")


def test_a_late_step_of_an_edited_grid_is_reached_when_its_cycle_is_found(tab):
    page = tab.visit("octopus", PUBLISHED["octopus"])
    page.tap_at(page.aim(".grid", 0.08, 0.08))
    # All in one task, with a clock that ends each slice of the search at once.
    page.driver.execute_script(
        """ let time = 0;
            performance.now = () => (time += 100);
            watch.find("Start higher").click();
            const jump = watch.find("Go to step");
            jump.value = "1e9";
            jump.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter" }));
            window.refusal = watch.texts(".flashes .complaint")[0];
            delete performance.now;"""
    )
    assert "It will go on if" in page.run("window.refusal")
    total = unriddle.solve("octopus", "6" + PUBLISHED["octopus"][1:], steps=10**9).part1
    page.shows(".stat:last-child", f"{total:,}")
    page.says(".stage", "In step 1,000,000,000,")
    assert not any(page.texts(".complaint"))


def test_marbles(visit):
    page = visit("marbles", PUBLISHED["marbles"] + f"1 1 {3 * 2**58 - 2}\n0 0 3\n", item=1)
    page.tap(".basket")
    page.keys("Tab", "Enter")
    bowls = page.run("[...document.querySelectorAll('.bowl')].map((each) => each.children.length)")
    assert bowls == [12, 1, 11]
    assert not page.run("document.getAnimations().length")
    page.tap(row(5), row(1))
    moves = unriddle.solve("marbles", "12 1 11").cases[0].moves
    page.tap_in_place("Next best move", moves)
    page.says(".game", f"Equal in {moves + 1} moves: {moves - 2} more than the least")
    page.tap("Undo", "Reset", *["Next best move"] * 3, *["One move further"] * 3)
    page.says(".game", "Equal in 3 moves, and no fewer")
    assert page.texts(".state.best") == ["6 7 11", "4 6 14", "4 8 12", "8 8 8"]
    assert page.run("watch.find('.way').getAttribute('d')").count("M") == 3
    assert page.is_in_view(".state.here")
    page.tap(row(4), "Next best move")
    assert str(3 * 2**58 - 3) in page.texts(".basket b")
    page.tap(row(3), ".basket", ".basket + .basket")
    page.allow_answers()
    page.tap("Next best move")
    page.says(".game", "impossible: the equal share, 6, is not the gcd, 1, times a power of two")
    assert page.texts(".picker td:last-child") == ["3", HIDDEN, "none", HIDDEN, HIDDEN]


def test_picking_a_row_moves_no_cell_of_the_list(tab):
    page = tab.visit("marbles", "5 6 7\n1234567 2345678 3456789\n6 7 11", item=1, width=390)
    sizes = """[...document.querySelectorAll(".picker td")]
        .map((cell) => [cell.offsetWidth, cell.offsetHeight])"""
    before = page.run(sizes)
    page.tap(row(2))
    assert page.run(sizes) == before


def test_the_search_keeps_its_newest_state_in_view(tab):
    page = tab.visit("marbles", "129 172 83", width=390)
    newest = """(() => {
        const state = [...document.querySelectorAll(".state:not(.unseen)")].at(-1);
        const { x, y, width, height } = state.getBoundingClientRect();
        return document.elementFromPoint(x + width / 2, y + height / 2) === state;
    })()"""
    for _ in range(6):
        page.tap("One move further")
        assert page.run(newest)


def test_bricks(visit):
    page = visit("bricks", PUBLISHED["bricks"].replace("0,0,4~0,2,4", "0,2,4~0,0,4 <- D"), item=4)
    assert page.property("See through", "ariaPressed") == "false"
    assert page.texts(".facts dd")[0] == "0,2,4~0,0,4 <- D"
    assert page.texts(".facts button") == ["2", "3", "6"]
    page.enter("Line", "1e99")
    page.shows(".complaint", "There is no brick on line 1000")
    page.type("Line", "8")
    page.allow_answers()
    page.tap("Pull it out")
    page.says(".brick", "Nothing falls")
    page.tap("Whole")
    assert sorted(page.run("watch.painted('.tree')")) == [*"1234567", "the ground"]
    page.keys("Tab", "Down")
    at_rest = page.pixels(".tower")
    page.tap("Pull it out")
    page.says(".brick", "Without it, 6 others fall")
    assert page.pixels(".tower") != at_rest
    page.tap("Put it back", "Watch it settle")
    assert page.pixels(".tower") == at_rest  # at once, since motion is reduced

    for _ in range(2):  # from either side, a tap finds the brick that is drawn there
        page.enter("Line", "7")
        point = amber_point(page)
        page.enter("Line", "1")
        page.tap_at(page.aim(".tower", *point))
        page.shows(".brick h2", "Brick 7")
        page.keys(*["Left"] * 9)


def test_the_height_slider_stands_upright(visit):
    page = visit("bricks", PUBLISHED["bricks"])
    for down, height in [(0.02, "7"), (0.98, "1")]:
        page.tap_at(page.aim("Height", 0.5, down), clicks=False)  # a slider keeps a touch to itself
        page.wait_for("watch.find('Height').value === arguments[0]", height)


def test_a_brick_is_found_while_zoomed_in(visit):
    corners = [(0, 0, 1), (40, 0, 1), (40, 40, 1), (0, 40, 1), (0, 0, 60)]
    text = "".join(f"{x},{y},{z}~{x},{y},{z + 1}\n" for x, y, z in corners) + "0,0,3~0,0,50\n"
    page = visit("bricks", text, item=1)
    page.tap("See through", "Zoom in")
    page.keys(*["Enter"] * 6)
    for line in "2345":
        page.enter("Line", line)
        assert amber_point(page)


@pytest.mark.parametrize("top", [9, 400, 10**6])
def test_the_pile_starts_to_settle_wholly_in_the_picture(top, tab):
    text = PUBLISHED["bricks"] + f"0,0,{top}~2,0,{top}\n" + "2,2,11~2,2,50\n" * (top == 400)
    page = tab.visit("bricks", text, moving=True, width=390)
    first = f"""(async () => {{
        watch.find("Watch it settle").click();
        await null;
        const rows = {FIND_PIXELS}(watch.find(".tower"), () => true).map(([, down]) => down);
        return [rows[0], rows.at(-1), watch.find(".tower").toDataURL()];
    }})()"""
    highest, lowest, picture = page.run(first)
    assert 0 < highest < 0.3
    assert 0.7 < lowest < 0.997
    page.wait_for("watch.find('.tower').toDataURL() !== arguments[0]", picture)
    # WebKitGTK 2.50 later crashes if a page is left while a canvas that was read is still moving.
    page.run("watch.find('.facts button').click()")


def test_memory(visit):
    page = visit("memory", "0,3,6", turns=[1], item=3)
    page.tap_in_place("Next turn", 2)
    page.says("main", "Turn 5 says 3, because 0 was said on turns 4 and 1")
    assert page.texts(".paired .said") == ["0", "0"]
    page.enter("Go to turn", "2,020")
    page.says("main", "Turn 2,020 says 436")
    page.shows(".strip .gap", "436 back")
    whole = page.pixels(".scatter")
    page.tap("Zoom in")
    assert page.pixels(".scatter") != whole
    page.enter("Start with", "[3, 1, 2]")
    page.says("main", "Turn 2,020 says 1836")
    for typed, complaint in [("<b>", "Type whole numbers"), ("1,000", "Commas mark thousands")]:
        page.enter("Start with", typed)
        page.shows(".start .complaint", complaint)
    page.enter("Go to turn", "1e6")


def test_memorys_answers_are_those_of_the_edited_start(tab):
    page = tab.visit("memory", "0,3,6", turns=[2020])
    page.enter("Start with", "3,1,2")
    page.reveal()
    page.shows(".answers", "Part 2: 362 ")
    assert re.findall(r"Part 1: (\d+)", page.texts(".answers")[0]) == ["1836"]
    page.tap("Back to the input")
    page.shows(".answers", "436")


def test_a_stopped_search_still_gives_a_page_that_says_so(tab):
    with pytest.raises(unriddle.LimitError) as stop:
        unriddle.explore("marbles", "129 172 864691128455134931", time_limit=0.01)
    page = tab.visit(stop.value.partial)
    page.tap("Next best move")
    page.says(".game", "unproved")
