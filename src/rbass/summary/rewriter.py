"""Writes a summary in new words, with a pretrained summarizer on CTranslate2."""

from collections.abc import Sequence
from functools import lru_cache

import ctranslate2
import sentencex
from tokenizers import Tokenizer

from rbass.errors import InputError
from rbass.runtime import engines
from rbass.runtime.models import converted
from rbass.runtime.progress import progress
from rbass.text.tokens import written_words

# Half of BART's 1,024 positions: it attends little to the end of a longer input.
CONTEXT_TOKENS = 512
_TOKENS_A_WORD = 1.4
_SHORTEST_PART, _LONGEST_PART = 24, 140


class Rewriter:
    def __init__(self, name: str) -> None:
        engines.configure()
        folder = converted(name)
        try:
            self._model = ctranslate2.Translator(
                str(folder), compute_type="int8", intra_threads=engines.cores()
            )
        except RuntimeError, ValueError:
            raise InputError(f"{name}: not a text summarizer") from None
        self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
        self._tokenizer.no_truncation()
        self._tokenizer.no_padding()

    def __call__(self, sentences: Sequence[str], words: int) -> list[str]:
        """Sentences of about `words` words in all. Each part of a long input is summarized."""
        wanted = round(words * _TOKENS_A_WORD)
        while True:
            parts = self.parts(sentences)
            share = wanted // len(parts)
            again = share < _SHORTEST_PART and len(parts) > 1
            tokens = _LONGEST_PART if again else min(max(share, _SHORTEST_PART), _LONGEST_PART)
            sentences = [s for p in progress(parts, "rewriting") for s in self._write(p, tokens)]
            if not (again and sentences):
                return sentences

    def parts(self, sentences: Sequence[str]) -> list[str]:
        """All of the text, in even parts that each fit the context."""
        units: list[tuple[str, int]] = []
        for sentence in sentences:
            offsets = self._tokenizer.encode(f" {sentence}", add_special_tokens=False).offsets
            for first in range(0, len(offsets), CONTEXT_TOKENS):
                piece = offsets[first : first + CONTEXT_TOKENS + 1]
                end = piece[-1][0] if len(piece) > CONTEXT_TOKENS else None
                units.append((f" {sentence}"[piece[0][0] if first else 0 : end], len(piece)))
        total = sum(size for _, size in units)
        target = total / -(-total // CONTEXT_TOKENS)
        parts, used = [""], 0
        for text, size in units:
            if used and (used >= target or used + size > CONTEXT_TOKENS):
                parts, used = [*parts, ""], 0
            parts[-1] += text
            used += size
        return [part.strip() for part in parts]

    def _write(self, text: str, tokens: int) -> list[str]:
        source = self._tokenizer.encode(text).tokens
        (result,) = self._model.translate_batch(
            [source],
            # BART must be made to start with its opening token, or it may write nonsense.
            target_prefix=[["<s>"]] if source[0] == "<s>" else None,
            beam_size=4,
            no_repeat_ngram_size=3,
            # A summary forced to outgrow its source would be invention.
            min_decoding_length=min(tokens // 3, len(source) // 3),
            max_decoding_length=tokens,
        )
        ids = [self._tokenizer.token_to_id(token) or 0 for token in result.hypotheses[0]]
        written = [each.strip() for each in sentencex.segment("en", self._tokenizer.decode(ids))]
        if len(ids) >= tokens and written and not written[-1].endswith((".", "?", "!")):
            written[-1:] = [] if len(written) > 1 else [written[-1] + "…"]
        return [each for each in written if written_words(each)]


load = lru_cache(maxsize=1)(Rewriter)
