"""The encoder-decoders that the block loop can run. Each takes seconds to import."""

BACKBONES = {
    "conformer": "rbass.bass.backbones.conformer:Conformer",
    "pretrained": "rbass.bass.backbones.pretrained:Pretrained",
    "whisper": "rbass.bass.backbones.whisper:WhisperBackbone",
}
