"""Branch and cut. Floating point chooses what to try, and integers prove each step."""
