"""The commands, and how their errors reach the user."""

import gc
import importlib
import io
import sys
from collections.abc import Iterable
from typing import Annotated, NoReturn

import typer

from manyways.cli.strict_command import StrictCommand
from manyways.errors import DISK_FULL, Interrupted, UserError, is_disk_full

_MODULES = {
    "demo": "pipeline.demo",
    "run": "pipeline.run",
    "compile": "pipeline.compile",
    "submit": "pipeline.submit",
    "generate": "course.generate",
    "suggest": "course.suggest",
    "review": "course.review",
    "convert": "course.convert",
    "grade": "course.grade",
    "score": "course.score",
    "check": "course.check",
    "filter": "pipeline.filter",
    "import": "pipeline.import_model",
    "compare": "pipeline.compare",
    "ui": "pipeline.ui",
    "log": "pipeline.log",
    "clean": "pipeline.clean",
    "step": "pipeline.step",
}
"""Each holds a function `NAME_command`."""


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("manyways"))
        raise typer.Exit


def _manyways(
    _: Annotated[bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show it.")] = False,
) -> None:
    """Generate every translation of a sentence that a teacher would accept."""


def build_app(commands: Iterable[str] = _MODULES) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback()(_manyways)
    for name in commands:
        module = importlib.import_module(f"manyways.cli.{_MODULES[name]}")
        if name == "step":
            app.add_typer(module.step_commands(), name=name)
        else:
            app.command(name, cls=StrictCommand)(getattr(module, f"{name}_command"))
    return app


def main() -> None:
    gc.set_threshold(50_000)  # at the usual 700, a quarter of the time of imports goes to collecting
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # results are UTF-8 like the files, whatever the locale
    chosen = _MODULES.keys() & sys.argv[1:2]  # the others' imports would slow its start
    try:
        build_app(chosen or _MODULES)(prog_name="manyways")
    except UserError as error:
        _fail(str(error))
    except Interrupted as stop:
        print(stop, file=sys.stderr)
        sys.exit(130)
    except Exception as error:
        if is_disk_full(error):
            _fail(DISK_FULL)
        if isinstance(error, OSError) and error.filename is not None:
            _fail(f"{error.filename}: {error.strerror}.")
        raise


def _fail(message: str) -> NoReturn:
    from manyways.cli.terminal import harmless

    sys.exit(f"Error: {harmless(message)}")
