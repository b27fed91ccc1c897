"""The options that several commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from manyways.formats.reading import Reader


def checked_language(code: str | None) -> str | None:
    from manyways.text.languages import known_language

    return None if code is None else known_language(code)


def _checked_languages(codes: list[str] | None) -> list[str] | None:
    for code in codes or ():
        checked_language(code)
    return codes


RecipeName = Annotated[
    str | None,
    typer.Argument(
        metavar="RECIPE",
        help="A YAML file, or one of: best, assisted, bart-transfer, gfconv, cvae, fairseq-baseline, fairseq-parallel. "
        "Or a study of a paper's claims: nomoto-2020, park-2020.",
    ),
]
Data = Annotated[
    str | None,
    typer.Option(
        metavar="PATH",
        help="A data folder or s3:// prefix, one table of answer sets, or the STAPLE archive. "
        "For several languages, the folder above en_ko/ and its like, or a path with {lang} in it.",
    ),
]
Lang = Annotated[
    str, typer.Option(metavar="CODE", callback=checked_language, help="The language of the answers, such as ko.")
]
Langs = Annotated[
    list[str] | None,
    typer.Option(
        "--lang",
        metavar="CODE",
        callback=_checked_languages,
        help="The language of the answers, such as ko. Repeat it for a run in each.",
    ),
]
SourceLang = Annotated[
    str | None, typer.Option(metavar="CODE", callback=checked_language, help="The language of the prompts, if not en.")
]
Size = Annotated[
    str | None, typer.Option(metavar="tiny|small|paper", help="Seconds; two CPU cores (the default); or GPUs.")
]
Vary = Annotated[
    list[str] | None,
    typer.Option(
        metavar="KEY=A,B",
        help="A run for each value of a setting, or of recipe, seed, lang, size or data. Repeat it for a grid.",
    ),
]
Name = Annotated[str | None, typer.Option(metavar="TEXT", help="The run's name in MLflow.")]
Tags = Annotated[list[str] | None, typer.Option("--tag", metavar="KEY=VALUE", help="A tag in MLflow. May be repeated.")]
Overrides = Annotated[
    list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="Change a setting. May be repeated.")
]
FileLang = Annotated[
    str | None,
    typer.Option(
        "--lang",
        metavar="CODE",
        callback=checked_language,
        help="The answers' language, if the file is not in Unicode.",
    ),
]
Encoding = Annotated[str | None, typer.Option(metavar="NAME", help="The encoding of your files, such as cp932.")]
PromptColumn = Annotated[str, typer.Option(metavar="HEADING", help="A table's column of prompts.")]
TranslationColumn = Annotated[str, typer.Option(metavar="HEADING", help="A table's columns of translations.")]


def reader(lang: str | None, encoding: str | None, prompt_column: str, translation_column: str) -> "Reader":
    from manyways.cli.terminal import warn
    from manyways.formats.reading import Reader
    from manyways.formats.settings import Reading

    reading = Reading(encoding=encoding, prompt_column=prompt_column, translation_column=translation_column)
    return Reader(lang, reading, warn)
