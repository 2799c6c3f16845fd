"""Loading the compiled kernels, and the C that they share."""
