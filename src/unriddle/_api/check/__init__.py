"""Find an input on which someone's program is wrong, and make it as small as it can be.

All that is known here of a puzzle comes from its `_shrink` module, which has:

    SIZES                   the sizes to generate, small to large; None is a real input's
    SIMPLEST                a fair input that nearly any program gets right
    TRAPS                   optional: inputs that the rules provide for but real ones avoid
    read(text), write(case) between text and the puzzle's own form of an input, a "case"
    describe(case)          its size in words
    oddities(case)          its edge cases, in words; shrinking never adds one
    PASSES                  functions that each yield simpler cases, the boldest first
    witness(case, answer)   lines that show why our answer is right
    GIVEN                   numbers from the puzzle's statement, which programs print in passing
    judge(input, output)    in place of GIVEN, where the answer is not a number for each part
"""
