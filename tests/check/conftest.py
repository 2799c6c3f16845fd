# Players' programs run when they are imported, so doctest must leave them alone.
collect_ignore = ["programs"]
