"""Restores `, . ? !` with a pretrained encoder, in windows, so that time is linear in the input."""

from collections.abc import Sequence
from itertools import batched, chain, groupby
from pathlib import Path
from typing import Any, Self

import regex
import torch
from safetensors import SafetensorError
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel, AutoTokenizer

from rbass.bass.bundle import WEIGHTS
from rbass.corpus.records import Segment
from rbass.errors import InputError
from rbass.nn.device import Runtime
from rbass.nn.hub import loading
from rbass.nn.padding import pad
from rbass.nn.weights import load_weights, save_weights
from rbass.punctuation.folder import DESCRIPTION, find_punctuator
from rbass.punctuation.labels import MARKS, SENTENCE_ENDS, PunctuatedText
from rbass.runtime.hub import located
from rbass.runtime.progress import progress
from rbass.storage.files import read_json, write_json
from rbass.text.transcript import Transcript, Word

FORMAT = 1
WINDOW = 126
"""Tokens read at once, besides the opening and the closing one."""
_STRIDE = WINDOW // 2
_WINDOWS_AT_ONCE = 16
_TOKENS_OF_A_WORD = 8
_CORE = regex.compile(r"[^\p{P}](?:.*[^\p{P}])?")
# A prior, not fitted to data: each of these seconds of silence, past the gap that fluent speech
# has, adds 1 to the log-odds of a mark. Long pauses speak for the end of a sentence.
_FLUENT_GAP, _SECONDS_PER_LOGIT = 0.1, 0.15
_MOST_FROM_A_PAUSE = (0.0, 2.0, 4.0, 4.0, 4.0)


