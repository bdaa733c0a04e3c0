"""Finds the numbered figures and tables of a PDF, and picks those that a claim is about."""
