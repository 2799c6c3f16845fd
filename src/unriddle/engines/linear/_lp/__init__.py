"""Linear programs. Floating point proposes a basis, and an exact simplex starts from it."""
