"""Print a random tree: its number of nodes, then its edges."""

import random
import sys

random.seed(int(sys.argv[1]))
n = random.randint(2, 18)
print(n)
for node in range(2, n + 1):
    print(random.randint(1, node - 1), node)
