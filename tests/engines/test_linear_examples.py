import runpy

from support import ROOT


def run_example(name, capsys):
    names = runpy.run_path(str(ROOT / "examples" / f"{name}.py"), run_name="__main__")
    return names, capsys.readouterr().out.splitlines()


def test_lights_out(capsys):
    names, (title, *grid) = run_example("lights_out", capsys)
    assert title.startswith("15 presses")
    lit = {(row, column) for row in range(5) for column in range(5)}
    for row, column in sorted(lit):
        if grid[row][column] == "x":
            cross = [(row + r, column + c) for r, c in ((0, 0), (0, 1), (1, 0), (0, -1), (-1, 0))]
            lit ^= {cell for cell in cross if 0 <= min(cell) <= max(cell) < 5}
    assert not lit
    assert names["presses"](["#...."] + ["....."] * 4) is None


def test_claw_machines(capsys):
    _, (crossing, missed, collinear) = run_example("claw_machines", capsys)
    assert crossing == "459236326669 tokens: A 118679050709 times, B 103199174542 times"
    assert missed.startswith("no integer solution")
    # 7a + 2b = 10^13, and A is the cheaper per step: the least b leaves a multiple of 7.
    b = next(b for b in range(7) if (10**13 - 2 * b) % 7 == 0)
    assert collinear.startswith(f"{3 * (10**13 - 2 * b) // 7 + b} tokens")


def test_making_change(capsys):
    _, lines = run_example("making_change", capsys)
    assert lines == ["{10: 3}", "{25: 1, 1: 5}", "None", f"{{20: {10**18 // 20 - 3}, 9: 7}}"]


def test_sudoku(capsys):
    names, (*lines, count) = run_example("sudoku", capsys)
    grid = [line.split() for line in lines]
    thirds = [range(start, start + 3) for start in (0, 3, 6)]
    boxes = [[grid[r][c] for r in rows for c in columns] for rows in thirds for columns in thirds]
    assert all(sorted(nine) == [*"123456789"] for nine in [*grid, *zip(*grid, strict=True), *boxes])
    cells = zip("".join(names["PUZZLE"].split()), " ".join(lines).split(), strict=True)
    assert all(clue in (".", digit) for clue, digit in cells)
    assert count == "Solutions: 1"
