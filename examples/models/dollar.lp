\ Change a dollar. With no objective, every solution is optimal.
Minimize
Subject To
 dollar: 0.01 pennies + 0.05 nickels + 0.1 dimes + 0.25 quarters + 0.5 halves = 1
General
 pennies nickels dimes quarters halves
End
