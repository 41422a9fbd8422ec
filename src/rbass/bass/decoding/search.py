"""Batched beam search, for every backbone."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from itertools import batched
from typing import Self

import torch
from torch import Tensor

from rbass.bass.backbones.base import Backbone
from rbass.bass.decoding.cached_decoder import CachedDecoder
from rbass.nn.device import Runtime
from rbass.nn.padding import Parts, pad
from rbass.params import SearchParams

# Finished recordings leave the batch once they are this share of it: each removal copies caches.
_COMPACT_SHARE = 0.25
# Asking a GPU whether the search is done makes the host wait for it.
_GPU_STEPS_UNCHECKED = 16
# Large vocabularies are searched by the maxima of runs of this many tokens.
_RUN = 128
# For the keys and values of a batch's memories, which are held twice.
_MEMORY_BYTES = {"cpu": 2 * 2**30, "cuda": 8 * 2**30}


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]
    states: Tensor
    """The decoder's last layer before each token, those of any prompt and the end included."""


@dataclass
class _Beams:
    """The state of a search, with a row for each recording."""

    recordings: Tensor
    prompts: Tensor
    """The tokens that the first steps must choose, then -1."""
    scores: Tensor
    paths: Tensor
    """(recordings, beams, steps, 2): each token, and the place of its states in the history."""
    best_scores: Tensor
    best_paths: Tensor
    """Of the best finished hypothesis, with -1 past its end."""

    def select(self, rows: Tensor) -> Self:
        return type(self)(*(getattr(self, each.name)[rows] for each in fields(self)))

    def results(self) -> dict[int, Tensor]:
        paths = zip(self.recordings.tolist(), self.best_paths.cpu(), strict=True)
        return {recording: path[path[:, 0] >= 0] for recording, path in paths}


class Search:
    def __init__(self, backbone: Backbone, runtime: Runtime, batch_size: int) -> None:
        self._backbone, self.batch_size, self._device = backbone, batch_size, runtime.device
        self._decoder = CachedDecoder(parts := backbone.decoder_parts(), runtime)
        values = sum(2 * layer.cross.key.out_features for layer in parts.layers)
        self.capacity = _MEMORY_BYTES[runtime.device.type] // (values * runtime.dtype.itemsize)
        """The positions that a batch's memories should stay within."""
        self.check_every = 1 if runtime.device.type == "cpu" else _GPU_STEPS_UNCHECKED

    def __call__(
        self, memories: Sequence[Parts], params: SearchParams, prompts: Sequence[str] = ()
    ) -> list[Hypothesis]:
        """The best text for each memory, which continues its prompt."""
        given = [
            torch.tensor(self._backbone.prompt_tokens(each, params.max_tokens), dtype=torch.long)
            for each in prompts or [""] * len(memories)
        ]
        order = sorted(range(len(memories)), key=self._decoder.group_keys(memories).__getitem__)
        found: dict[int, Hypothesis] = {}
        for batch in batched(order, self.batch_size):
            forced = pad([given[each] for each in batch], -1)[0].to(self._device)
            searched = self._search([memories[each] for each in batch], forced, params)
            found.update(zip(batch, searched, strict=True))
        return [found[each] for each in range(len(memories))]

    def texts(
        self, memories: Sequence[Parts], params: SearchParams, prompts: Sequence[str] = ()
    ) -> list[str]:
        return [self._backbone.detokenize(best.tokens) for best in self(memories, params, prompts)]

    @torch.no_grad()
    def _search(
        self, memories: list[Parts], prompts: Tensor, params: SearchParams
    ) -> list[Hypothesis]:
        end = self._backbone.end_token
        cache = self._decoder.start(memories, params.beam)
        beams = self._first_beams(prompts, params)
        chosen = torch.full_like(beams.scores, self._backbone.start_token, dtype=torch.long)
        history: list[Tensor] = []
        place = 0
        results: dict[int, Tensor] = {}
        for step in range(beams.paths.shape[2]):
            states = self._decoder.step(chosen, cache)
            history.append(states.flatten(0, 1))
            log_probabilities = self._decoder.logits(states).float().log_softmax(-1)
            so_far = beams.paths[:, :, :step, 0]
            _forbid_repeats(log_probabilities, so_far, params.no_repeat_ngram, end)
            written = step - (beams.prompts >= 0).sum(dim=1, keepdim=True)
            log_probabilities[..., end].masked_fill_(written < params.min_tokens, -torch.inf)
            if step < prompts.shape[1]:
                _force(log_probabilities, beams.prompts[:, step])
            scores, parents, chosen = _best_continuations(log_probabilities, beams.scores)
            scores += params.length_bonus
            cache.follow(parents)
            rows = torch.arange(len(scores), device=self._device)
            beams.paths = beams.paths[rows[:, None], parents]
            places = place + rows[:, None] * params.beam + parents
            # As end tokens, a prompt's are left out of the text, which may repeat them.
            noted = chosen.masked_fill(written < 0, end)
            beams.paths[:, :, step] = torch.stack([noted, places], dim=-1)
            place += chosen.numel()

            steps_left = params.max_tokens - 1 - written
            ended = (chosen == end) | (steps_left == 0)
            ended_scores, ended_beams = scores.masked_fill(~ended, -torch.inf).max(dim=1)
            better = (ended_scores > beams.best_scores)[:, None, None]
            beams.best_paths = beams.paths[rows, ended_beams].where(better, beams.best_paths)
            beams.best_scores = torch.maximum(beams.best_scores, ended_scores)
            beams.scores = scores.masked_fill_(ended, -torch.inf)
            if (step + 1) % self.check_every:
                continue
            # An open hypothesis can gain no more than the bonus for each step left, so stopping
            # here gives the tokens of a search that runs to its limit, as ESPnet's does.
            reach = beams.scores.amax(dim=1) + max(params.length_bonus, 0) * steps_left[:, 0]
            unfinished = reach > beams.best_scores
            if not (count := int(unfinished.sum())):
                break
            if count <= (1 - _COMPACT_SHARE) * len(unfinished):
                results |= beams.select(~unfinished).results()
                beams, chosen = beams.select(unfinished), chosen[unfinished]
                cache.keep(unfinished)
        results |= beams.results()
        all_states = torch.cat(history)
        return [
            Hypothesis(
                [token for token in path[:, 0].tolist() if token != end], all_states[path[:, 1]]
            )
            for _, path in sorted(results.items())
        ]

    def _first_beams(self, prompts: Tensor, params: SearchParams) -> _Beams:
        count, steps = len(prompts), prompts.shape[1] + params.max_tokens
        scores = torch.full((count, params.beam), -torch.inf, device=self._device)
        paths = torch.full((count, params.beam, steps, 2), -1, device=self._device)
        best_scores = scores[:, 0].clone()
        scores[:, 0] = 0
        recordings = torch.arange(count, device=self._device)
        return _Beams(recordings, prompts, scores, paths, best_scores, paths[:, 0].clone())


