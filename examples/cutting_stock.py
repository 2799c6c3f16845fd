"""Cut orders from as few rolls as can be, by column generation (Gilmore and Gomory, 1961)."""

from math import ceil

from unriddle.engines.linear import Model

ROLL = 100
ORDERS = {47: 83, 38: 410, 29: 265, 23: 120, 13: 301}  # how many of each width

master, patterns = Model(), {}
orders = {width: master.row(f"width {width}", lower=count) for width, count in ORDERS.items()}
pricing = Model()
pieces = {width: pricing.integer() for width in ORDERS}
pricing.add(sum(width * piece for width, piece in pieces.items()) <= ROLL)


def add_pattern(counts: dict[int, int]) -> None:
    rolls = master.real(cost=1, column={orders[width]: count for width, count in counts.items()})
    patterns[rolls] = [width for width, count in counts.items() for _ in range(count)]


for width in ORDERS:
    add_pattern({width: ROLL // width})
while True:
    relaxed = master.minimize()
    best = pricing.maximize(sum(relaxed.duals[orders[w].name] * pieces[w] for w in ORDERS))
    if best.objective <= 1:  # the duals are exact, so this needs no tolerance
        break
    add_pattern({width: best[piece] for width, piece in pieces.items()})

for rolls in patterns:
    rolls.is_integer = True
plan = master.minimize(start={rolls: ceil(relaxed[rolls]) for rolls in patterns})
print(f"{plan.objective} rolls, and no plan takes fewer than {ceil(relaxed.objective)}")
for rolls, widths in patterns.items():
    if plan[rolls]:
        print(f"{plan[rolls]} x", *widths)
