"""Reads a picture of a table into cells that know their boxes, headers and numbers."""
