extends: paper
model: OpenGVLab/InternVL3_5-4B-HF
output_dir: runs/internvl3.5-4b
