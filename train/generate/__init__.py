"""Draws tables, charts and figures from a seed, and writes claims about them whose truth is known."""
