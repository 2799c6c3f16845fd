"""Errors, limits, options and answers: what every layer shares."""
