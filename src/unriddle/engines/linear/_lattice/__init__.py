"""Integer equations, searched along a reduced basis of their lattice."""
