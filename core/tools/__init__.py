"""The evidence tools that a policy can call."""
