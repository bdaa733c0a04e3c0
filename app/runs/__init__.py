"""Saved runs: their traces, their reviews, and what is exported from them."""
