"""`unriddle explore` and `explain --hint`, with no browser."""

import re
from itertools import product

import pytest
from support import PUBLISHED, ROOT, unriddle_command

import unriddle
from unriddle.puzzles import NAMES


@pytest.mark.parametrize("name", NAMES)
def test_every_puzzle_has_a_small_page_that_names_no_address(name):
    text = unriddle.generate(name, seed=1)
    html = unriddle.explore(name, text).html
    assert len(html.encode()) < 3_000_000
    assert set(re.findall(r"\w+://[^\"]*", html)) <= {"http://www.w3.org/2000/svg"}  # a mere name
    assert not re.search(r"(?m)^(import|export) ", html)
    assert html.count("</script") == 2
    assert "4. The method" in unriddle.explain(name, text, hint=True)


def luminance(colour):
    levels = [level / 255 for level in bytes.fromhex(colour)]
    linear = [v / 12.92 if v <= 0.04045 else ((v + 0.055) / 1.055) ** 2.4 for v in levels]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


def test_text_has_wcags_contrast_in_both_themes():
    sheet = (ROOT / "src/unriddle/_show/web/theme.css").read_text()
    pairs = [*product(("ink", "muted", "blue", "vermilion"), ("page", "card", "well"))]
    colours, themes = {}, re.findall(r"(?m)^:root[^}]*", sheet)
    assert len(themes) == 2
    for theme in themes:
        colours |= dict(re.findall(r"--([\w-]+): #(\w{6});", theme))
        for pair in (*pairs, ("on-blue", "blue"), ("on-amber", "amber")):
            dark, light = sorted(luminance(colours[name]) + 0.05 for name in pair)
            assert light / dark >= 4.5, pair


def test_no_hover_style_stays_on_what_a_finger_has_left():
    sheets = "".join(path.read_text() for path in ROOT.glob("src/**/web/*.css"))
    guarded = re.findall(r"@media \(hover: hover\) \{\s*&:hover", sheets)
    assert sheets.count(":hover") == len(guarded) > 0


def test_a_save_that_fails_leaves_the_earlier_page(tmp_path):
    resource = pytest.importorskip("resource")
    page, path = unriddle.explore("marbles", "6 7 11"), tmp_path / "page.html"
    page.save(path)
    longer = unriddle.explore("marbles", "6 7 11\n5 6 7")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2_000, limits[1]))
    try:
        with pytest.raises(OSError, match=r"page\.html"):
            longer.save(path)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [page.html.encode()]


def test_the_command_names_the_page_after_the_input_and_prints_its_path(tmp_path):
    (tmp_path / "<b>day 11.txt").write_text(PUBLISHED["octopus"])
    run = unriddle_command("explore", "<b>day 11.txt", "--torus", cwd=tmp_path)
    assert (run.returncode, run.stdout) == (0, "<b>day 11.explore.html\n")
    html = (tmp_path / run.stdout.strip()).read_text(encoding="utf-8")
    assert "&lt;b&gt;day 11.txt \N{MIDDLE DOT} 10x10 torus" in html


@pytest.mark.parametrize(
    ("output", "complaint"),
    [
        ("page.png", "expected a name ending in .html"),
        ("nowhere/page.html", "a folder that exists"),
        ("./saved.html", "is an input, and would be overwritten"),
    ],
)
def test_a_bad_output_is_refused_and_nothing_is_lost(output, complaint, tmp_path):
    (tmp_path / "saved.html").write_text("6 7 11\n")
    run = unriddle_command("explore", "saved.html", "-o", output, cwd=tmp_path)
    assert (run.returncode, complaint in run.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["6 7 11\n"]


@pytest.mark.parametrize(
    ("puzzle", "text", "options", "limit"),
    [
        ("factory", "(0) {1}\n" * 1_001, {}, "1,000 machines"),
        ("factory", "(0) " * 33 + "{1}", {}, "32 buttons"),
        ("factory", f"(0) {{{10**30}}}", {}, "30 digits"),
        ("octopus", ("1" * 201 + "\n") * 200, {}, "40,000 cells"),
        ("octopus", "12", {"base": 251}, "250 for the base"),
        ("marbles", "1 2 3\n" * 1_001, {}, "1,000 cases"),
        ("marbles", "1 " * 13, {}, "12 baskets"),
        ("bricks", "".join(f"0,0,{z}~0,0,{z}\n" for z in range(1, 5_002)), {}, "5,000 bricks"),
        ("bricks", "0,0,1~200,0,1", {}, "200 cubes across"),
        ("bricks", f"0,0,1~0,0,{10**400}", {}, "1,000,000 for a coordinate"),
        ("memory", f"0,{10**16}", {}, "for a starting number"),
        ("memory", "0,3,6", {"item": 10**7}, "1,000,000 turns"),
    ],
    ids=range(12),
)
def test_an_input_too_large_for_a_page_is_refused(puzzle, text, options, limit):
    with pytest.raises(unriddle.LimitError, match=f"page's limit of .*{limit}") as refusal:
        unriddle.explore(puzzle, text, **options)
    assert refusal.value.partial is None


def test_a_stopped_search_writes_its_page_and_exits_3(tmp_path):
    words = ["marbles", "129 172 864691128455134931", "--time-limit", "0.01"]
    run = unriddle_command("explore", *words, cwd=tmp_path)
    assert (run.returncode, run.stdout) == (3, "marbles.explore.html\n")
    assert '"status":"unproved"' in (tmp_path / "marbles.explore.html").read_text(encoding="utf-8")


def test_hints_give_no_answer_and_need_a_good_input():
    path = ROOT / "examples/inputs/factory.txt"
    run, answer = (
        unriddle_command("explain", "--hint", path),
        unriddle.solve(None, path.read_text()),
    )
    assert re.findall(r"(?m)^(\d)\. ", run.stdout) == list("1234")
    assert not {str(answer.part1), str(answer.part2)} & set(re.findall(r"\d+", run.stdout))
    with pytest.raises(unriddle.InputError, match="line 1"):
        unriddle.explain("factory", "[.#] (0", hint=True)
    with pytest.raises(unriddle.InputError, match="leave out hint"):
        unriddle.explain("factory", "(0) {1}", hint=True, compare=True)
