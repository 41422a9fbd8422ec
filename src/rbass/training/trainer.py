"""The one training loop: for the recogniser, the summarizer, the gate and the scout."""

import math
import sys
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from itertools import batched
from random import Random
from statistics import fmean
from typing import Any

import torch
from torch import Tensor, nn

from rbass.errors import InputError
from rbass.params import TrainingParams
from rbass.runtime.progress import progress, say
from rbass.runtime.signals import TERMINATED, on_sigterm
from rbass.runtime.timing import timed
from rbass.training.batches import Batches
from rbass.training.checkpoint import Checkpoints, Standing
from rbass.training.ranks import Ranks
from rbass.workflow.job import CHECKPOINT_SECONDS, Finished, Job

_LOSS_POINTS = 100
_GRADIENT_NORM = 1.0


class Objective[Item](ABC):
    model: nn.Module

    @abstractmethod
    def losses(self, batch: Sequence[Item], random: Random) -> Iterator[Tensor]:
        """Terms that sum to the batch's loss. Each is backpropagated before the next is made."""

    def validation_losses(self, batch: Sequence[Item]) -> Iterator[Tensor]:
        return self.losses(batch, Random(0))

    def length(self, item: Item) -> int:
        """Items of like length are batched together, which saves padding."""
        return 0

    def prefetch(self, item: Item) -> None:  # noqa: B027
        """May start to read what the item needs: it is in the next step's batch."""

    def set_training(self, training: bool) -> None:
        self.model.train(training)


class Stepper[Item]:
    """A step depends only on the seed and its number, so a resumed run equals an unbroken one."""

    def __init__(
        self,
        objective: Objective[Item],
        training: Sequence[Item],
        params: TrainingParams,
        seed: int,
    ) -> None:
        self._objective, self._params, self._seed = objective, params, seed
        self._parameters = [each for each in objective.model.parameters() if each.requires_grad]
        groups: list[dict[str, Any]] = [
            {"params": [each for each in self._parameters if each.ndim > 1]},
            {"params": [each for each in self._parameters if each.ndim <= 1], "weight_decay": 0.0},
        ]
        self.optimizer = torch.optim.AdamW(
            groups, betas=(0.9, 0.98), weight_decay=params.weight_decay, fused=True
        )
        self.ranks = Ranks()
        if params.batch_size < self.ranks.count:
            raise InputError(
                f"batch_size: must be at least {self.ranks.count}, one for each process"
            )
        self._batches = Batches(training, params.batch_size, seed, objective.length)

    def step(self, number: int) -> Tensor:
        """This process's share of the step's loss."""
        ranks = self.ranks
        random = Random(f"{self._seed} {(number - 1) * ranks.count + ranks.index + 1}")
        torch.manual_seed(random.getrandbits(63))
        batch = ranks.share(self._batches(number))
        for item in ranks.share(self._batches(number + 1)):
            self._objective.prefetch(item)
        weight = len(batch) / self._params.batch_size
        losses = map(_backward, self._objective.losses(batch, random))
        loss = weight * sum(losses, torch.tensor(0.0))
        ranks.sum_gradients(self._parameters, weight)
        nn.utils.clip_grad_norm_(self._parameters, _GRADIENT_NORM, foreach=True)
        for group in self.optimizer.param_groups:
            group["lr"] = _learning_rate(number, self._params)
        self.optimizer.step()
        self.optimizer.zero_grad()
        return loss


def train[Item](
    job: Job,
    objective: Objective[Item],
    training: Sequence[Item],
    validation: Sequence[Item],
    params: TrainingParams,
    seed: int,
) -> None:
    """Leaves the objective's model at the weights that validated best."""
    stepper = Stepper(objective, training, params, seed)
    ranks = stepper.ranks
    checkpoints = Checkpoints(job.checkpoints, objective.model, stepper.optimizer)
    standing = checkpoints.resume()
    if standing.step:
        say(f"resuming from step {standing.step}")
    saved_at = time.monotonic()
    recent: list[Tensor] = []
    objective.set_training(True)
    job.log({"val_items": len(validation)}, 0)
    signals: list[None] = []
    with on_sigterm(lambda: signals.append(None)):
        for step in progress(range(standing.step + 1, params.steps + 1), "training"):
            validating = step % params.validate_every == 0 or step == params.steps
            with timed("steps" if step > params.steps // 2 else "warm_up"):
                recent.append(stepper.step(step))
                standing.step = step
                if validating or len(recent) * _LOSS_POINTS >= params.steps:
                    loss = _finite(ranks.total(fmean(map(float, recent))), step)
                    rate = _learning_rate(step, params)
                    job.log({"train_loss": loss, "learning_rate": rate}, step)
                    recent.clear()
            if validating:
                _validate(job, objective, validation, params, standing, ranks)
            # The processes may get the signal in different steps, and must stop in the same one.
            stopping = ranks.total(float(len(signals))) > 0
            due = time.monotonic() - saved_at > CHECKPOINT_SECONDS
            if ranks.index == 0 and (validating or stopping or due):
                with timed("checkpoints"):
                    checkpoints.save(standing)
                    job.checkpointed()
                saved_at = time.monotonic()
            if stopping:
                # torchrun ends them all once one has ended, so the others wait for the first.
                ranks.total(0.0)
                say(f"stopped by SIGTERM, with a checkpoint of step {step}")
                sys.exit(TERMINATED)
    if ranks.index:
        raise Finished
    checkpoints.load_best(standing)
    objective.set_training(False)
    job.log({"best_val_loss": standing.best_loss}, standing.best_step)


def _backward(loss: Tensor) -> Tensor:
    loss.backward()
    return loss.detach()


@timed("validation")
@torch.no_grad()
def _validate[Item](
    job: Job,
    objective: Objective[Item],
    validation: Sequence[Item],
    params: TrainingParams,
    standing: Standing,
    ranks: Ranks,
) -> None:
    objective.set_training(False)
    ranks.copy_first(objective.model)
    total = 0.0
    for positions in batched(ranks.share(range(len(validation))), params.batch_size):
        losses = objective.validation_losses([validation[each] for each in positions])
        total += len(positions) * sum(map(float, losses))
    total = ranks.total(total)
    objective.set_training(True)
    loss = _finite(total / len(validation), standing.step)
    if loss < standing.best_loss:
        standing.best_loss, standing.best_step = loss, standing.step
    job.log({"val_loss": loss}, standing.step)
    say(f"step {standing.step}: validation loss {loss:.4f} (best at {standing.best_step})")


def _finite(loss: float, step: int) -> float:
    if not math.isfinite(loss):
        raise InputError(f"the loss is {loss} at step {step}; lower the stage's learning_rate")
    return loss


def _learning_rate(step: int, params: TrainingParams) -> float:
    """Linear warm-up, then linear decay to nearly zero."""
    warmup = max(1, round(params.warmup_share * params.steps))
    share = min(step / warmup, (params.steps - step + 1) / (params.steps - warmup + 1))
    return params.learning_rate * share
