"""Branch and cut. Floating point proposes each step, and integers derive it."""
