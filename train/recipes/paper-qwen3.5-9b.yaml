extends: paper
model: Qwen/Qwen3.5-9B
output_dir: runs/qwen3.5-9b
