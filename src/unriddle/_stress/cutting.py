"""Shrink an input along its shape: cases first, then what each count counts, then values."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial

from unriddle._stress.constraints import Column, Constraints
from unriddle._stress.resizing import cores, in_use, largest_component, resized
from unriddle._stress.shape import Case, Count
from unriddle._stress.shrinking import Lowering, leave_out, lower, replaced

_MOST_CASES = 40  # that are cut one by one
_MOST_ITEMS = 2 * 10**6  # of a count, to be listed
_MOST_VALUES, _FEW_VALUES = 300, 12  # that are lowered one by one, and to the exact threshold
_VALUE_ROUNDS = 3
_COARSE = 8  # parts, into which a list is cut while a doubtful bound is kept
_FEW_ITEMS = 100  # that are also tried in reverse, since sorting may treat short lists otherwise
_MISSES = (24, 200, 10**9)  # in a row, after which a list is left alone, in each stage

# Given an input, and a way to ask whether it is valid, which may cost more than a run.
Fails = Callable[[bytes, Callable[[], bool]], bool]
Place = tuple[int, int, int]  # section, row, position


class Cutter:
    """With `validated`, `fails` refuses what is invalid. Without, the constraints must."""

    def __init__(
        self,
        rules: Constraints,
        cases: list[Case],
        fails: Fails,
        validated: bool,
        answers: int,  # lines in the expected output
    ) -> None:
        self.rules, self.cases, self.shape = rules, cases, rules.shape
        self._fails, self._validated, self._misses = fails, validated, _MISSES[0]
        # A count of lines that have an answer each is a count of cases.
        header, *rest = self.shape.sections
        is_list = header.words == 1 and len(rest) == 1 and rest[0].height and not rest[0].width
        self._of_cases = bool(is_list) and len(cases[0][1]) == answers > 1

    def cut(self, values: bool, until: int) -> None:
        """Cut all that can go. Doubtful constraints give way if over `until` words would stay."""
        rounds = _VALUE_ROUNDS * values
        if doubtful := self.rules.doubtful():
            self._misses = _COARSE
            self._cut_items()
            self.rules.relaxed = doubtful if self._is_large(until) else set()
        for self._misses in _MISSES:
            before = None
            while self.cases is not before:
                before = self.cases
                self._cut_items()
                if rounds and self.cases is before:
                    for number in range(len(self.cases[:_MOST_CASES])):
                        self._lower_values(number)
                    rounds -= self.cases is not before

    def _is_large(self, words: int) -> bool:
        return len(self.shape.write(self.cases).split()) > words

    def _cut_items(self) -> None:
        if self.shape.repeat != "once":
            leave_out(lambda: len(self.cases), self._without_cases, self._misses)
        pointed_at = {index.by for index in self.rules.indices.values()}
        for number in range(len(self.cases[:_MOST_CASES])):
            for count in pointed_at:
                self._cut_to_core(number, count)
            # Queries and edges go first, and so free what they point to.
            for count in sorted(self.rules.sizes, key=lambda each: each not in pointed_at)[::-1]:
                self._cut_count(number, count, count in pointed_at)
            self._cut_lists(number)

    def _without_cases(self, gap: range) -> bool:
        cases = self.cases[: gap.start] + self.cases[gap.stop :]
        return bool(cases) and self._take(cases)

    def _cut_to_core(self, number: int, count: Count) -> None:
        case = self.cases[number]
        for kept in cores(self.rules, case, count) if count.of(case) > _FEW_ITEMS else ():
            smaller = resized(self.rules, case, count, kept)
            if 1 < len(kept) < count.of(case) and any(self._take_case(number, c) for c in smaller):
                return

    def _cut_count(self, number: int, count: Count, is_pointed_at: bool) -> None:
        fewest = 0 if self._validated else 1 if self._of_cases else self.rules.fewest(count)

        may_reverse = not is_pointed_at and self._misses > _MISSES[0]

        def size() -> int:
            return count.of(self.cases[number])

        def keep(kept: list[int]) -> bool:
            if not fewest <= len(kept) < size():
                return False
            cases = resized(self.rules, self.cases[number], count, kept)
            return any(self._take_case(number, case) for case in cases)

        def without(gap: range) -> bool:
            if self._misses == _COARSE and _COARSE * len(gap) < size():
                return False
            kept = [*range(gap.start), *range(gap.stop, size())]
            if count in self.rules.connected and count not in self.rules.trees:
                part = largest_component(self.rules, self.cases[number], count, kept)
                if part != kept and keep(part):
                    return True
            return keep(kept) or (may_reverse and 1 < len(kept) < _FEW_ITEMS and keep(kept[::-1]))

        if is_pointed_at and (used := in_use(self.rules, self.cases[number], count)):
            spare = (each for each in range(min(size(), 2 * fewest)) if each not in used)
            keep(sorted([*used, *list(spare)[: max(0, fewest - len(used))]]))
        if size() <= _MOST_ITEMS:
            leave_out(size, without, self._misses)

    def _cut_lists(self, number: int) -> None:
        """Cut the rows and the words whose lengths no count gives."""
        for index, section in enumerate(self.shape.sections):
            for line in range(len(self.cases[number][index][:_MOST_CASES])):
                if section.form in ("list", "free"):
                    self._cut_row(number, index, line, section.form == "list")
                row = self.cases[number][index][line]
                if section.form == "letters" or len(row) > _MOST_CASES:
                    continue
                for at, column in self.rules.columns_of(index, row):
                    is_word = column not in self.rules.numeric and b"." not in row[at][:20]
                    if is_word and (self._validated or self.rules.varies_in_length(column)):
                        self._cut_word(number, (index, line, at))

    def _cut_row(self, number: int, section: int, line: int, is_counted: bool) -> None:
        def items() -> list[bytes]:
            return self.cases[number][section][line][is_counted:]

        def without(gap: range) -> bool:
            rest, case = items()[: gap.start] + items()[gap.stop :], self.cases[number]
            block = replaced(case[section], line, [b"%d" % len(rest)] * is_counted + rest)
            may_go = bool(rest) or (self._validated and is_counted)
            return may_go and self._take_case(number, replaced(case, section, block))

        leave_out(lambda: len(items()), without, self._misses)

    def _cut_word(self, number: int, place: Place) -> None:
        def without(gap: range) -> bool:
            word = self._word(number, place)
            rest = word[: gap.start] + word[gap.stop :]
            return bool(rest) and self._take_words(number, {place: rest})

        leave_out(lambda: len(self._word(number, place)), without, self._misses)

    def _lower_values(self, number: int) -> None:
        places = dict(self._numbers(number))

        def value(place: Place) -> int:
            return int(self._word(number, place))

        def goal(place: Place) -> int:
            simplest = 0 if self._validated else self.rules.simplest(places[place])
            return simplest if abs(simplest) <= abs(value(place)) else value(place)

        def take(values: dict[Place, int]) -> bool:
            words = {place: b"%d" % new for place, new in values.items() if new != value(place)}
            return bool(words) and self._take_words(number, words)

        def set_all(group: list[Place], new: int) -> bool:
            return take(dict.fromkeys(group, new))

        columns = defaultdict(list)
        for place, column in places.items():
            if column not in self.rules.indices:
                columns[column].append(place)
        plain = [place for group in columns.values() for place in group]
        for group in [plain, *columns.values()]:
            if take({place: goal(place) for place in group}):
                continue
            ranks = _ranks([value(place) for place in group])
            ranked = {place: goal(place) + ranks[value(place)] for place in group}
            if all(abs(new) <= abs(value(place)) for place, new in ranked.items()):
                take(ranked)
            for factor in (1_000, 10, 2):  # which keeps a figure's shape
                while take({place: _scaled(value(place), goal(place), factor) for place in group}):
                    pass
        if len(places) > _MOST_VALUES:
            return
        equal = defaultdict(list)
        for place in places:
            equal[value(place)].append(place)
        together = [group for group in equal.values() if len(group) > 1]
        for group in [*together, *([place] for place in places)]:
            simplest = max(map(goal, group), key=abs)
            exactly = sum(abs(value(place)) > 9 for place in places) <= _FEW_VALUES
            lower(Lowering(value(group[0]), simplest, exactly), partial(set_all, group))

    def _numbers(self, number: int) -> Iterator[tuple[Place, Column]]:
        """Yield the numbers that can change alone: no counts, nor a tree's or a permutation's."""
        rules = self.rules
        fixed = {Column(count.section, None, count.at) for count in self.shape.counts}
        fixed |= rules.permutations.union(*rules.trees.values())
        if not self._validated:
            fixed |= {Column(count.section, None, count.at) for count in rules.sizes}
        for section, block in enumerate(self.cases[number]):
            for line, row in enumerate(block):
                for at, column in rules.columns_of(section, row):
                    if column in rules.numeric and column not in fixed:
                        yield (section, line, at), column

    def _word(self, number: int, place: Place) -> bytes:
        return self.cases[number][place[0]][place[1]][place[2]]

    def _take_words(self, number: int, words: dict[Place, bytes]) -> bool:
        case = [list(block) for block in self.cases[number]]
        for section, line in {place[:2] for place in words}:
            case[section][line] = list(case[section][line])
        for (section, line, at), word in words.items():
            case[section][line][at] = word
        return self._take_case(number, case)

    def _take_case(self, number: int, case: Case) -> bool:
        if not self._validated:
            floors = (count.of(case) >= self.rules.fewest(count) for count in self.rules.sizes)
            if not (self._of_cases or all(floors)):
                return False
        cases = replaced(self.cases, number, case)
        return self._take(cases, lambda: self._validated or self.rules.allows(case))

    def _take(self, cases: list[Case], is_valid: Callable[[], bool] = lambda: True) -> bool:
        if fails := self._fails(self.shape.write(cases), is_valid):
            self.cases = cases
        return fails


def _ranks(values: list[int]) -> dict[int, int]:
    """Return the smallest numbers with the same order and signs.

    >>> _ranks([70, -5, 900, 70])
    {-5: -1, 70: 1, 900: 2}
    """
    ordered = sorted({0, *values})
    zero = ordered.index(0)
    return {value: at - zero for at, value in enumerate(ordered) if value or 0 in values}


def _scaled(value: int, goal: int, factor: int) -> int:
    return goal + abs(value - goal) // factor * (1 if value > goal else -1)
