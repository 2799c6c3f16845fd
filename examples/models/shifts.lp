\ Can crews of three cover the day within the wage bill?
Minimize
 crews: early + late
Subject To
 morning: 3 early >= 7
 noon:    3 early + 3 late >= 9
 evening: 3 late >= 4
 wages:   410 early + 455.5 late <= 2100
General
 early late
End
