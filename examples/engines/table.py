"""Rewrites the manual's table of engines. Usage: table.py PAGE.md TITLE RESULT.json..."""

import json
import re
import sys
from pathlib import Path

HEADER = "| Engine | Pass | Skipped | Fail, or inconclusive |\n|---|--:|--:|---|\n"
MOST_NAMED = 6


def row(title: str, result: Path) -> str:
    scenarios = json.loads(result.read_text("utf-8"))["scenarios"]
    verdicts = [it["verdict"] for it in scenarios]
    others = [f"`{it['name']}`" for it in scenarios if it["reason"]]
    named = ", ".join(others) if len(others) <= MOST_NAMED else str(len(others))
    return f"| {title} | {verdicts.count('pass')} | {verdicts.count('skipped')} | {named} |\n"


page, titles, results = Path(sys.argv[1]), sys.argv[2::2], map(Path, sys.argv[3::2])
table = HEADER + "".join(map(row, titles, results))
pattern = re.escape(HEADER) + r"(\|.*\n)*"
text, count = re.subn(pattern, lambda _: table, page.read_text("utf-8"))
if count != 1:
    sys.exit(f"error: {page} must have the table once")
page.write_text(text, "utf-8")
print(table)