class Punctuator(nn.Module):
    def __init__(self, encoder: Any, tokenizer: Any, runtime: Runtime) -> None:
        super().__init__()
        self.encoder, self.runtime = encoder, runtime
        # It reads the tokens on both sides of the place where a mark may stand.
        self.head = nn.Linear(2 * encoder.config.hidden_size, len(MARKS))
        self._tokenizer = tokenizer
        self.to(runtime.device)

    @classmethod
    def from_encoder(cls, name: str, layers: int, runtime: Runtime) -> Self:
        """Untrained, on at most the first `layers` of the named encoder."""
        source = located(name)
        with loading(name):
            config, tokenizer = (
                AutoConfig.from_pretrained(source),
                AutoTokenizer.from_pretrained(source),
            )
            if config.is_encoder_decoder or None in (tokenizer.cls_token, tokenizer.sep_token):
                raise ValueError("it is not an encoder such as BERT")
            config.num_hidden_layers = min(layers, config.num_hidden_layers)
            # On a CPU, drawing dropout's masks takes as long as a third of the matrix products.
            config.update({key: 0.0 for key in config.to_dict() if "dropout" in key})
            encoder = AutoModel.from_pretrained(source, config=config, dtype=torch.float32)
        return cls(encoder, tokenizer, runtime)

    @classmethod
    def load(cls, folder: Path, runtime: Runtime | None = None) -> Self:
        folder, runtime = find_punctuator(Path(folder)), runtime or Runtime.choose("auto")
        try:
            with loading(str(folder)):
                if read_json(folder / DESCRIPTION)["format"] > FORMAT:
                    raise InputError(f"{folder}: written by a newer rbass; upgrade to open it")
                # As a relative path, a missing folder would be taken for a hub's name.
                inner = (folder / "encoder").resolve(strict=True)
                encoder = AutoModel.from_pretrained(inner, dtype=runtime.dtype)
                punctuator = cls(encoder, AutoTokenizer.from_pretrained(inner), runtime)
                load_weights(punctuator.head, folder / WEIGHTS)
        except (KeyError, SafetensorError) as error:
            raise InputError(f"{folder}: the bundle is damaged ({error})") from None
        return punctuator.eval()

    def save(self, folder: Path) -> None:
        """Leaves the encoder at the precision that it was trained in, which halves a bf16 one."""
        self.encoder.to(self.runtime.dtype).save_pretrained(folder / "encoder")
        self._tokenizer.save_pretrained(folder / "encoder")
        save_weights(self.head, folder / WEIGHTS)
        for weights in folder.glob("encoder/*.safetensors"):
            weights.chmod((folder / WEIGHTS).stat().st_mode)
        write_json(folder / DESCRIPTION, {"format": FORMAT})

    def tokens(self, words: Sequence[str]) -> list[list[int]]:
        """Of each word, without the capitals and punctuation that would give its mark away."""
        distinct = list(dict.fromkeys(words))
        bare = [f" {_bare(word)}" for word in distinct]
        encoded = self._tokenizer(bare, add_special_tokens=False, split_special_tokens=True)
        known = {
            word: tokens[-_TOKENS_OF_A_WORD:] or [self._tokenizer.unk_token_id]
            for word, tokens in zip(distinct, encoded["input_ids"], strict=True)
        }
        return [known[word] for word in words]

    def forward(self, windows: Sequence[Sequence[int]]) -> Tensor:
        """For each token of each window, the logits of the mark after it."""
        first, last = self._tokenizer.cls_token_id, self._tokenizer.sep_token_id
        rows = [torch.tensor([first, *window, last]) for window in windows]
        tokens, real = (each.to(self.runtime.device) for each in pad(rows, last))
        with self.runtime.autocast():
            states = self.encoder(tokens, attention_mask=real).last_hidden_state.float()
        return self.head(torch.cat([states[:, 1:-1], states[:, 2:]], dim=-1))

    @torch.no_grad()
    def logits(self, words: Sequence[str]) -> Tensor:
        """For each word, the mean over its windows, each counting for more near its middle."""
        pieces = self.tokens(words)
        tokens = list(chain.from_iterable(pieces))
        size = min(WINDOW, len(tokens))
        starts = [*range(0, len(tokens) - size, _STRIDE), len(tokens) - size]
        taper = torch.minimum(torch.arange(1.0, size + 1), torch.arange(size, 0.0, -1))[:, None]
        sums, weights = torch.zeros(len(tokens), len(MARKS)), torch.zeros(len(tokens), 1)
        for batch in progress(list(batched(starts, _WINDOWS_AT_ONCE)), "punctuating"):
            found = self([tokens[start : start + size] for start in batch]).cpu()
            for start, logits in zip(batch, found, strict=True):
                sums[start : start + size] += taper * logits
                weights[start : start + size] += taper
        return (sums / weights)[torch.tensor(list(map(len, pieces))).cumsum(0) - 1]

    def punctuate(self, transcript: PunctuatedText, pause_weight: float = 1.0) -> PunctuatedText:
        """The same words with the model's marks. The last word ends a sentence."""
        if not transcript.words:
            return transcript
        logits = self.logits(transcript.words)
        if transcript.spans:
            silence = (torch.tensor(transcript.pauses) - _FLUENT_GAP).clamp(min=0)
            evidence = (silence / _SECONDS_PER_LOGIT)[:, None]
            logits += pause_weight * evidence.minimum(torch.tensor(_MOST_FROM_A_PAUSE))
        logits[-1, : -len(SENTENCE_ENDS)] = -torch.inf
        return transcript.marked([MARKS[best] for best in logits.argmax(dim=1).tolist()])

    def split(self, transcript: Transcript) -> list[list[Word]]:
        """Each sentence as one word, with this model's punctuation."""

        def segment(word: Word) -> Segment:
            start, end = (word.start, word.end) if transcript.timed else (None, None)
            return Segment(text=word.text, start=start, end=end)

        return [
            [Word(each.text + " ", *each.span, speaker)]
            for speaker, turn in groupby(transcript.words, lambda word: word.speaker)
            for each in self.sentences(list(map(segment, turn)))
        ]

    def sentences(self, segments: Sequence[Segment]) -> list[Segment]:
        """Words or runs of them, timed or not, as sentences. Marks that they had are replaced."""
        return [
            Segment(text=each.text, start=each.spans[0][0], end=max(end for _, end in each.spans))
            if each.spans
            else Segment(text=each.text)
            for each in self.punctuate(PunctuatedText.parse(segments)).sentences()
        ]


def _bare(word: str) -> str:
    core = _CORE.search(word.replace("’", "'"))
    return (core[0] if core else word).lower()
