"""Labelled claims: our JSON Lines, SciVer, MuSciClaims, and those that the project generates."""
