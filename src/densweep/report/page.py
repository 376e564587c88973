"""report.html: one file that opens offline."""

import base64
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from densweep.report import wording


def render_report(name: str, figures: list[Path], **results: Any) -> str:
    environment = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("page_templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["percent"] = _percent
    images = {path.stem: base64.b64encode(path.read_bytes()).decode() for path in figures}
    template = environment.get_template("lesson.html" if results["lesson"] else "study.html")
    return template.render(name=name, images=images, say=wording, **results)


def _percent(share: float | str) -> str:
    share = float(share)
    return f"{share:.1%}" if 0 < share < 0.01 or 0.99 < share < 1 else f"{share:.0%}"
