Minimize
 500 open + 2 made + 1000 bought
Subject To
 demand: made + bought >= 5
 plant:  made - 1e9 open <= 0
Binary
 open
End
