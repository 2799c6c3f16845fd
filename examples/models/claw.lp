Minimize
 3 a + b
Subject To
 16 a + 49 b = 13339796095
 94 a + 79 b = 34069857211
General
 a b
End
