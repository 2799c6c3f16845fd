Minimize
 flow
Subject To
 given: flow = 3.3333333333
 used:  1.5 flow = 5
End