def _best_continuations(log_probabilities: Tensor, scores: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each recording's new scores, with the beams that they continue and the tokens they add."""
    beams = scores.shape[1]
    candidates = min(beams, log_probabilities.shape[-1])
    token_scores, tokens = _top(log_probabilities, candidates)
    scores, best = (scores[..., None] + token_scores).flatten(1).topk(beams)
    return scores, best // candidates, tokens.flatten(1).gather(1, best)


def _top(values: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """`topk`, which is not vectorised as `amax` is. The best values lie in the best runs."""
    size = values.shape[-1]
    if size < 16 * count * _RUN:
        return values.topk(count)
    whole = size - size % _RUN
    runs = values[..., :whole].unflatten(-1, (-1, _RUN)).amax(-1).topk(count).indices
    inside = (runs[..., None] * _RUN + torch.arange(_RUN, device=values.device)).flatten(-2)
    rest = torch.arange(whole, size, device=values.device).expand(*runs.shape[:-1], -1)
    candidates = torch.cat([inside, rest], dim=-1)
    best, places = values.gather(-1, candidates).topk(count)
    return best, candidates.gather(-1, places)


def _force(log_probabilities: Tensor, tokens: Tensor) -> None:
    """Leaves each recording no choice but its token, unless that is -1."""
    tokens = tokens[:, None, None]
    vocabulary = torch.arange(log_probabilities.shape[-1], device=tokens.device)
    log_probabilities.masked_fill_(tokens >= 0, -torch.inf).masked_fill_(vocabulary == tokens, 0)


def _forbid_repeats(log_probabilities: Tensor, tokens: Tensor, size: int, end: int) -> None:
    if not size or tokens.shape[-1] < size:
        return
    ngrams = tokens.unfold(-1, size, 1)
    ending = tokens[..., None, tokens.shape[-1] - size + 1 :]
    repeats = (ngrams[..., :-1] == ending).all(dim=-1) & (ngrams[..., -1] != end)
    log_probabilities.scatter_add_(-1, ngrams[..., -1], torch.where(repeats, -torch.inf, 0.0))
