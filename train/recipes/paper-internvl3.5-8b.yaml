extends: paper
model: OpenGVLab/InternVL3_5-8B-HF
output_dir: runs/internvl3.5-8b
