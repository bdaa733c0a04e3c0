"""The README that tells the hub how to run a Space."""

import yaml

SUMMARY = "Check a scientific claim against its tables and figures"


def space_card(**settings: str | int) -> str:
    header = {"title": "ToolSciVer", "short_description": SUMMARY, "license": "apache-2.0"} | settings
    return f"---\n{yaml.safe_dump(header, sort_keys=False)}---\n\n{SUMMARY}, and step through the evidence.\n"
