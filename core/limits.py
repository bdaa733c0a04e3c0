"""What the product accepts. Anything past these is refused before a model loads."""

IMAGE_PIXELS = 100_000_000
IMAGE_BYTES = 50_000_000
IMAGES_PER_CLAIM = 16
PDF_BYTES = 100_000_000
PDF_PAGES = 300
CLAIM_CHARACTERS = 5_000
CAPTION_CHARACTERS = 10_000
CONTEXT_CHARACTERS = 200_000
TRACE_BYTES = 100_000_000
TRACE_TURNS = 64
"""Of a trace that is opened from a file, or made by hand."""
BRANCH_DEPTH = 12
CELL_CHARACTERS = 500
CALL_CHARACTERS = 2_000
NOTE_CHARACTERS = 5_000

UPLOAD_SECONDS = 3600
"""How long the app keeps an upload, and what was computed from it."""
