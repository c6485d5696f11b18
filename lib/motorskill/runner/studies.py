"""The notebooks that take a study file, and how each gets its settings."""

import importlib
import os
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from motorskill.errors import InputError, did_you_mean
from motorskill.runner import cluster, examples
from motorskill.settings import StudySettings

# For each notebook: the package that holds its `Settings`, and the example it opens by default.
STUDIES = {
    "relevance": ("motorskill.relevance", "ring"),
    "modules": ("motorskill.modules", "adaptation"),
    "judo": ("motorskill.judo", "judo"),
    "juggling": ("motorskill.juggling", "juggling"),
    "track": ("motorskill.juggling.tracking", "track"),
}


def package(notebook: str, source: str | Path = "notebook") -> ModuleType:
    """The package behind one of our notebooks."""
    if notebook not in STUDIES:
        raise InputError(source, f'There is no notebook "{notebook}". {did_you_mean(notebook, STUDIES)}')
    return importlib.import_module(STUDIES[notebook][0])


def open_study(
    notebook: str, study: str | Path | None = None, parameters: Mapping[str, Any] | None = None
) -> Any:
    """The checked settings of a study, for one of our notebooks or a copy of it.

    Those of `parameters` that name a setting and are not None override the study file. With no
    study file and no parameter that names the data, the simulated example is opened.
    """
    model: type[StudySettings] = package(notebook).Settings
    parameters = parameters or {}
    overrides = {key: parameters[key] for key in model.model_fields if parameters.get(key) is not None}
    if study is None and not overrides.keys() & model.path_keys():
        study = examples.for_exploring(STUDIES[notebook][1])
    if address := os.environ.get(cluster.VARIABLE):
        cluster.connect(address)  # For as long as the kernel lives.
        study = study and Path(study).absolute()  # The workers start in other folders.
    # A copy of a notebook may have parameters of its own, which the study file then holds too.
    return model.load(study, overrides, ignore=parameters.keys() - model.model_fields.keys())
