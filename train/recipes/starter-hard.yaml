# The third stage of the checkpoint in assets/starter: most of a lap over newly drawn pictures.
extends: starter
model: runs/starter-finish
output_dir: runs/starter-hard
seed: 2
max_steps: 220
claims_per_picture: 20
learning_rate: 0.0006
