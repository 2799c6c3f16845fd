# cython: infer_types=True
# mypy: warn-return-any=False, disallow-subclassing-any=False
"""Write VIPR derivations quickly, for the compiled search. `_proof` collects the text.

A fact is its line's number plus 1, negated if the file states it as an upper bound. A line is
`begin`, each `term`, `rule`, each `premise`, and `end`.
"""

import cython
from cython import bint, cast, char
from cython.cimports.libc.stdlib import free, realloc
from cython.cimports.libc.string import memcpy, strlen
from cython.cimports.unriddle._native.native import i32, trailing_zeros
from cython.cimports.unriddle.engines.linear._algebra._memory_kernel import (
    Bytes,
    Ints,
    Longs,
    Memory,
)
from cython.cimports.unriddle.engines.linear._mip._log_kernel import Words
from cython.cimports.unriddle.engines.linear.wide import i64, i128, u64, u128


class Log(Memory):
    def __init__(self, names: list[int], first_own: i64) -> None:
        """`names` are the columns' numbers in the file. Lines from `first_own` on are marked #."""
        self.names, self.first_own = self.ints(len(names)), first_own
        self.size = self.room = self.count = 0
        self.text = cast(Bytes, 0)
        for column, name in enumerate(names):
            self.names[column] = name

    def __dealloc__(self) -> None:
        free(self.text)

    def set_claim(self, claim: bytes) -> None:
        """Give the words for "the cost is at least the best known"."""
        self.claim = self.claim_text = claim

    def drain(self) -> bytes:
        if self.room < 0:
            raise MemoryError
        lines: bytes = self.text[: self.size] if self.size else b""
        self.size = 0
        return lines

    def write(self, words: Words) -> None:
        length: i64 = strlen(words)
        if self.size + length > self.room >= 0:
            self.room = 2 * (self.size + length) + 4096
            if text := cast(Bytes, realloc(self.text, self.room)):
                self.text = text
            else:
                self.room = -1
        if self.room > 0:
            memcpy(self.text + self.size, words, length)
            self.size += length

    def digits(self, before: char, value: i128) -> None:
        buffer = cython.declare(char[48])  # type: ignore[misc, valid-type]
        at: i32 = 47
        buffer[at] = 0
        rest: u128 = -value if value < 0 else value
        while rest >> 64:
            part: u64 = rest % cast(u64, 1e18)
            rest //= cast(u64, 1e18)
            for _ in range(18):
                buffer[at - 1], at, part = 48 + part % 10, at - 1, part // 10
        part = rest
        while part or at == 47:
            buffer[at - 1], at, part = 48 + part % 10, at - 1, part // 10
        if value < 0:
            buffer[at - 1], at = 45, at - 1
        buffer[at - 1] = before
        self.write(cython.address(buffer[at - 1]))

    def number(self, value: i128, shift: i32) -> None:
        """Write a value over 2 to the power `shift`, in lowest terms."""
        low: u64 = value
        zeros = trailing_zeros(low) if low else 64 + trailing_zeros(value >> 64) if value else shift
        zeros = min(zeros, shift)
        self.digits(32, value >> zeros)
        if zeros < shift:
            self.digits(47, cast(i128, 1) << shift - zeros)

    def cite(self, fact: i64) -> None:
        line = (fact if fact > 0 else -fact) - 1
        if line >= self.first_own:
            self.write(" ")
            self.digits(35, line - self.first_own)
        else:
            self.digits(32, line)

    def begin(self, least: i128, shift: i32, terms: i32) -> None:
        self.write("d G")
        self.number(least, shift)
        self.digits(32, terms)

    def term(self, column: i32, entry: i128) -> None:
        self.digits(32, self.names[column])
        self.digits(32, entry)

    def rule(self, name: Words, premises: i32) -> None:
        self.write(name)
        self.digits(32, premises)

    def premise(self, fact: i64, weight: i128, shift: i32) -> None:
        self.cite(fact)
        self.number(weight if fact > 0 else -weight, shift)

    def end(self) -> i64:
        self.write(" } -1\n")
        self.count += 1
        return self.count

    def divide(self, name: Words, fact: i64, divisor: i128) -> i64:
        """End a line with the reason that it is another over a whole number."""
        self.rule(name, 1)
        self.premise(fact, 1, 0)
        if divisor > 1:
            self.digits(47, divisor)
        return self.end()

    def assume(self, columns: Ints, entries: Longs, count: i32, side: i128, above: bint) -> i64:
        """Write one case of a split: the terms are at most `side`, or else `above` it."""
        self.write("d G" if above else "d L")
        self.digits(32, side + above)
        self.digits(32, count)
        for at in range(count):
            self.term(columns[at], entries[at])
        self.write(" { asm")
        return self.end() * (1 if above else -1)

    def unsplit(self, below: i64, lower_case: i64, above: i64, upper_case: i64) -> i64:
        """End a line with the reason that it holds in both cases."""
        self.write(" { uns")
        self.cite(below)
        self.cite(lower_case)
        self.cite(above)
        self.cite(upper_case)
        return self.end()
