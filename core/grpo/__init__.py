"""Multi-turn GRPO on TRL, with rollouts from the one episode loop."""
