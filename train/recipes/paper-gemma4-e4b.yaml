extends: paper
model: google/gemma-4-E4B-it
output_dir: runs/gemma4-e4b
