\ How many kilograms of each dough should a bakery make?
Maximize
 profit: 2.4 bread + 3.1 brioche + 1.5 rolls
Subject To
 flour:  0.6 bread + 0.45 brioche + 0.6 rolls <= 90
 butter: 0.25 brioche + 0.05 rolls <= 10
 oven:   bread + 1.5 brioche + rolls <= 200
End
