"""The one training loop."""

import math
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import torch
from safetensors import SafetensorError

from manyways.errors import Interrupted, UserError
from manyways.models.device import keep_freed_memory
from manyways.models.model import Seq2SeqModel
from manyways.progress import Progress
from manyways.stopping import stop_requests
from manyways.training.adapters import merge_adapters
from manyways.training.checkpoint import Checkpoint
from manyways.training.examples import Batch, BatchPosition, Examples, endless_batches, epoch_batches
from manyways.training.freezing import choose_parameters
from manyways.training.objectives import Loss, Objective
from manyways.training.precision import products_in, training_precision
from manyways.training.ranks import broadcast, is_first_rank, own_share, sum_gradients, sum_over_ranks
from manyways.training.settings import Training


@dataclass(frozen=True)
class TrainingTask:
    objective: Objective
    train: Examples
    tune: Examples


def learning_rate(step: int, settings: Training) -> float:
    """For the update that follows `step` finished ones."""
    if step < settings.warmup_steps:
        return settings.rate * (step + 1) / settings.warmup_steps
    return settings.rate * (settings.steps - step) / (settings.steps - settings.warmup_steps)


class Trainer:
    def __init__(self, model: Seq2SeqModel, task: TrainingTask, settings: Training, progress: Progress) -> None:
        self.model, self.task, self.settings, self.progress = model, task, settings, progress
        keep_freed_memory()
        parameters = choose_parameters(model.network, settings)
        groups = [
            {"params": [p for p in parameters.values() if p.dim() > 1], "weight_decay": settings.weight_decay},
            {"params": [p for p in parameters.values() if p.dim() <= 1], "weight_decay": 0.0},
        ]
        self.checkpoint = Checkpoint(parameters, torch.optim.AdamW(groups, betas=(0.9, 0.98), eps=1e-6, fused=True))
        self.precision = training_precision(settings, model.device)

    def run(self, path: Path, keep_checkpoint: Callable[[], None] = lambda: None) -> list[dict[str, float]]:
        """Train, from the checkpoint at `path` if there is one, and return the curve.

        The first rank's model is left with the best weights, and with any adapters merged into them.
        """
        settings = self.settings
        self._resume(path)
        state = self.checkpoint.state
        for point in state.curve:
            self._report(point)
        batches = endless_batches(self.task.train, settings.batch_tokens, settings.seed, state.next_batch)
        saved_at = time.monotonic()
        with stop_requests() as stop:
            while state.step < settings.steps:
                stopping = self.update(list(islice(batches, settings.batches_per_step)), stop.is_set())
                if self._is_evaluation_step(state.step):
                    self._evaluate()
                self.progress.advance("training", state.step, settings.steps)
                if is_first_rank() and (stopping or time.monotonic() - saved_at >= settings.checkpoint_seconds):
                    self.checkpoint.save(path)
                    keep_checkpoint()
                    saved_at = time.monotonic()
                if stopping:
                    raise Interrupted(f"Stopped after step {state.step} of {settings.steps}. A retry resumes there.")
        self.model.network.load_state_dict(self.checkpoint.best, strict=False)
        merge_adapters(self.model.network)
        self.model.network.eval()
        return state.curve

    def update(self, batches: Sequence[Batch], stop_requested: bool = False) -> bool:
        """One step. Returns whether any rank was asked to stop, so that all stop together."""
        checkpoint, state = self.checkpoint, self.checkpoint.state
        self.model.network.train()
        checkpoint.optimizer.zero_grad()
        sums = torch.tensor([0.0, 0.0, stop_requested], dtype=torch.float64, device=self.model.device)
        for batch in own_share(batches):
            loss = self._loss(batch)
            if not loss.optimized.requires_grad:
                raise UserError(f"The loss does not depend on `trainable` {list(self.settings.trainable)}.")
            loss.optimized.backward()
            sums[0] += loss.reported
            sums[1] += loss.units
        loss_sum, units, stops = sum_over_ranks(sums).tolist()
        if not math.isfinite(loss_sum):
            raise UserError(f"The loss is {loss_sum} at step {state.step + 1}. Lower `rate` ({self.settings.rate}).")
        parameters = list(checkpoint.parameters.values())
        sum_gradients(parameters)
        gradients = [parameter.grad for parameter in parameters if parameter.grad is not None]
        norm = torch.nn.utils.get_total_norm(gradients) / units
        torch._foreach_mul_(gradients, (self.settings.clip_norm / norm).clamp(max=1.0) / units)
        for group in checkpoint.optimizer.param_groups:
            group["lr"] = learning_rate(state.step, self.settings)
        checkpoint.optimizer.step()
        state.step += 1
        state.next_batch = BatchPosition(batches[-1].position.epoch, batches[-1].position.batch + 1)
        state.loss_sum += loss_sum
        state.units += units
        return bool(stops)

    def _resume(self, path: Path) -> None:
        if is_first_rank() and path.exists():
            try:
                self.checkpoint.restore(path)
            except SafetensorError as error:
                self.progress.warn(f"The checkpoint is damaged ({error}), so training starts again.")
        # Even at the start: processors of different kinds can draw different weights from one seed.
        broadcast(self.model.network.parameters())
        self.checkpoint.take_from_first_rank(self.model.device)

    def _loss(self, batch: Batch) -> Loss:
        # Dropout follows from the batch, not from what ran before: so resuming, and adding GPUs, change nothing.
        torch.manual_seed(batch.seed)
        with products_in(self.precision, self.model.device):
            return self.task.objective(self.model, batch.examples(), self.settings)

    def _is_evaluation_step(self, step: int) -> bool:
        steps, evaluations = self.settings.steps, self.settings.evaluations
        return step * evaluations // steps > (step - 1) * evaluations // steps

    @torch.no_grad()
    def _evaluate(self) -> None:
        checkpoint, state = self.checkpoint, self.checkpoint.state
        self.model.network.eval()
        sums = torch.zeros(2, dtype=torch.float64, device=self.model.device)
        for loss in map(self._loss, own_share(epoch_batches(self.task.tune, self.settings.batch_tokens, seed=0))):
            sums[0] += loss.reported
            sums[1] += loss.units
        loss_sum, units = sum_over_ranks(sums).tolist()
        point = {"step": state.step, "train_loss": state.loss_sum / state.units, "tune_loss": loss_sum / units}
        if is_first_rank() and all(point["tune_loss"] < earlier["tune_loss"] for earlier in state.curve):
            checkpoint.best = {
                name: parameter.detach().to("cpu", copy=True) for name, parameter in checkpoint.parameters.items()
            }
        state.curve.append(point)
        state.loss_sum = state.units = 0.0
        self._report(point)

    def _report(self, point: dict[str, float]) -> None:
        step = int(point["step"])
        losses = {"train_loss": point["train_loss"], "tune_loss": point["tune_loss"]}
        self.progress.metrics(losses | {"rate": learning_rate(step - 1, self.settings)}, step)
