"""The claim verification task: its items, prompt, turn grammar, verdict and reward."""
