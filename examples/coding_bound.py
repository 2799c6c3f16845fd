"""Bound the size of an error-correcting code by Delsarte's linear program, and prove the bound."""

from math import comb
from pathlib import Path
from tempfile import TemporaryDirectory

from unriddle.engines.linear import Model

LENGTH, DISTANCE = 24, 8  # the Golay code has 4,096 such words
DISTANCES, DEGREES = range(DISTANCE, LENGTH + 1), range(1, LENGTH + 1)


def krawtchouk(degree: int, x: int) -> int:
    return sum((-1) ** j * comb(x, j) * comb(LENGTH - x, degree - j) for j in range(degree + 1))


model = Model()
words = {d: model.real(f"at_{d}") for d in DISTANCES}  # how far the others are from a typical word
for k in DEGREES:
    model.add(sum(krawtchouk(k, d) * words[d] for d in DISTANCES) >= -comb(LENGTH, k), f"K{k}")

with TemporaryDirectory() as folder:
    proof = Path(folder, "bound.vipr")
    result = model.maximize(1 + sum(words.values()), certificate=proof)
    print(f"At most {result.objective} words of {LENGTH} bits differ pairwise in {DISTANCE}")
    print("The certificate is valid:", bool(model.verify(proof)))

# The duals are a proof too, short enough for a paper. No code is larger than f(0), if f has no
# negative weight and is not positive at any distance that may occur.
weights = {k: -result.duals[f"K{k}"] for k in DEGREES}
f = [1 + sum(weights[k] * krawtchouk(k, x) for k in DEGREES) for x in range(LENGTH + 1)]
assert min(weights.values()) >= 0 >= max(f[DISTANCE:])
print("f = 1", *(f"+ {weight} K{k}" for k, weight in weights.items() if weight))
print("f(0) =", f[0])
