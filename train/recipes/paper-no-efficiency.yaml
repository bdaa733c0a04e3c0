# The paper's ablation: s_eff is always 1.
extends: paper
efficiency: false
output_dir: runs/qwen3.5-4b-no-efficiency
