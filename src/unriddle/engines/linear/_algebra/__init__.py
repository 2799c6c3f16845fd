"""Linear algebra: sparse factors, exact solves, echelon forms, and equations modulo 2."""
