"""Reads a chart by measuring it: text, axes, legend and marks, each a stage of its own."""
