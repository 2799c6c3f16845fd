"""Small machines, solved exactly with a matrix column in one 16-lane vector.

Lanes 0 to 14 are the counters and lane 15 is the cost. Part 2 takes three steps:

1. Fraction-free elimination (Bareiss). Every entry is an integer over one common denominator,
   and the exact division that keeps entries small is a multiplication by a modular inverse.
2. Simplex pivots of the same kind, to the optimum of the relaxation. Most machines end here,
   because that optimum is whole.
3. A search of the free variables under a cost limit that grows by one press. From the optimum
   each free press costs something or nothing but never saves, so the first find is the least.

Coefficients stay within 2^9 and right-hand sides within 2^21, so no product leaves 32 bits. Each
pivot gathers the evidence, and a machine that passes a bound is declined.

    solve                   for each line:
      _read                   _read_lights, _read_buttons, _read_targets, _next_line
      _fewest_toggles         part 1
      _eliminate, _relax      steps 1 and 2, both by _pivot
      _fewest_presses         step 3: _take_if_whole, or _plan_search and _search
"""

# Also built for: avx2, avx512

import cython
from cython.cimports.libc.string import memcpy, memset
from cython.cimports.unriddle._native.native import (
    Text,
    const_i32,
    const_i64,
    const_u32,
    count_ones,
    i32,
    i64,
    load_word,
    nothing,
    rarely,
    trailing_zeros,
    u8,
    u32,
    u64,
)
from cython.cimports.unriddle.puzzles.factory.lanes import (
    Lanes,
    both,
    either,
    flipped,
    in_lanes,
    lanes_of,
    lesser,
    minus,
    negative_lanes,
    nonzero_lanes,
    plus,
    shifted_down,
    splat,
    times,
)
from cython.cimports.unriddle.puzzles.factory.layout import Machine, MachineRef
from cython.cimports.unriddle.puzzles.factory.scanning import bytes_between, sum_of_powers

TYPE_CHECKING = False
if TYPE_CHECKING:  # every run imports this kernel, and typing is slow to import
    from typing import Any

_COST = cython.declare(const_i32, 15)  # the lane, and so the most counters
_COUNTER_LANES = cython.declare(const_u32, 0x7FFF)
_MAX_BUTTONS = cython.declare(const_i32, 16)
_MAX_TARGET = cython.declare(const_u32, 99_999)
_REACH = cython.declare(const_i64, 1024)  # no line is read, or looked at, as far as this
_MAX_COEFFICIENT = cython.declare(const_i32, 1 << 9)
_MAX_RIGHT_SIDE = cython.declare(const_i32, 1 << 21)
_MAX_PIVOTS = cython.declare(const_i32, 64)  # more means a degenerate cycle
_MACHINE_NODES = cython.declare(const_i32, 1 << 19)
_CALL_NODES = cython.declare(const_i32, 1 << 25)  # keeps a call short, for Ctrl-C


def solve(
    data: bytes, start: i64, stop: i64, part: i32, witnesses: list[Any] | None
) -> tuple[int, int, int, int]:
    """Solve the lines from the offset `start` until past `stop`, or one that is declined.

    Returns the offset of the first line not solved, the number solved, and their two totals.
    `part` is 1, 2, or 0 for both. `witnesses`, if a list, gets each one's toggles and presses.
    """
    text: Text = data
    size: i64 = len(data)
    at: Text = text + start
    end: Text = text + size
    unread: i64 = size - min(stop, size)  # bytes that are left to a later call
    tail = cython.declare(u8[2048])  # the last lines are read from a padded copy
    in_tail: cython.bint = False
    machine = cython.declare(Machine)
    m: MachineRef = cython.address(machine)
    memset(m.wiring, 0, cython.sizeof(m.wiring))
    m.total1 = m.total2 = 0
    m.call_nodes_left = _CALL_NODES
    solved: i64 = 0
    wanted: cython.bint = witnesses is not None
    with cython.nogil:
        while end - at > unread:
            if rarely(end - at < _REACH and not in_tail):
                memset(tail, 0, cython.sizeof(tail))
                memcpy(tail, at, end - at)
                at, end, in_tail = tail, tail + (end - at), True
            after: Text = _read(m, at, end)
            if not after or not _solve(m, part):
                break
            at = after
            solved += 1
            if wanted:
                with cython.gil:
                    _record(m, part, witnesses)
    return size - (end - at), solved, m.total1, m.total2


