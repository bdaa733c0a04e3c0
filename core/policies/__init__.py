"""The models that write turns: in this process, or behind a server."""
