# The last stage of the checkpoint in assets/starter. Its model card says how to make chartcheck.jsonl.
extends: smoke
model: runs/starter-hard
data: [generated:120:train, chartcheck.jsonl:train]
output_dir: runs/starter-grpo
max_steps: 25
learning_rate: 0.00008
save_steps: 5
