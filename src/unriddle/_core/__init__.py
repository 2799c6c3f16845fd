"""What every layer shares: errors, limits, answers, reading input and loading kernels."""
