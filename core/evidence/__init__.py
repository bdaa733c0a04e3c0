"""Turns pictures and papers into tables and charts that know where each value was read."""
