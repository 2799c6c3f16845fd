\ Meet an order from a plant that costs 100 to open, or from two rival suppliers.
Minimize
 cost: 2 made + 100 open + 5 north + 7 south
Subject To
 order: made + north + south = 12
 shut: open = 0 -> made <= 0
Bounds
 20 <= north <= 50
Binary
 open
Semi-Continuous
 north
SOS
 rivals: S1:: north:1 south:2
End
