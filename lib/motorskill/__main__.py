"""`python -m motorskill`, for when the command is not on the PATH."""

from motorskill.cli import app

app(prog_name="motorskill")
