"""Runs a policy over labelled claims, and sums up how it did."""
