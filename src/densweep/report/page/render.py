"""report.html: one file that opens offline."""

import base64
import hashlib
import json
import re
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from densweep.report import palette, wording
from densweep.report.page import argument, findings, page_marks, sweep_page
from densweep.report.page.command import commands
from densweep.study.layout import METHOD_FIGURES
from densweep.study.prepare import Record
from densweep.study.results import (
    Comparison,
    Explanation,
    RivalSummary,
    Summary,
    SweepRow,
    TestResult,
)

_TEMPLATES = Path(__file__).with_name("render_templates")
_BOKEH = ("bokeh.min.js", "bokeh-api.min.js")  # each starts with its licence
_OWN_SCRIPTS = ("unpack.js", "scatter.js", "explorer.js", "page.js")


def render_report(
    summary: Summary,
    record: Record,
    explanation: Explanation,
    sweep: list[SweepRow],
    explorer: dict[str, object],
    dependence: TestResult | None,
    figures: dict[str, bytes],
    lesson: dict[str, object] | None = None,
    rings: Comparison | None = None,
) -> str:
    """`figures` holds each PNG by name. Only the lesson has published numbers and `rings`."""
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters |= {
        "percent": wording.percent,
        "whole": "{:,}".format,
        "figure": _figure,
        "score": lambda score: f"{score:z.2f}".replace("-", "\N{MINUS SIGN}"),
        "as_given": partial(json.dumps, ensure_ascii=False),
        "with_keys": _with_keys,
        "traits": re.compile(r"(?<=\)); ").split,
    }
    scripts = _scripts()
    template = environment.get_template("lesson.html" if lesson else "study.html")
    return template.render(
        images=_images(figures, summary["comparison"]),
        scripts=scripts,
        policy=_policy(scripts),
        say=wording,
        findings=findings,
        argument=argument,
        sweep_page=sweep_page,
        styles=page_marks.STYLES,
        look_numbers=palette.look_numbers,
        noise_color=palette.NOISE_COLOR,
        summary=summary,
        preparation=record["preparation"],
        explanation=explanation,
        sweep=sweep,
        explorer=explorer,
        bands=dependence["cells"] if dependence else [],
        lesson=lesson,
        rings=rings,
        commands=commands(summary["configuration"]),
        rivals=_rivals(summary),
    )


def _rivals(summary: Summary) -> list[tuple[RivalSummary, str]]:
    """The alternative and the runners-up, each with the command that asks for it."""
    answer = summary["answer"]
    rivals = [answer["alternative"]] if answer["alternative"] else []
    rivals += [each for each in answer["runners_up"] if each not in rivals]
    configuration = summary["configuration"] | {"k": None}
    return [(each, commands(configuration | wording.asking_for(each)).repeat) for each in rivals]


def _images(figures: dict[str, bytes], comparison: Comparison | None) -> dict[str, object]:
    """Without the figures whose methods were all skipped."""
    ran = (
        {row["method"] for row in comparison["methods"] if not row["skipped"]} if comparison else ()
    )
    return {
        name: _image(png)
        for name, png in figures.items()
        if name not in METHOD_FIGURES or set(METHOD_FIGURES[name]).intersection(ran)
    }


def _image(png: bytes) -> dict[str, str | int]:
    width, height = int.from_bytes(png[16:20]), int.from_bytes(png[20:24])
    return {"base64": base64.b64encode(png).decode(), "width": width, "height": height}


def _scripts() -> list[Markup]:
    bokeh = find_spec("bokeh")  # importing it would take longer than writing the page
    if bokeh is None or bokeh.origin is None:
        raise ModuleNotFoundError("the report needs the bokeh package")
    folder = Path(bokeh.origin).parent / "server" / "static" / "js"
    paths = [*(folder / name for name in _BOKEH), *(_TEMPLATES / name for name in _OWN_SCRIPTS)]
    return [Markup(path.read_text(encoding="utf-8")) for path in paths]


def _policy(scripts: list[Markup]) -> str:
    """The browser runs these scripts and no other, and fetches nothing."""
    digests = (base64.b64encode(hashlib.sha256(each.encode()).digest()) for each in scripts)
    allowed = " ".join(f"'sha256-{digest.decode()}'" for digest in digests)
    return (
        f"default-src 'none'; script-src {allowed}; style-src 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    )


def _figure(value: Any, padded: bool = False) -> str:
    """A cell of a table: four digits, but no exponent for a number of everyday size."""
    if value is None or value == "":
        return "\N{EN DASH}"
    if not isinstance(value, float):
        return str(value)
    if 999.95 <= abs(value) < 1e15:
        return f"{value:,.0f}"
    return f"{value:#.4g}" if padded else f"{value:.4g}"


def _with_keys(sentence: str) -> Markup:
    """Warnings put the configuration's keys in backticks."""
    return Markup(re.sub(r"`(\w+)`", r"<code>\1</code>", str(escape(sentence))))
