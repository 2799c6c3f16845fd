ctypedef double* Doubles
ctypedef double[4] Lanes  # running totals that fit one vector register

cdef extern from *:
    ctypedef double* Own "double* __restrict"  # a row that no other argument overlaps

# One coordinate of a walk.
ctypedef struct Level:
    double square  # of its axis's length
    double bound  # on `length`
    double offset
    double up  # the next value to try in each direction
    double down
    double value
    double length  # squared, of the partial sum

ctypedef Level* Levels
