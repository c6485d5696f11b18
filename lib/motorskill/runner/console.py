"""What a batch says while it runs: a bar, and a line for each report as it ends."""

import sys
import textwrap
from pathlib import Path
from typing import Self

from motorskill.progress import bar
from motorskill.runner.output import FAILED, Outcome


class Console:
    def __init__(self, reports: int) -> None:
        self._bar = bar("Reports", reports, bar_format="{desc}: {n} of {total} done [{elapsed}]{postfix}")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self._bar.close()

    def activity(self, text: str) -> None:
        """Show what a running notebook is doing."""
        self._bar.set_postfix_str(text, refresh=False)
        self._bar.update(0)

    def finished(self, outcome: Outcome) -> None:
        self._bar.clear()
        if outcome.ok:
            state = "Unchanged" if outcome.cached else "Built"
            print(f"{state}: {_short(outcome.folder / 'report.html')}")
            for finding in outcome.findings[:1]:
                print(textwrap.indent(textwrap.fill(finding, 100), "  "), flush=True)
        else:
            print(outcome.error, file=sys.stderr)
            if outcome.source and (outcome.folder / FAILED).exists():
                print(f"Failed: the notebook so far is {_short(outcome.folder / FAILED)}", file=sys.stderr)
        self._bar.update()


def _short(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
