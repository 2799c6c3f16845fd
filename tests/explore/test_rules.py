"""Whatever a page simulates agrees with the solver, on seeded inputs."""

import json
import random
import re
from fractions import Fraction
from itertools import islice, product

from support import ROOT

import unriddle
from unriddle._show.scripts import linked
from unriddle.engines.linear import rref
from unriddle.puzzles import bricks, factory, marbles, memory, octopus


def run(tab, module, function, argument):
    """Call a function with a module's exports. Its big integers come back as strings."""
    puzzle, name = module.split("/")
    exports = linked(ROOT / f"src/unriddle/puzzles/{puzzle}/web/{name}.js")
    plain = "(_, value) => typeof value === 'bigint' ? `${value}` : value"
    call = f"({function})({exports}, JSON.parse(arguments[0]))"
    return json.loads(tab.run(f"JSON.stringify({call}, {plain})", json.dumps(argument)))


def data_of(puzzle, text, **options):
    html = unriddle.explore(puzzle, text, time_limit=0, **options).html
    return json.loads(re.search(r'id="contents">(.*)</script>', html)[1])["data"]


FINISH = "job => { for (;;) { const { done, value } = job.next(); if (done) return value; } }"
MACHINES = (
    unriddle.generate("factory", size=40, seed=1, tricky=True)
    + f"[#.] (0,1) (0,1) {{1,2}}\n(0) (0,1) (1) {{{10**25 + 1},{10**25}}}\n"
)


def test_elimination_ends_in_the_solvers_echelon_form(tab):
    records = data_of("factory", MACHINES)["machines"]
    script = """({ eliminate, solutions }, machines) => machines.map((machine) => {
        const last = eliminate(machine).at(-1), { free, contradictory, at } = solutions(last);
        const best = machine.parts[1].presses;
        return [last.matrix, free, contradictory, best && at(free.map((x) => BigInt(best[x])))];
    })"""
    found = run(tab, "factory/algebra", script, records)
    assert {contradictory for _, _, contradictory, _ in found} == {False, True}
    for machine, record, result in zip(factory.parse(MACHINES), records, found, strict=True):
        matrix, free, contradictory, presses = result
        rows = [
            [*(int(at in button) for button in machine.buttons), target]
            for at, target in enumerate(machine.targets)
        ]
        echelon, count = rref(rows), len(machine.buttons)
        assert contradictory == (count in echelon.pivots)
        assert free == [column for column in echelon.free if column < count]
        assert len(free) == len(record["spans"])
        if not contradictory:
            assert (
                tuple(tuple(Fraction("/".join(x)) for x in row) for row in matrix) == echelon.matrix
            )
        if best := record["parts"][1]["presses"]:
            assert presses == [[each, "1"] for each in best]
            for x, (low, high) in zip(free, record["spans"], strict=True):
                assert int(low) <= int(best[x]) <= int(high)


def test_the_solvers_presses_set_each_machine_and_one_more_does_not(tab):
    script = """({ faults }, machines) => machines.flatMap((machine) =>
        machine.parts.flatMap(({ presses }, part) => {
            if (!presses) return [];
            const best = presses.map(BigInt), more = best.with(0, best[0] + 1n);
            const tries = [best, more].map((each) => faults(machine, part, each));
            return [[part, machine.buttons[0].toSorted((a, b) => a - b), ...tries]];
        }))"""
    found = run(tab, "factory/rules", script, data_of("factory", MACHINES)["machines"])
    assert len(found) > 70
    for part, wired, best, more in found:
        assert best == {"wrong": [], "overshot": []}
        assert more == {"wrong": wired, "overshot": wired if part else []}


def seeded_grids():
    dice = random.Random(1)
    shapes = [(7,), (2, 2), (3, 4), (6, 6), (2, 3, 3), (2, 2, 2, 2)]
    for shape, torus, neighbours in product(shapes, (False, True), ("moore", "von-neumann")):
        options = {"shape": shape, "torus": torus, "neighbours": neighbours}
        options["base"] = base = dice.choice([30, 250] if shape == (2, 2) else [2, 5, 10, 10])
        yield " ".join(str(dice.randrange(base)) for _ in product(*map(range, shape))), options


def test_the_page_finds_the_solvers_fate_if_its_first_lap_ends_within_reach(tab):
    pages = [data_of("octopus", text, **options) for text, options in seeded_grids()]
    script = f"""({{ Timeline }}, pages) => pages.map(({{ cells, rules, fate }}) => {{
        const timeline = new Timeline(Uint8Array.from(cells), rules);
        timeline.reach = Number(fate.transient) + Number(fate.period);
        timeline.fate = ({FINISH})(timeline.findFate());
        return [timeline.fate, ({FINISH})(timeline.countFlashes(10n ** 9n))];
    }})"""
    fates, totals = zip(*run(tab, "octopus/timeline", script, pages), strict=True)
    assert list(fates) == [page["fate"] for page in pages]
    assert {fate["synchrony"] is None for fate in fates} == {False, True}
    for (text, options), total in zip(seeded_grids(), totals, strict=True):
        assert int(total) == unriddle.solve("octopus", text, steps=10**9, **options).part1


def test_a_copied_grid_is_read_back_as_it_was(tab):
    grids = [*seeded_grids(), ("12 3", {"shape": (2, 1), "base": 30}), ("1 2", {"shape": (2, 1)})]
    pages = [data_of("octopus", text, **options) for text, options in grids]
    script = "({ asInput }, pages) => pages.map(({ cells, rules }) => asInput(cells, rules))"
    for page, copy in zip(pages, run(tab, "octopus/editor", script, pages), strict=True):
        flags = dict(re.findall(r"--(\w+) ?([\w][\w-]*)?", page["options"]))
        kinds = {"shape": lambda side: (int(side),), "base": int, "torus": lambda _: True}
        options = {name: kinds.get(name, str)(value) for name, value in flags.items()}
        assert data_of("octopus", copy, **options) == page


