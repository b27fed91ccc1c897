"""What a paper published and claimed, in terms of a study's arms."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from manyways.settings import Settings

Figure = Literal[
    "precision", "recall", "weighted_recall", "micro_f1", "macro_f1", "weighted_micro_f1", "weighted_macro_f1"
]


class Row(Settings):
    """One generation setting of one arm, or its control."""

    arm: str
    setting: str
    control: bool = False
    published: dict[Figure, float] = Field(default_factory=dict)


class PaperClaim(Settings):
    """That one row has the higher figure."""

    figure: Figure
    higher: str
    lower: str


class ArmTable(Settings):
    """Every setting of these arms."""

    title: str
    arms: tuple[str, ...]
    figures: tuple[Figure, ...]


class Paper(Settings):
    title: str
    conditions: str = ""
    tables: tuple[ArmTable, ...] = ()
    rows: dict[str, Row] = Field(default_factory=dict)
    claims: dict[str, PaperClaim] = Field(default_factory=dict)

    @field_validator("claims", mode="before")
    @classmethod
    def _null_drops_a_claim(cls, given: object) -> object:
        return {says: claim for says, claim in given.items() if claim is not None} if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _claims_name_rows(self) -> Self:
        for says, claim in self.claims.items():
            if unknown := {claim.higher, claim.lower} - self.rows.keys():
                raise ValueError(f"the claim {says!r} compares {min(unknown)!r}, which is not among the `rows`")
        return self
