"""Settings of the rewrites and the ranker."""

from typing import Annotated

from pydantic import AfterValidator, NonNegativeInt, PositiveInt

from manyways.search.settings import Search
from manyways.selection.sources import source_names
from manyways.settings import Settings


def _known_source(name: str) -> str:
    if name not in source_names():
        raise ValueError(f"there is no source {name!r}; there are {', '.join(source_names())}")
    return name


SourceName = Annotated[str, AfterValidator(_known_source)]


class SelectionSettings(Settings):
    sources: tuple[SourceName, ...] = ("phrases", "affixes", "order", "parallel", "spacing", "network")
    """Where candidates come from: those, and `suggestions`."""
    pool_size: PositiveInt = 1000
    """Products of edits built for each prompt."""
    shortlist: PositiveInt = 300
    """Candidates that reach the ranker, and so the largest possible set."""
    trees: PositiveInt = 150
    """Trees in each boosted model."""
    joint_epochs: NonNegativeInt = 6
    """Passes of the joint model over the training prompts. 0 leaves it out."""
    max_pairs: PositiveInt = 200_000
    """The most sentence pairs to count words and alignments in, drawn at random."""
    searches: tuple[Search, ...] = (Search(beam=20, min_probability=0.003),)
    """How the network proposes candidates."""
    rescored: PositiveInt = 100
    """The ranker's best candidates, which the network then scores."""
