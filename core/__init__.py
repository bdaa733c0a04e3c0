"""Evidence readers, tools, the episode loop, policies, traces and rewards."""

import os

# People check unpublished manuscripts here, and these libraries read their switches when imported.
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
