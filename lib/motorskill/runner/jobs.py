"""What to build, and the checks that are made before a kernel starts."""

import ast
import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from motorskill import cache
from motorskill.errors import InputError, did_you_mean, listing
from motorskill.io.study_file import read_study_file
from motorskill.report import provenance
from motorskill.runner import locate, studies
from motorskill.settings import StudySettings, study_keys


@dataclass(frozen=True)
class Job:
    """One report to build. It is named after `source`, in whose folder the notebook runs."""

    source: Path  # A study file, unless `notebook` is given.
    notebook: str | None = None  # One of ours, to run on `parameters` alone.
    parameters: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    """A job that has passed its checks."""

    notebook: Path
    parameters: Mapping[str, Any]
    settings: StudySettings | None = None  # None for a notebook that opens no study of ours.

    def cache_key(self) -> str | None:
        """None for a user's own notebook, which may read files that we know nothing of."""
        if not self.notebook.is_relative_to(locate.NOTEBOOKS) or self.settings is None:
            return None
        files = provenance.inputs(self.settings)
        return cache.key([self.notebook, *files], [self.parameters, [*files.values()], provenance.versions()])


def plan(job: Job) -> Plan:
    """Find a job's notebook and check its settings."""
    if job.notebook:
        settings = studies.package(job.notebook).Settings.load(None, job.parameters, folder=job.source.parent)
        return Plan(locate.notebook(job.notebook), job.parameters, settings)
    if job.source.suffix == ".ipynb":
        return Plan(job.source, job.parameters)
    name = study_keys(job.source).get("notebook")
    if not isinstance(name, str):
        choices = listing(studies.STUDIES, last="or")
        raise InputError(job.source, f'Add a line "notebook: NAME", with {choices}, or the path of your own.')
    parameters = {"study": job.source.name, **job.parameters}
    if name.casefold().endswith(".ipynb"):
        return _own_plan(job, job.source.parent / name.replace("\\", "/"), parameters)
    settings = studies.package(name.casefold(), job.source).Settings.load(job.source, job.parameters)
    return Plan(locate.notebook(name.casefold()), parameters, settings)


def for_each_participant(job: Job) -> list[Job]:
    """One job for each participant of a study; the job itself if it names none or is faulty."""
    try:
        settings = plan(job).settings
        people = settings.participants() if settings else []
    except InputError:
        return [job]  # Building it reports the fault with the rest.
    return [replace(job, parameters={**job.parameters, "participant": name}) for name in people if name] or [
        job
    ]


def _own_plan(job: Job, notebook: Path, parameters: dict[str, Any]) -> Plan:
    """A user's notebook gets our checks if it opens a study of ours, and its own parameters too."""
    code, declared = _code_and_parameters(notebook, job.source)
    opened = re.search(r"""open_study\(\s*["'](\w+)""", code)
    model = studies.package(opened[1], notebook).Settings if opened else None
    own = declared - {"study"} - (model.model_fields.keys() if model else set())
    written = read_study_file(job.source, typed=True)
    parameters = {key: value for key, value in written.items() if key in own} | parameters
    if model:
        return Plan(notebook, parameters, model.load(job.source, job.parameters, ignore=own))
    if unknown := sorted(written.keys() - own - {"notebook", "format"}):
        problems = [
            f"{key} is not a parameter of {notebook.name}. {did_you_mean(key, own)}" for key in unknown
        ]
        raise InputError(job.source, problems)
    return Plan(notebook, {key: value for key, value in parameters.items() if key in declared})


def _code_and_parameters(notebook: Path, study: Path) -> tuple[str, set[str]]:
    """All of a notebook's code, and the names that its `parameters` cell sets."""
    if not notebook.is_file():
        raise InputError(
            study, f"notebook: there is no file {notebook}. Paths are relative to the study file."
        )
    try:
        cells = [cell for cell in json.loads(notebook.read_bytes())["cells"] if cell["cell_type"] == "code"]
        tagged = [cell for cell in cells if "parameters" in cell["metadata"].get("tags", [])]
        tree = ast.parse("\n".join("".join(cell["source"]) for cell in tagged))
    except (ValueError, KeyError, TypeError, SyntaxError):
        problem = "It is not a notebook whose parameters cell is plain Python. Check it in JupyterLab."
        raise InputError(notebook, problem) from None
    names = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name) and type(node.ctx) is ast.Store}
    return "\n".join("".join(cell["source"]) for cell in cells), names
