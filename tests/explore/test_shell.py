"""What all pages share: the hints, answers, theme and fields, and a notebook's frame."""

import pytest
from support import PUBLISHED

import unriddle

QUICK = {"memory": {"turns": [2020]}}
ANSWERS = {"factory": "33", "octopus": "1656", "marbles": "2 of", "bricks": "7", "memory": "436"}
MARKUP = "</title></script><img src=x><b id=bold>\"'&amp; {style} <!--"
TAKE_FOCUS = """[...document.querySelectorAll(
        "button, input, canvas.grid, .tower, .tree, .scatter, [aria-selected]")]
    .filter((node) => node.checkVisibility({ visibilityProperty: true }))
    .map((node) => (node.focus(), node.tabIndex >= 0 && document.activeElement === node))"""


@pytest.mark.parametrize("puzzle", PUBLISHED)
def test_a_small_phone_shows_each_of_explains_hints_and_the_answers_only_on_purpose(puzzle, tab):
    text = PUBLISHED[puzzle]
    page = tab.visit(puzzle, text, title=MARKUP, width=340, **QUICK.get(puzzle, {}))
    assert page.run("document.title") == f"{puzzle.title()}: {MARKUP}"
    assert page.texts("hgroup p")[0].startswith(MARKUP)
    assert not page.texts("img, #bold, .hints p")
    assert page.texts(".opening div p")[0].count(". ") == 1  # two sentences
    explained, hints = " ".join(unriddle.explain(puzzle, text, hint=True).split()), []
    page.tap("Show a hint")
    point = page.aim("Next hint")
    for _ in range(4):
        assert page.is_in_view(".hints li")
        hints += page.texts(".hints p")
        page.tap_at(point)
    assert [hint in explained for hint in set(hints)] == [True] * 4
    page.tap("Previous hint")
    assert page.texts(".hints p") == [hints[2]]
    page.tap_in_place(".ending button", 2)
    page.reveal()
    assert ANSWERS[puzzle] in "".join(page.texts(".answers"))
    assert page.is_in_view(".answers")
    focusable = page.run(TAKE_FOCUS)
    assert (all(focusable), len(focusable) > 9) == (True, True)


def test_a_held_enter_opens_the_hints_and_no_answer(tab):
    page = tab.visit("memory", "0,3,6", turns=[2020])
    page.tap("Hints")
    page.keys(*["Enter"] * 6, "Tab", "Enter", "Enter")
    assert len(page.texts(".hints p")) == 4


def test_a_chosen_theme_outlasts_a_reload_until_it_is_the_systems_again(visit):
    page = visit("marbles", "6 7 11")
    themes = []
    for _ in range(3):
        themes.append(page.run("document.documentElement.dataset.theme"))
        if len(themes) < 3:
            page.tap("Switch light and dark")
            page.reload()
    assert themes == (["dark", "light", "dark"] if page.is_phone else ["light", "dark", "light"])
    assert not page.run("Object.values(localStorage).join('')")


@pytest.mark.parametrize(("puzzle", "unit"), [("octopus", "step"), ("memory", "turn")])
def test_play_does_not_write_over_what_is_being_typed(puzzle, unit, tab):
    page = tab.visit(puzzle, PUBLISHED[puzzle], width=390, **QUICK.get(puzzle, {}))
    page.tap("Play")
    page.type(f"Go to {unit}", "77")
    assert page.texts(".player") == ["Play"]
    page.keys("Enter")
    page.says("main", f"{unit[1:]} 77")


def test_a_complaint_about_a_field_at_the_screens_foot_comes_into_view(tab):
    page = tab.visit("memory", "0,3,6", turns=[2020], width=390)
    page.type("Start with", "x")
    page.run("watch.find('Start with').scrollIntoView({ block: 'end' })")
    page.keys("Enter")
    assert page.is_in_view(".start .complaint")


def test_the_checks_see_each_kind_of_fault(tab):
    page = tab.visit("memory", "0,3,6", turns=[2020], width=390)
    page.driver.execute_script(
        """ const [status, next] = [watch.find(".status"), watch.find("Next turn")];
            status.textContent = "impossible ".repeat(40);
            status.style.whiteSpace = "nowrap";
            Object.assign(next.style, { minHeight: 0, color: "#ddd" });
            watch.find(".scatter").getContext("2d").fillText("163", 0, 0);
            fetch("data:,").catch(() => {});"""
    )
    seen = []
    page.wait_for(
        "watch.faults(arguments[0])",
        page.secret,
        holds=lambda faults: seen.extend(faults) or "asked: " in str(seen),
    )
    for fault in ("runs out of", "runs off", "sideways", "Next turn is", "shows unasked"):
        assert fault in str(seen)
    if page.audits:
        assert "color-contrast" in str(page.audit())


def test_a_notebook_shows_the_page_in_a_frame(tab):
    html = unriddle.explore("marbles", "6 7 11", title=MARKUP)._repr_html_()
    tab.open(f'<meta charset="utf-8">{html}', framed=True)
    for name in (".game .primary", ".masthead .square"):  # the frame has no storage for the theme
        tab.driver.find_element("css selector", name).click()
    counts = "[...document.querySelectorAll('.basket b')].map((each) => each.textContent).join()"
    tab.wait_for(f"{counts} === '6,14,4' && document.documentElement.dataset.theme === 'dark'")
    tab.driver.switch_to.default_content()
    assert not tab.run("document.querySelector('img, #bold')")
