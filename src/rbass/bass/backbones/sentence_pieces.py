"""An ESPnet recogniser's vocabulary, with the methods of `tokenizers.Tokenizer` that we call."""

from collections.abc import Sequence
from typing import NamedTuple

from sentencepiece import SentencePieceProcessor

UNKNOWN = "<unk>"


class Encoding(NamedTuple):
    ids: list[int]


class SentencePieces:
    """SentencePiece cuts the text, and ESPnet's own list numbers the pieces."""

    def __init__(self, model: bytes, tokens: Sequence[str]) -> None:
        self.model, self.tokens = model, list(tokens)
        self._processor = SentencePieceProcessor()
        self._processor.load_from_serialized_proto(model)
        self._ids = {token: number for number, token in enumerate(tokens)}
        # Many recipes have one case only, in which text of the other would be all unknown.
        alphabet = "".join(token for token in tokens if len(token) == 1)
        self._in_case = (
            str.upper if alphabet.isupper() else str.lower if alphabet.islower() else str
        )

    def encode(self, text: str) -> Encoding:
        pieces = self._processor.encode(self._in_case(text), out_type=str)
        return Encoding([self._ids.get(piece, self._ids[UNKNOWN]) for piece in pieces])

    def decode(self, ids: Sequence[int]) -> str:
        tokens = (self.tokens[number] for number in ids)
        return self._processor.decode_pieces(list(filter(self.is_piece, tokens)))

    def is_piece(self, token: str) -> bool:
        """Whether SentencePiece knows it, as it does not ESPnet's special tokens."""
        return self._processor.piece_to_id(token) != self._processor.unk_id()

    def token_to_id(self, token: str) -> int:
        return self._ids[token]

    def get_vocab_size(self) -> int:
        return len(self.tokens)
