from .batch import build as build
from .batch import build_study as build_study
from .jobs import Job as Job
from .output import Outcome as Outcome
