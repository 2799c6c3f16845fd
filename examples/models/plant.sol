=obj= 10.0000025
open 5e-09
made 5
bought 0
