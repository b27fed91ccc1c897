"""Named features: describing each distinct thing once, and gathering those descriptions over many candidates."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Generic, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from manyways.selection.cases import Floats

Key = TypeVar("Key", bound=Hashable)
Index = NDArray[np.intp]


@dataclass(frozen=True)
class Columns:
    """A row for each thing, and a name for each column. Saved trees know their features by these names."""

    names: tuple[str, ...]
    values: Floats

    @classmethod
    def of(cls, **columns: ArrayLike) -> "Columns":
        """A single number stands for a whole column."""
        return cls(tuple(columns), np.stack(np.broadcast_arrays(*columns.values()), axis=1, dtype=np.float32))

    @classmethod
    def from_rows(cls, names: Sequence[str], rows: Iterable[Iterable[float]]) -> "Columns":
        return cls(tuple(names), np.fromiter(chain.from_iterable(rows), np.float32).reshape(-1, len(names)))

    @classmethod
    def join(cls, *parts: "Columns | None") -> "Columns":
        given = [part for part in parts if part is not None]
        return cls(tuple(name for part in given for name in part.names), np.hstack([part.values for part in given]))

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]

    def only(self, *names: str) -> "Columns":
        return Columns(names, self.values[:, [self.names.index(name) for name in names]])

    def or_missing(self, names: tuple[str, ...]) -> Floats:
        """These columns' values. One that is not given, as that of a source with nothing to say, is NaN."""
        if names == self.names:
            return self.values
        places = {name: place for place, name in enumerate(self.names)}
        with_blank = np.column_stack([self.values, np.full(len(self.values), np.nan, np.float32)])
        return with_blank[:, [places.get(name, -1) for name in names]]

    def rows(self, index: Index | Sequence[int]) -> "Columns":
        return Columns(self.names, self.values[index])

    def under(self, prefix: str) -> "Columns":
        return Columns(tuple(f"{prefix}.{name}" for name in self.names), self.values)

    def less(self, values: Floats) -> "Columns":
        return Columns(self.names, self.values - values)

    def blank(self) -> "Columns":
        return Columns(self.names, np.full_like(self.values, np.nan))

    def least(self, index: Index) -> "Columns":
        return Columns(self.names, reduce(np.fmin, self.values, index)).under("least")

    def most(self, index: Index) -> "Columns":
        return Columns(self.names, reduce(np.fmax, self.values, index)).under("most")

    def total(self, index: Index) -> "Columns":
        return Columns(self.names, reduce(np.add, self.values, index)).under("total")


class FeatureTable(dict[Key, int], Generic[Key]):
    """Numbers each key on first sight, and describes it once."""

    def __init__(self, describe: Callable[[Sequence[Key]], Columns], first: Key) -> None:
        """`first` gives the table its columns, even if no other key comes."""
        super().__init__({first: 0})
        self._describe = describe
        self._pending = [first]
        self._columns: Columns | None = None

    def __missing__(self, key: Key) -> int:
        self._pending.append(key)
        self[key] = len(self)
        return self[key]

    def columns(self) -> Columns:
        if self._pending or self._columns is None:
            block, self._pending = self._describe(self._pending), []
            earlier = [] if self._columns is None else [self._columns.values]
            self._columns = Columns(block.names, np.concatenate([*earlier, block.values]))
        return self._columns

    def describe(self, keys: Iterable[Key]) -> Columns:
        numbers = [self[key] for key in keys]
        return self.columns().rows(numbers)


def padded(rows: Sequence[Sequence[int]]) -> Index:
    """Rows of numbers as a matrix, in which -1 fills the short rows."""
    lengths = np.fromiter(map(len, rows), np.intp, len(rows))
    matrix = np.full((len(rows), max(1, lengths.max(initial=0))), -1, np.intp)
    matrix[np.arange(matrix.shape[1]) < lengths[:, None]] = np.fromiter(chain.from_iterable(rows), np.intp)
    return matrix


def reduce(operation: np.ufunc, values: Floats, index: Index) -> Floats:
    """Combine the values that each row of a padded matrix names. An empty row's least or greatest is NaN."""
    filler = np.full((1, *values.shape[1:]), 0 if operation is np.add else np.nan, np.float32)
    result: Floats = operation.reduce(np.concatenate([values, filler])[index.T], axis=0)
    return result
