"""How a network is trained, and on what."""

from typing import Annotated, Literal, Self

from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from manyways.models.settings import Shape, Share
from manyways.settings import Settings

Fraction = Annotated[float, Field(ge=0, le=1)]


class Training(Settings):
    steps: PositiveInt = 1000
    """Updates of the weights."""
    rate: PositiveFloat = 5e-4
    """AdamW's peak learning rate. It falls linearly to zero after the warm-up."""
    warmup_steps: NonNegativeInt = 0
    """Steps over which the rate rises from zero."""
    batch_tokens: PositiveInt = 2000
    """A batch's sequences times its longest source or target, at most."""
    batches_per_step: PositiveInt = 1
    """Batches whose gradients are summed for one update, over all GPUs together."""
    weight_decay: NonNegativeFloat = 0.01
    """AdamW's decay, for matrices only."""
    clip_norm: PositiveFloat = 1.0
    """The greatest norm of the gradient."""
    label_smoothing: Share = 0.0
    """Share of each target's probability that is spread over the vocabulary."""
    trainable: Annotated[tuple[str, ...], Field(min_length=1)] = ("*",)
    """Shell patterns for the names of the tensors that learn. All others are frozen."""
    evaluations: PositiveInt = 10
    """How many times the loss on `tune` is measured. The weights with the lowest are kept."""
    checkpoint_seconds: NonNegativeFloat = 300
    """How much work a killed task can lose."""
    precision: Literal["auto", "fp32", "bf16", "int16"] = "auto"
    """Of the matrix products. `auto` takes the fastest that the machine has."""
    seed: int = 0
    """Seeds the first weights, the batches, the noise and dropout."""


class Packing(Settings):
    """How text becomes pretraining's samples."""

    sample_tokens: Annotated[int, Field(ge=4)] = 128
    """Consecutive sentences of one document are packed into samples of up to this length."""
    text: Literal["mono", "parallel", "both"] = "mono"
    """The monolingual text, the parallel text's target side, or both. With no monolingual text, the latter."""


class Pretraining(Packing, Training):
    """BART's denoising of target-language text."""

    mask_share: Share = 0.3
    """Share of the tokens that text infilling hides."""
    mean_span: PositiveFloat = 3.0
    """Mean of the Poisson lengths of the hidden spans. Each span becomes one mask."""
    permute_sentences: bool = True
    """Shuffle a sample's sentences."""


class ParallelData(Settings):
    """prompt → translation, from the filtered parallel text."""

    share: Annotated[float, Field(gt=0, le=1)] = 1.0
    """Share of the pairs, drawn anew, in each epoch."""


class AnswerData(Settings):
    """prompt → answer."""

    sampling: Literal["once", "weighted"] = "once"
    """Every answer once an epoch, or `per_prompt` answers drawn by weight."""
    per_prompt: PositiveInt = 100
    """Draws for each prompt in each epoch."""


class PairData(Settings):
    """prompt @@@@ answer → answer, both drawn by weight."""

    per_prompt: PositiveInt = 2000
    """Pairs for each prompt in each epoch."""
    weight_power: NonNegativeFloat = 1.0
    """The target is drawn by its weight to this power. Below 1, rare answers come up more."""
    anchor_share: Fraction = 0.0
    """Share of the pairs that read the prompt's real anchor, with its faults, instead of an answer."""


class AnchorData(Settings):
    """The machine translations in the anchors file. Never a gold answer."""

    use: Literal["identity", "translation"] = "identity"
    """`identity`: prompt @@@@ anchor → anchor. `translation`: prompt → anchor."""
    held_out: bool = False
    """Also take the anchors of the tune, dev and test prompts, as Nomoto (2020) does."""
    repeat: PositiveInt = 1
    """Times that each is seen in an epoch."""


class StageData(Settings):
    """The parts that are given are mixed."""

    parallel: ParallelData | None = None
    answers: AnswerData | None = None
    pairs: PairData | None = None
    anchors: AnchorData | None = None

    @property
    def reads_anchor(self) -> bool:
        return self.pairs is not None or (self.anchors is not None and self.anchors.use == "identity")

    @property
    def translates(self) -> bool:
        return bool(self.parallel or self.answers or (self.anchors and self.anchors.use == "translation"))

    @model_validator(mode="after")
    def _has_a_part(self) -> Self:
        if not (self.parallel or self.answers or self.pairs or self.anchors):
            raise ValueError("name at least one of parallel, answers, pairs and anchors")
        return self


class Adapters(Settings):
    """Low-rank adapters: a layer's matrix stays frozen, and its change is the product of two thin ones."""

    rank: Annotated[int, Field(ge=1, le=1024)] = 16
    """The rank of each change."""
    alpha: PositiveFloat = 32.0
    """A change is multiplied by this over `rank`."""
    in_full: tuple[str, ...] = ()
    """Shell patterns for tensors that learn in full, such as `*norm*`. Heads and a source encoder always do."""


class Stage(Training):
    """One stage of fine-tuning. Only the weights come from the stage before."""

    data: StageData
    """What it learns from: a mix of `parallel`, `answers`, `pairs` and `anchors`. `{}` takes a part's defaults."""
    objective: Literal["tokens", "weight"] = "tokens"
    """Predict the target's tokens or, with a new head, its weight."""
    new_source_encoder: NonNegativeInt = 0
    """Layers of a new encoder, with the source language's vocabulary, in place of the encoder's embeddings."""
    adapters: Adapters | None = None
    """Of what `trainable` names, learn only a low-rank change of each layer's matrices. `{}` takes the defaults."""
    dropout: Share | None = None
    """Replaces the model's dropout, from this stage on."""
    latent_scale: PositiveFloat | None = None
    """Makes the network a conditional VAE from this stage on, trained with this value of r."""
    hold_aside: Share = 0.0
    """Share of the training prompts that it never sees, so that a ranker can learn how far to trust it."""

    def reshape(self, shape: Shape) -> Shape:
        """The network's shape with what this stage adds."""
        changes: dict[str, object] = {"weight_head": shape.weight_head or self.objective == "weight"}
        if self.new_source_encoder:
            changes["source_encoder_layers"] = self.new_source_encoder
        changes |= self.model_dump(include={"dropout", "latent_scale"}, exclude_none=True)
        return shape.model_copy(update=changes)

    @model_validator(mode="after")
    def _weights_come_from_answers(self) -> Self:
        if self.objective == "weight" and (self.data.parallel or self.data.anchors):
            raise ValueError("`objective: weight` learns from `answers` or `pairs` only: other data has no weights")
        return self
