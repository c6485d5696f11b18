"""Turn an executed notebook into one HTML file that works offline."""

import functools
import re
from collections.abc import Iterator
from html import escape, unescape
from pathlib import Path
from typing import Any

import jinja2
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers.python import PythonLexer

from motorskill.report import blocks

TEMPLATES = jinja2.Environment(loader=jinja2.PackageLoader("motorskill.runner"), autoescape=True)
FOLD = '<details class="code"><summary>code</summary>'


def summary(notebook: dict[str, Any]) -> dict[str, Any]:
    """What `Report.findings` recorded: the findings, the title and whether the data is simulated.

    A lesson has no findings, and gives a sentence for the index in its metadata.
    """
    outputs = (output for cell in notebook["cells"] for output in cell.get("outputs", []))
    return next(filter(None, map(_summary, outputs)), _lesson(notebook))


def _lesson(notebook: dict[str, Any]) -> dict[str, Any]:
    return notebook["metadata"].get("motorskill_lesson", {})


def _summary(output: dict[str, Any]) -> dict[str, Any]:
    return output.get("metadata", {}).get("motorskill", {})


def without_traces(notebook: dict[str, Any], folder: Path) -> dict[str, Any]:
    """The notebook less its progress bars and the paths of this machine, for passing on."""
    run = notebook["metadata"].get("papermill", {})
    run["input_path"] = run["output_path"] = None
    for cell in notebook["cells"]:
        if "outputs" in cell:
            cell["outputs"] = [out for out in cell["outputs"] if "\r" not in _log(out)]
        for output in cell.get("outputs", []):
            for holder, key in [(output, "text"), (output, "evalue"), (output.get("data", {}), "text/plain")]:
                if key in holder:
                    holder[key] = without_paths("".join(holder[key]), folder)
            if "traceback" in output:
                output["traceback"] = [without_paths(line, folder) for line in output["traceback"]]
    return notebook


def without_paths(text: str, folder: Path) -> str:
    """Text in which the study's folder and the home folder are not spelt out."""
    for path, short in [(folder.absolute(), "."), (Path.home(), "~")]:
        if path.name:
            text = re.sub(rf"(?<![\w.]){re.escape(str(path))}(?![\w-])", short, text)
    return text


def _log(output: dict[str, Any]) -> str:
    return "".join(output["text"]) if output.get("name") == "stderr" else ""


def render(notebook: dict[str, Any], name: str) -> str:
    """The page: title, findings, then the cells. Code is folded unless the notebook is a lesson."""
    show_code = bool(_lesson(notebook))
    body = "\n".join(part for cell in notebook["cells"] for part in _cell(cell, show_code))
    body = body.replace(f"</pre></details>\n{FOLD}", "</pre>")  # Adjacent cells share one fold.
    heading = re.search(r"<h1[^>]*>(.*?)</h1>", body, flags=re.DOTALL)
    outputs = (output for cell in notebook["cells"] for output in cell.get("outputs", []))
    opening = "".join(_output(output) for output in outputs if _summary(output))
    body = opening + (body.replace(heading[0], "", 1) if heading else body)
    sections = re.findall(r'<h2 id="([^"]*)">(.*?)</h2>', body)
    return TEMPLATES.get_template("report.html").render(
        name=name,
        title=summary(notebook).get("title") or (_plain(heading[1]) if heading else name),
        sections=[(anchor, _plain(text)) for anchor, text in sections],
        body=body,
        code_style=HtmlFormatter(style="friendly").get_token_style_defs(".highlight"),
    )


def _plain(markup: str) -> str:
    return unescape(re.sub(r"<[^>]*>", "", markup))


def _cell(cell: dict[str, Any], show_code: bool) -> Iterator[str]:
    source = "".join(cell["source"])
    if cell["cell_type"] == "markdown":
        for name, bundle in cell.get("attachments", {}).items():
            kind, data = next(iter(bundle.items()))
            source = source.replace(f"attachment:{name}", f"data:{kind};base64,{data}")
        yield _markdown().render(source)
    elif cell["cell_type"] == "code" and source.strip():
        code = _code(source)
        hidden = cell["metadata"].get("jupyter", {}).get("source_hidden", False)
        yield code if show_code and not hidden else f"{FOLD}{code}</details>"
        yield from (_output(output) for output in cell["outputs"] if not _summary(output))


def _code(source: str, *_language: str) -> str:
    return f'<pre class="highlight">{highlight(source, PythonLexer(), HtmlFormatter(nowrap=True))}</pre>'


def _output(output: dict[str, Any]) -> str:
    data = {kind: "".join(value) for kind, value in output.get("data", {}).items()}
    if "text/html" in data:
        return data["text/html"]
    if "image/svg+xml" in data:
        return f"<figure>{blocks.image(data['image/svg+xml'], 'Figure')}</figure>"
    for kind in ("image/png", "image/jpeg"):
        if kind in data:
            return f'<figure><img alt="Figure" src="data:{kind};base64,{data[kind]}"></figure>'
    if text := data.get("text/markdown") or data.get("text/latex"):
        return _markdown().render(text)
    text = "".join(output["text"]) if output.get("name") == "stdout" else data.get("text/plain", "")
    return f'<pre class="output">{escape(text)}</pre>' if text else ""


@functools.cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"highlight": _code}).enable("table").use(anchors_plugin)
    return parser.use(dollarmath_plugin, double_inline=True, renderer=_mathml)


def _mathml(latex: str, options: dict[str, Any]) -> str:
    """Browsers draw MathML themselves, so the page needs no script for formulas."""
    try:
        return convert(latex, display="block" if options["display_mode"] else "inline")
    except Exception:  # latex2mathml's errors share no base class. A typo should not cost the report.
        return f"<code>{escape(latex)}</code>"
