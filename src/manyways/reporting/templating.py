"""Filling in the pages' templates. Every value is escaped."""

import shlex
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined


def render(template: str, **values: object) -> str:
    templates = Environment(
        loader=FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters |= {"percent": _percent, "shell": shlex.quote}
    return templates.get_template(template).render(values)


def _percent(share: float, form: str = ".2f") -> str:
    return format(100 * share, form)
