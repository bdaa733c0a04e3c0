"""Recipes, generated training data, the warm start and benchmarks."""
