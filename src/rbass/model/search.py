"""Batched beam search, for every backbone."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from torch import Tensor

from rbass.model.backbone import Backbone
from rbass.model.cached_decoder import CachedDecoder
from rbass.model.padding import map_by_size, pad, round_up
from rbass.model.runtime import Runtime
from rbass.params import SearchParams

_MEMORY_MULTIPLE = 64
# Finished recordings leave the batch once they are this share of it: each removal copies caches.
_COMPACT_SHARE = 0.25


@dataclass(frozen=True)
class Hypothesis:
    tokens: list[int]
    states: Tensor
    """The decoder's last layer before each token, the end token included."""


class Search:
    def __init__(self, backbone: Backbone, runtime: Runtime, batch_size: int) -> None:
        self._backbone, self.batch_size = backbone, batch_size
        self._decoder = CachedDecoder(backbone.decoder_parts(), runtime.dtype)

    def __call__(self, memories: Sequence[Tensor], params: SearchParams) -> list[Hypothesis]:
        return map_by_size(
            partial(self._search, params=params),
            memories,
            size=lambda memory: round_up(len(memory), _MEMORY_MULTIPLE),
            batch_size=lambda _: self.batch_size,
        )

    def texts(self, memories: Sequence[Tensor], params: SearchParams) -> list[str]:
        return [self._backbone.detokenize(best.tokens) for best in self(memories, params)]

    @torch.no_grad()
    def _search(self, memories: list[Tensor], params: SearchParams) -> list[Hypothesis]:
        """A recording ends when none of its open hypotheses outscores its best finished one."""
        device, end, beams = self._backbone.device, self._backbone.end_token, params.beam
        memory, mask = pad(memories, multiple=_MEMORY_MULTIPLE)
        cache = self._decoder.start(memory.to(device), mask.to(device), beams)
        count = len(memories)
        tokens = torch.full((count, beams, 1), self._backbone.start_token, device=device)
        scores = torch.full((count, beams), -torch.inf, device=device)
        scores[:, 0] = 0
        best_scores = scores.new_full((count,), -torch.inf)
        recordings = torch.arange(count, device=device)
        # Each step's states are kept once; `trail` says which of them each hypothesis went through.
        history: list[Tensor] = []
        trail = tokens[..., :0]
        best: dict[int, tuple[list[int], Tensor]] = {}
        for step in range(params.max_tokens):
            states = self._decoder.step(tokens[..., -1], cache)
            log_probabilities = self._decoder.logits(states).log_softmax(-1, dtype=torch.float32)
            _forbid_repeats(log_probabilities, tokens[..., 1:], params.no_repeat_ngram)
            scores, parents, chosen = _best_continuations(log_probabilities, scores)
            scores += params.length_bonus
            rows = torch.arange(len(recordings), device=device)[:, None]
            places = sum(map(len, history)) + rows * beams + parents
            history.append(states.flatten(0, 1))
            tokens = torch.cat([tokens[rows, parents], chosen[..., None]], dim=-1)
            trail = torch.cat([trail[rows, parents], places[..., None]], dim=-1)

            ended = (chosen == end) | (step == params.max_tokens - 1)
            ended_scores, ended_beams = scores.masked_fill(~ended, -torch.inf).max(dim=1)
            for row in (ended_scores > best_scores).nonzero()[:, 0].tolist():
                text = tokens[row, ended_beams[row], 1:].tolist()
                text = text[:-1] if text[-1] == end else text
                best[int(recordings[row])] = text, trail[row, ended_beams[row]]
            best_scores = torch.maximum(best_scores, ended_scores)
            scores.masked_fill_(ended, -torch.inf)
            finished = scores.amax(dim=1) <= best_scores
            if finished.all():
                break
            scores.masked_fill_(finished[:, None], -torch.inf)
            cache.follow(parents)
            if finished.sum() >= _COMPACT_SHARE * len(finished):
                remaining = (~finished).nonzero()[:, 0]
                cache.keep(remaining)
                tokens, trail, scores = tokens[remaining], trail[remaining], scores[remaining]
                best_scores, recordings = best_scores[remaining], recordings[remaining]
        all_states = torch.cat(history)
        return [Hypothesis(best[each][0], all_states[best[each][1]]) for each in range(count)]


def _best_continuations(log_probabilities: Tensor, scores: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """Each recording's new scores, with the beams that they continue and the tokens they add."""
    beams = scores.shape[1]
    candidates = min(beams, log_probabilities.shape[-1])
    token_scores, tokens = log_probabilities.topk(candidates)
    scores, best = (scores[..., None] + token_scores).flatten(1).topk(beams)
    return scores, best // candidates, tokens.flatten(1).gather(1, best)


def _forbid_repeats(log_probabilities: Tensor, tokens: Tensor, size: int) -> None:
    if not size or tokens.shape[-1] < size:
        return
    ngrams = tokens.unfold(-1, size, 1)
    ending = tokens[..., None, tokens.shape[-1] - size + 1 :]
    repeats = (ngrams[..., :-1] == ending).all(dim=-1)
    log_probabilities.scatter_add_(-1, ngrams[..., -1], torch.where(repeats, -torch.inf, 0.0))
