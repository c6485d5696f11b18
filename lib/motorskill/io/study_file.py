"""Study files: YAML in which every value is text until the settings say what it is."""

import contextlib
import itertools
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import yaml

from motorskill.errors import InputError

MAX_BYTES = 200_000
MAX_VALUES = 50_000  # Counted with aliases expanded.
NOTHING = {"", "~", "null", "Null", "NULL"}


def read_study_file(path: Path, *, typed: bool = False) -> dict[str, Any]:
    """The keys of a study file as written. Keys with no value are left out.

    YAML would turn `NO` into False and `007` into 7, so values stay text. With `typed`, what is
    spelt as in JSON (`0.5`, `true`) becomes a number or a truth value.
    """
    try:
        root = yaml.compose(_text(path), Loader=yaml.BaseLoader)
        if not isinstance(root, yaml.MappingNode):
            raise InputError(path, 'A study file is lines of "key: value", such as "notebook: relevance".')
        return _value(root, path, typed, itertools.count())
    except RecursionError:
        raise InputError(path, "Its lists are nested hundreds deep. Check the brackets.") from None
    except yaml.MarkedYAMLError as error:
        raise InputError(path, _syntax_problem(error)) from None
    except (UnicodeDecodeError, yaml.YAMLError):
        raise InputError(path, "It is not UTF-8 text. Save it with the encoding UTF-8.") from None


def _text(path: Path) -> str:
    if not path.is_file():
        raise InputError(path, f"There is no such file as {path}. Check the name and the folder.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(path, f"A study file holds at most {MAX_BYTES:,} bytes. Is this a data file?")
    # Text pasted from a web page or an e-mail brings no-break spaces.
    return path.read_text(encoding="utf-8-sig").replace("\xa0", " ")


def _syntax_problem(error: yaml.MarkedYAMLError) -> str:
    mark = error.context_mark or error.problem_mark
    problem = error.problem or "cannot be read"
    if "'\\t'" in problem:
        remedy = "Use spaces, not tabs."
    elif "double-quoted" in (error.context or ""):
        remedy = "Close the quotes, and put a Windows path in single quotes or none."
    else:
        remedy = 'Write "key: value", close each bracket, and quote a value that holds ": ".'
    return f"line {mark.line + 1 if mark else 1}: {problem}. {remedy}"


def _value(node: yaml.Node, path: Path, typed: bool, seen: Iterator[int]) -> Any:
    if next(seen) > MAX_VALUES:
        raise InputError(path, f"It holds more than {MAX_VALUES:,} values. Put trials in a table.")
    if isinstance(node, yaml.SequenceNode):
        return [_value(item, path, typed, seen) for item in node.value]
    if isinstance(node, yaml.ScalarNode):
        return _scalar(node, typed)
    values = {}
    for key, item in node.value:
        name = str(_value(key, path, False, seen))
        if name in values:
            raise InputError(path, f'line {key.start_mark.line + 1}: "{name}" is given twice. Keep one.')
        values[name] = _value(item, path, typed, seen)
    return {name: value for name, value in values.items() if value is not None}


def _scalar(node: yaml.ScalarNode, typed: bool) -> Any:
    if node.style:  # In quotes: text, exactly.
        return node.value
    if typed:
        with contextlib.suppress(ValueError):
            return json.loads(node.value)
    return None if node.value in NOTHING else node.value.strip()