@cython.cfunc
def _record(m: MachineRef, part: i32, witnesses: Any) -> None:
    toggles = None if part == 2 else tuple([m.toggles >> j & 1 for j in range(m.buttons)])
    presses = None if part == 1 else tuple([m.presses[j] for j in range(m.buttons)])
    witnesses.append((toggles, presses))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _read(m: MachineRef, at: Text, end: Text) -> Text:
    """Read one line and return the next, or NULL. A NUL at `end` stops every scan."""
    at = _read_lights(m, at)
    if at:
        at = _read_buttons(m, at)
    if at:
        at = _read_targets(m, at)
    return _next_line(at, end) if at else cython.NULL


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _read_lights(m: MachineRef, at: Text) -> Text:
    if at[0] != ord("["):
        return cython.NULL
    lights: u32 = bytes_between(at + 1, ord("#"), ord("#"))
    marks: u32 = lights | bytes_between(at + 1, ord("."), ord("."))
    counters: i32 = trailing_zeros(~marks | 1 << _COST)
    lights &= (1 << counters) - 1
    at += 1 + counters
    if at[0] != ord("]") or at[1] != ord(" "):
        return cython.NULL
    m.lights, m.counters = lights, counters
    return at + 2


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _read_buttons(m: MachineRef, at: Text) -> Text:
    buttons: i32 = 0
    wired: u32 = 0
    while at[0] == ord("(") and buttons < _MAX_BUTTONS:
        digits: u32 = bytes_between(at + 1, ord("0"), ord("9"))
        commas: u32 = bytes_between(at + 1, ord(","), ord(","))
        length: i32 = trailing_zeros(~(digits & 0x15555555 | commas & 0x2AAAAAAA))
        wires: u32 = sum_of_powers(at + 1, (length + 1) // 2)
        closed: cython.bint = load_word(at + 1 + length) & 0xFFFF == 0x2029  # ") "
        if rarely(not closed or 2 * count_ones(wires) != length + 1):  # or a digit is repeated
            at = _read_any_button(at, m.wiring + buttons)
            if not at:
                return cython.NULL
        else:
            at += length + 3
            m.wiring[buttons] = wires
        wired |= m.wiring[buttons]
        buttons += 1
    m.buttons = buttons
    return at if not wired >> m.counters else cython.NULL


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _read_any_button(at: Text, wiring: cython.pointer[u32]) -> Text:
    """Read a button whose positions may have two digits. Returns what follows it, or NULL."""
    wires: u32 = 0
    while True:
        number: u32 = at[1] - 48
        at += 2
        if number == 1 and ord("0") <= at[0] <= ord("4"):
            number = 10 + at[0] - ord("0")
            at += 1
        elif number > 9:
            return cython.NULL
        if wires >> number & 1:
            return cython.NULL
        wires |= 1 << number
        if at[0] != ord(","):
            break
    if at[0] != ord(")") or at[1] != ord(" "):
        return cython.NULL
    wiring[0] = wires
    return at + 2


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _read_targets(m: MachineRef, at: Text) -> Text:
    m.targets = splat(0)
    faults: u64 = at[0] ^ ord("{")
    others: u64 = 0  # a bit for each byte ahead that is no digit, so no number waits for the last
    window: Text = at
    row: i32
    for row in range(m.counters):
        if not others:
            window = at + 1
            others = bytes_between(window + 32, ord("0"), ord("9"))
            others = ~(others << 32 | bytes_between(window, ord("0"), ord("9")))
        after: Text = window + trailing_zeros(others | cython.cast(u64, 1) << 63)
        others &= others - 1
        length: u64 = after - at - 1
        if rarely(length - 1 >= 5):
            return cython.NULL
        faults |= at[0] ^ ord(",") if row else 0
        lanes_of(cython.address(m.targets))[row] = _number(load_word(at + 1) << (64 - 8 * length))
        at = after
    return at + 1 if m.counters and not faults and at[0] == ord("}") else cython.NULL


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _number(digits: u64) -> u32:
    """Read eight digits from a word: each product joins neighbours in pairs."""
    digits = (digits & cython.cast(u64, 0x0F0F0F0F0F0F0F0F)) * (10 << 8 | 1) >> 8
    digits = (digits & cython.cast(u64, 0x00FF00FF00FF00FF)) * (100 << 16 | 1) >> 16
    return (digits & cython.cast(u64, 0xFFFF0000FFFF)) * cython.cast(u64, 10_000 << 32 | 1) >> 32


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _next_line(at: Text, end: Text) -> Text:
    """Pass the line end, and any blank lines that end the file."""
    at += at[0] == 13 and at[1] == 10
    if at[0] != 10:
        return at if at == end else cython.NULL
    after: Text = at + 1
    while at[0] == 10 or at[0] == 13:
        at += 1
    return end if at == end else after


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _solve(m: MachineRef, part: i32) -> cython.bint:
    if part != 2 and not _fewest_toggles(m):
        return False
    if part != 1:
        if not (_eliminate(m) and _relax(m) and _fewest_presses(m)):
            return False
        j: i32
        for j in range(m.buttons):
            m.total2 += m.presses[j]
    if part != 2:
        m.total1 += count_ones(m.toggles)
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fewest_toggles(m: MachineRef) -> cython.bint:
    """Eliminate over GF(2), then try each combination of the buttons that cancel out.

    A vector is its lights << 16 | its buttons, so `min(v, v ^ b)` clears b's top light from v.
    """
    vectors = cython.declare(Lanes)
    each = lanes_of(cython.address(vectors))
    button: i32
    for button in range(_MAX_BUTTONS):
        each[button] = m.wiring[button] << 16 | 1 << button
    idle = cython.declare(u32[16])
    count: i32 = 0
    wanted: u32 = m.lights << 16
    for button in range(m.buttons):
        vector: u32 = each[button]
        vectors = lesser(vectors, flipped(vectors, vector))
        idle[count] = vector
        count += vector <= 0xFFFF
        wanted = min(wanted, wanted ^ vector)
    if wanted > 0xFFFF:
        return False
    best: u32 = wanted | count_ones(wanted) << 16
    code: i32
    for code in range(1, 1 << count):  # a Gray code
        wanted ^= idle[trailing_zeros(code)]
        best = min(best, wanted | count_ones(wanted) << 16)
    m.call_nodes_left -= 1 << count
    m.toggles = best & 0xFFFF
    return bool(m.call_nodes_left > 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _pivot(m: MachineRef, entering: Lanes, row: i32, pivot: i32, last: i32) -> nothing:
    """Clear `entering`, whose entry in `row` is `pivot`, out of the columns up to `last`."""
    others = minus(entering, in_lanes(1 << row, m.denominator))  # so that `row` is left as it is
    bits = m.coefficient_bits
    column = m.columns + last
    if m.denominator == 1 and (pivot + 1) & ~2 == 0:  # the usual case, with nothing to divide
        others = others if pivot > 0 else minus(splat(0), others)
        while True:
            column[0] = minus(column[0], times(others, lanes_of(column)[row]))
            if column == m.columns:
                break
            bits = either(bits, plus(column[0], splat(_MAX_COEFFICIENT)))
            column -= 1
    else:
        twos: i32 = m.twos
        inverse: u32 = m.inverse if pivot > 0 else -m.inverse  # the denominator stays positive
        while True:
            scaled = times(column[0], pivot * inverse)
            scaled = minus(scaled, times(others, lanes_of(column)[row] * inverse))
            column[0] = shifted_down(scaled, twos)
            if column == m.columns:
                break
            bits = either(bits, plus(column[0], splat(_MAX_COEFFICIENT)))
            column -= 1
        _set_denominator(m, pivot if pivot > 0 else -pivot)
    m.coefficient_bits = bits
    m.right_side_bits = either(m.right_side_bits, plus(column[0], splat(_MAX_RIGHT_SIDE)))


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _set_denominator(m: MachineRef, denominator: i32) -> nothing:
    """Prepare to divide exactly: by a shift, and by the odd part's inverse modulo 2^32."""
    m.denominator = denominator
    m.twos = trailing_zeros(m.denominator)
    odd: u32 = m.denominator >> m.twos
    guess: u32 = (3 * odd) ^ 2  # right to 5 bits, and each factor doubles that
    error: u32 = 1 - odd * guess
    m.inverse = guess * (1 + error) * (1 + error * error) * (1 + (error * error) * (error * error))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _within_bounds(m: MachineRef) -> cython.bint:
    coefficients = both(m.coefficient_bits, splat(-2 * _MAX_COEFFICIENT))
    right_sides = both(m.right_side_bits, splat(-2 * _MAX_RIGHT_SIDE))
    return not nonzero_lanes(either(coefficients, right_sides))


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _eliminate(m: MachineRef) -> cython.bint:
    """Leave the right-hand side and the free columns; False if the equations contradict."""
    m.columns[0] = m.targets
    j: i32
    for j in range(m.buttons):
        m.columns[j + 1] = in_lanes(m.wiring[j] | 1 << _COST, 1)
        m.column_button[j + 1] = j
    m.coefficient_bits = m.right_side_bits = splat(0)
    m.denominator, m.twos, m.inverse = 1, 0, 1
    open_rows: u32 = _COUNTER_LANES
    free: i32 = 0
    last: i32 = m.buttons
    while last > free:
        column = m.columns[last]
        button: i32 = m.column_button[last]
        rows: u32 = nonzero_lanes(column) & open_rows
        if rows:
            row: i32 = trailing_zeros(rows)
            _pivot(m, column, row, lanes_of(m.columns + last)[row], last - 1)
            m.row_button[row] = button
            open_rows ^= 1 << row
            last -= 1
        else:
            free += 1
            m.columns[last], m.column_button[last] = m.columns[free], m.column_button[free]
            m.columns[free], m.column_button[free] = column, button
    m.free, m.pivot_rows = free, open_rows ^ _COUNTER_LANES
    return not nonzero_lanes(m.columns[0]) & open_rows


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _relax(m: MachineRef) -> cython.bint:
    """Pivot to the relaxation's optimum: raise each negative row, then lower the cost."""
    j: i32
    _: i32
    for _ in range(_MAX_PIVOTS):
        negative: u32 = negative_lanes(m.columns[0]) & _COUNTER_LANES
        goal: i32 = trailing_zeros(negative | 1 << _COST)
        entering: i32 = 0
        steepest: i32 = 0
        for j in range(1, m.free + 1):
            slope: i32 = lanes_of(m.columns + j)[goal]
            entering = j if slope < steepest else entering
            steepest = min(slope, steepest)
        if not entering:
            return not negative and _within_bounds(m)
        column = m.columns[entering]
        row: i32 = _leaving_row(m, entering, goal, negative)
        if row == _COST:
            return False
        pivot: i32 = lanes_of(m.columns + entering)[row]
        m.columns[entering] = in_lanes(1 << row, m.denominator)
        m.column_button[entering], m.row_button[row] = m.row_button[row], m.column_button[entering]
        _pivot(m, column, row, pivot, m.free)
    return False


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _leaving_row(m: MachineRef, entering: i32, goal: i32, negative: u32) -> i32:
    """Return the row that reaches zero first: slack / rate is its step, and 1 / 0 is endless."""
    right, entries = lanes_of(m.columns), lanes_of(m.columns + entering)
    row: i32 = goal
    slack: i64 = -right[goal] if negative else 1
    rate: i64 = -entries[goal] if negative else 0
    falling: u32 = negative_lanes(minus(splat(0), m.columns[entering])) & m.pivot_rows & ~negative
    while falling:
        j: i32 = trailing_zeros(falling)
        falling &= falling - 1
        if right[j] * rate < slack * entries[j]:
            row, slack, rate = j, right[j], entries[j]
    return row


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _fewest_presses(m: MachineRef) -> cython.bint:
    rest = m.columns[0]
    # In the cost lane goes what the free buttons may spend: first, up to a whole number of presses.
    spent: i32 = -lanes_of(m.columns)[_COST]
    rest = both(rest, in_lanes(_COUNTER_LANES, -1))
    j: i32
    for j in range(1, m.free + 1):
        m.presses[m.column_button[j]] = 0
    if _take_if_whole(m, rest):
        return True
    if not m.free:
        return False
    _plan_search(m)
    rest = plus(rest, in_lanes(1 << _COST, (m.denominator - spent % m.denominator) % m.denominator))
    m.nodes_left = _MACHINE_NODES
    while not _search(m, rest, 1):
        if m.nodes_left <= 0:
            return False
        rest = plus(rest, in_lanes(1 << _COST, m.denominator))
    m.call_nodes_left -= _MACHINE_NODES - m.nodes_left
    return bool(m.call_nodes_left > 0)


@cython.cfunc
@cython.inline
@cython.nogil
@cython.exceptval(check=False)
def _take_if_whole(m: MachineRef, rest: Lanes) -> cython.bint:
    """Record the pivots' presses if the denominator divides every lane, and none is negative."""
    evens: u32 = (cython.cast(u32, 1) << m.twos) - 1
    # Where the odd factor does not divide, the product wraps round to over 2^22.
    quotients = cython.declare(Lanes, times(shifted_down(rest, m.twos), m.inverse))
    if nonzero_lanes(either(both(quotients, splat(-(1 << 22))), both(rest, splat(evens)))):
        return False
    rows: u32 = m.pivot_rows
    while rows:
        row: i32 = trailing_zeros(rows)
        m.presses[m.row_button[row]] = lanes_of(cython.address(quotients))[row]
        rows &= rows - 1
    return True


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _plan_search(m: MachineRef) -> nothing:
    """Put the dearest free buttons first, and bound each by the least of its targets."""
    j: i32
    for j in range(2, m.free + 1):
        i: i32 = j
        while i > 1 and lanes_of(m.columns + i)[_COST] > lanes_of(m.columns + i - 1)[_COST]:
            m.columns[i], m.columns[i - 1] = m.columns[i - 1], m.columns[i]
            m.column_button[i], m.column_button[i - 1] = m.column_button[i - 1], m.column_button[i]
            i -= 1
    recoverable: u32 = 0
    for j in range(m.free, 0, -1):
        m.recoverable[j] = recoverable
        recoverable |= negative_lanes(m.columns[j])
        wires: u32 = m.wiring[m.column_button[j]]
        most: i32 = _MAX_TARGET
        while wires:
            most = min(most, lanes_of(cython.address(m.targets))[trailing_zeros(wires)])
            wires &= wires - 1
        m.most_presses[j] = most


@cython.cfunc
@cython.nogil
@cython.exceptval(check=False)
def _search(m: MachineRef, rest: Lanes, level: i32) -> cython.bint:
    """Try the presses of the free columns from `level` on; `rest` is what the pivots must do."""
    column = m.columns[level]
    settled: u32 = ~m.recoverable[level]
    hopeless: u32 = settled & ~negative_lanes(column)
    tries: i32 = m.denominator  # remainders repeat within this many presses
    presses: i32
    for presses in range(m.most_presses[level] + 1):
        m.nodes_left -= 1
        negative: u32 = negative_lanes(rest)
        if negative & hopeless or m.nodes_left <= 0:
            break
        if not negative & settled:
            if _take_if_whole(m, rest) if level == m.free else _search(m, rest, level + 1):
                m.presses[m.column_button[level]] = presses
                return True
            tries -= level == m.free
            if not tries:
                break
        rest = minus(rest, column)
    return False
