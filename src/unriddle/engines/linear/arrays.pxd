ctypedef double[::1] Doubles
ctypedef int[::1] Ints
ctypedef long long[::1] Longs
ctypedef double* Vector
ctypedef const double const_double
ctypedef object Array