def test_any_step_has_the_solvers_cells_and_flashes(tab):
    steps = [700, 1, 129, 0, 10**18 + 3, 128, 2_000]
    grids = list(seeded_grids())
    script = f"""({{ Timeline }}, [pages, steps]) => pages.map(({{ cells, rules, fate }}) => {{
        const cycle = {{ transient: BigInt(fate.transient), period: BigInt(fate.period) }};
        const timeline = new Timeline(Uint8Array.from(cells), rules, cycle);
        return steps.map(BigInt).map((late) => {{
            const early = timeline.earlyStep(late);
            ({FINISH})(timeline.extend(timeline.needs(late, early)));
            return [[...timeline.cells(early)], timeline.flashesUpTo(late, early)];
        }});
    }})"""
    pages = [data_of("octopus", text, **options) for text, options in grids]
    found = run(tab, "octopus/timeline", script, [pages, list(map(str, steps))])
    for (text, options), moments in zip(grids, found, strict=True):
        grid = octopus.parse(text, **options)
        for step, (cells, flashes) in zip(steps, moments, strict=True):
            assert tuple(cells) == tuple(grid.step(step).cells)
            assert int(flashes) == unriddle.solve("octopus", text, steps=step, **options).part1


def test_marbles_have_the_solvers_moves_reasons_and_lengths(tab):
    dice = random.Random(1)
    starts = [tuple(dice.randrange(17) for _ in range(dice.choice([2, 3, 4]))) for _ in range(300)]
    starts += [(a, b, 48 - a - b) for a in range(1, 16, 2) for b in range(a, 24, 3)]
    script = f"""(rules, starts) => starts.map((each) => each.map(BigInt)).map((start) => [
        rules.successors(start),
        rules.whyImpossible(start) ?? null,
        ({FINISH})(rules.shortestPath(start, 1e5))?.length ?? null,
    ])"""
    cases = unriddle.solve("marbles", "".join(f"{each}\n" for each in starts)).cases
    for case, found in zip(cases, run(tab, "marbles/rules", script, starts), strict=True):
        moves, reason, length = found
        expected = {tuple(sorted(state)) for state in marbles.successors(case.start)}
        assert {tuple(sorted(map(int, state))) for state in moves} == expected
        assert (reason, length and length - 1) == (case.reason, case.moves)


def test_bricks_settle_and_fall_as_the_solver_says(tab):
    script = """({ linkBricks, columnsOf, settle, toppledBy }, records) => {
        const bricks = linkBricks(records), columns = columnsOf(bricks), rest = settle(columns);
        const lines = (some) => some.map((each) => each.line);
        const moved = (bottoms) => bricks.filter((each) => bottoms.get(each) < each.z);
        return bricks.map((brick) =>
            [rest.get(brick), lines(moved(settle(columns, brick))), lines(toppledBy(brick))]);
    }"""
    slabs = "-9,-9,3~9,9,4\n0,0,1~0,0,1\n-30,2,9~40,5,9\n\n35,0,2~36,7,7\n"
    piles = [unriddle.generate("bricks", size=80, seed=n, tricky=n > 1) for n in range(4)]
    for text in (*piles, slabs):
        pile = bricks.settle(text)
        found = run(tab, "bricks/rules", script, data_of("bricks", text)["bricks"])
        for brick, (z, moved, toppled) in zip(pile, found, strict=True):
            assert z == brick.z
            assert moved == sorted(toppled) == sorted(pile.falling(brick.line))


def test_the_game_says_the_solvers_numbers(tab):
    games = [memory.parse(unriddle.generate("memory", seed=seed, tricky=True)) for seed in range(9)]
    games += [[0], [1, 1], [10**15, 3, 10**15], [2_999, 3_000, 3_001, 3_000]]
    script = "({ play }, games) => games.map((starts) => [...play(starts, 3000)].slice(1))"
    found = run(tab, "memory/rules", script, games)
    assert found == [list(islice(memory.game(starts), 3_000)) for starts in games]


def test_starting_numbers_are_read_as_the_command_reads_them(tab):
    usual = ["0,3,6", "[0,3,6]", "(0, 3, 6)", "0 3 6", "0;3;6", "0|3|6", "0,3,6,", "0,3,6.", "7"]
    usual += ['"0,3,6"', '["0", "3"]', "+1,2.0", "Your puzzle input is 0,3,6.", "1,100", "1,000,3"]
    usual += ["\uff10\uff0c\uff13", "\u201c0,3\u201d", "start = [0, 3, 6];"]
    dice, pieces = random.Random(1), [*"013,,, ;[]()'.+-", "000", "12", ", "]
    typed = [*usual, "1,000", "12,000,000", "0,,3", "0,3 6", "-1", "1.5", "7.000", "[0,3", ""]
    typed += ["".join(dice.choices(pieces, k=dice.randint(1, 6))) for _ in range(3_000)]
    found = run(tab, "memory/reading", "({ readStarts }, typed) => typed.map(readStarts)", typed)
    for text, read in zip(typed, found, strict=True):
        if "numbers" in read:
            assert read["numbers"] == memory.parse(text + "\n"), text
    assert all("numbers" in read for read in found[: len(usual)])
    assert [text for text, read in zip(usual, found, strict=False) if read["doubt"]] == ["1,000,3"]
