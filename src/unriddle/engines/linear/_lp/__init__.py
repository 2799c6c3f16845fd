"""Linear programs: doubles first, then refinement, then more digits, and exact arithmetic last."""
