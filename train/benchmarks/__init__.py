"""Scores and times the table and chart readers beside their best peers."""
