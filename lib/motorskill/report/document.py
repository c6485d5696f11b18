"""The report that a notebook writes as it runs."""

import os
from collections.abc import Callable, Iterable
from html import escape
from pathlib import Path

import pandas as pd
from IPython.display import HTML, display
from matplotlib.figure import Figure

from motorskill import cache
from motorskill.io import atomic
from motorskill.io.spreadsheet import csv_text
from motorskill.report import blocks, provenance, theme
from motorskill.settings import StudySettings

SIMULATED = "Simulated data. These results show how the method works; they are no evidence about people."
SHOWN_INPUTS = 100


class Report:
    """Shows results in a notebook, and saves them as files if there is a folder for that.

    The folder is `folder`, or else `MOTORSKILL_REPORT_DIR`, which `motorskill run` sets.
    All text is plain text, and is escaped.
    """

    def __init__(self, settings: StudySettings, folder: str | Path | None = None) -> None:
        self._settings = settings
        self._folder = folder or os.environ.get("MOTORSKILL_REPORT_DIR")
        self._figures: dict[str, int] = {}
        self._top = display(
            self._opening(["The findings appear here once every cell has run."]), display_id=True
        )

    def findings(self, sentences: Iterable[str]) -> None:
        """Put the findings at the top. The first is the main one, which the index shows."""
        found = [sentence for sentence in sentences if sentence]
        summary = {"findings": found, "title": self._settings.title, "simulated": self._settings.simulated}
        if self._top:
            self._top.update(self._opening(found), metadata={"motorskill": summary})

    def say(self, *paragraphs: str) -> None:
        """Show paragraphs of text."""
        self.html(blocks.block("text", blocks.paragraphs(paragraphs)))

    def warn(self, *paragraphs: str) -> None:
        """Show a caution, if there is any text for it."""
        if any(paragraphs):
            self.html(blocks.block("caution", blocks.paragraphs(paragraphs)))

    def html(self, markup: str) -> None:
        """Show HTML as it is: the caller has escaped any text in it."""
        display({"text/html": markup}, raw=True)

    def figure(self, figure: Figure, name: str, caption: str) -> None:
        """Show a figure with the sentence that reads it, and save it as `figures/<name>.svg`."""
        svg = theme.svg(figure)
        self._write(f"figures/{_file_name(name)}.svg", svg)
        number = self._figures.setdefault(name, len(self._figures) + 1)
        self.html(blocks.figure(svg, number, caption))

    def table(self, table: pd.DataFrame, caption: str, *, fold: bool = False) -> None:
        """Show a table. A long one is folded away."""
        self.html(blocks.table(table, caption, fold=fold))

    def save(self, **tables: pd.DataFrame) -> None:
        """Save each table as `tables/<name>.csv`."""
        for name, table in tables.items():
            self._write(f"tables/{_file_name(name)}.csv", csv_text(table))

    def attach(self, name: str, write: Callable[[Path], object]) -> None:
        """Put a further file beside the report, by calling `write` with the path to fill."""
        if self._folder:
            with atomic.replacing(Path(self._folder, name)) as scratch:
                write(scratch)

    def finish(self, *methods: str) -> None:
        """Close with the methods, the versions, the seed and the hashes of the inputs."""
        files = provenance.inputs(self._settings)
        hashes = pd.DataFrame({"file": files.values(), "sha256": map(cache.file_hash, files)})
        self.save(inputs=hashes)
        software = ", ".join(f"{name} {version}" for name, version in provenance.versions().items())
        caption = "The input files and their SHA-256 hashes."
        if len(hashes) > SHOWN_INPUTS:
            caption += f" These are the first of {len(hashes):,}; tables/inputs.csv has them all."
        self.say(*methods)
        made_with = blocks.paragraphs([f"Random seed {self._settings.seed}. Made with {software}."])
        listed = blocks.table(hashes.head(SHOWN_INPUTS), caption, fold=True)
        self.html(blocks.block("provenance", made_with + listed))

    def _opening(self, sentences: list[str]) -> HTML:
        notice = blocks.block("caution", blocks.paragraphs([SIMULATED])) if self._settings.simulated else ""
        items = "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences)
        return HTML(notice + blocks.block("findings", f'<h2 id="findings">Findings</h2><ul>{items}</ul>'))

    def _write(self, name: str, text: str) -> None:
        if self._folder:
            atomic.write(Path(self._folder, name), text)


def _file_name(name: str) -> str:
    """A name that may hold users' text, such as an outcome's, made safe as one part of a path."""
    return "".join(char if char.isalnum() or char in "_-" else f"%{ord(char):02X}" for char in name)
