\ A cell burns sugar for energy, and needs more for its upkeep than it can take in.
Maximize
 growth
Subject To
 sugar:  uptake - burn - 2 growth = 0
 energy: 3 burn - upkeep - growth = 0
 space:  growth + burn <= 50
Bounds
 uptake <= 2
 upkeep >= 8.39
End
