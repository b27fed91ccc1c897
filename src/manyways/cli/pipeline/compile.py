"""`manyways compile`."""

from pathlib import Path
from typing import Annotated

import typer

from manyways.cli.options import Data, Langs, Name, Overrides, RecipeName, Size, SourceLang, Tags, Vary


def compile_command(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="The YAML file to write.")],
    recipe: RecipeName = None,
    data: Data = None,
    langs: Langs = None,
    size: Size = None,
    overrides: Overrides = None,
    vary: Vary = None,
    source_lang: SourceLang = None,
    name: Name = None,
    tags: Tags = None,
    cluster_file: Annotated[
        Path | None, typer.Option("--cluster", metavar="FILE", help="Images, servers and GPUs, if not the defaults.")
    ] = None,
) -> None:
    """Write a recipe's pipeline as YAML for Kubeflow Pipelines. It reads no data and calls no server."""
    from manyways.cli.pipeline.requests_view import show_requests
    from manyways.cli.terminal import warn
    from manyways.files import refuse_overwriting, replacing
    from manyways.orchestration.grid.request import RunRequest, files_read, load_grid
    from manyways.orchestration.kubeflow.cluster import load_cluster
    from manyways.orchestration.kubeflow.compiling import compile_pipeline
    from manyways.orchestration.storage import locations

    request = RunRequest(recipe, data, langs or (), size, source_lang, overrides or (), vary or (), name, tags or ())
    grid, cluster = load_grid(request, warn, looks_at_data=False), load_cluster(cluster_file)
    places = dict.fromkeys(each.data for each in grid.combinations)
    tables = [place for place in places if Path(place).is_file()]
    refuse_overwriting(output, [*files_read(request, grid), cluster_file, *tables])
    text = compile_pipeline(grid, cluster)
    output.parent.mkdir(parents=True, exist_ok=True)
    with replacing(output) as stream:
        stream.write(text.encode())
    show_requests(grid, cluster)
    if problem := cluster.unreachable_server():
        warn(f"{cluster_file}: {problem}")
    if local := next((place for place in places if not locations.is_remote(place)), None):
        warn(f"Pods will not see {local}. Set the run's `data` to an s3:// prefix, or use `submit`, which uploads it.")
