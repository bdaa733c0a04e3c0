# The paper's setting: GRPO with no warm start, on SciVer's validation set and two thirds of MuSciClaims.
# The paper does not give the settings marked "ours".
method: grpo
model: Qwen/Qwen3.5-4B
data:
  - chengyewang/SciVer/valset.json
  - StonyBrookNLP/MuSciClaims:train
output_dir: runs/qwen3.5-4b
lora_rank: 0  # ours: full fine-tuning
max_steps: 200  # ours
group_size: 8  # ours
groups_per_step: 32  # ours
rollouts_per_pass: 1
learning_rate: 0.000001  # ours
kl_weight: 0.001  # ours
