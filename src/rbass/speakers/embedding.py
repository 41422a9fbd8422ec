"""Speaker embeddings, from an ONNX model as WeSpeaker and 3D-Speaker publish them."""

from functools import lru_cache
from pathlib import Path

import kaldi_native_fbank as knf
import numpy as np
from numpy.typing import NDArray

from rbass.audio.decode import SAMPLE_RATE, Samples
from rbass.errors import InputError
from rbass.runtime import engines

Embeddings = NDArray[np.float32]
"""Of length 1, along the last axis."""
_MEL_BINS = 80
# The models were trained on seconds of speech, so less than this is repeated.
_LEAST_FRAMES = 100


class SpeakerModel:
    def __init__(self, name: str) -> None:
        """`name` is that of a hub model or a folder, with one ONNX file."""
        engines.configure()
        import onnxruntime
        from huggingface_hub import snapshot_download

        settings = onnxruntime.SessionOptions()
        settings.intra_op_num_threads, settings.log_severity_level = engines.cores(), 4
        try:
            found = (
                name if Path(name).is_dir() else snapshot_download(name, allow_patterns="*.onnx")
            )
            if len(files := list(Path(found).rglob("*.onnx"))) != 1:
                raise ValueError(f"it has {len(files)} ONNX files, and needs one")
            self._session = onnxruntime.InferenceSession(files[0], settings)
            self(np.zeros(SAMPLE_RATE, np.float32))
        except Exception as error:  # ONNX Runtime's errors share no narrower kind
            cause = " ".join(str(error).split())[:200]
            raise InputError(f"{name}: cannot load the speaker model ({cause})") from None

    def __call__(self, samples: Samples) -> Embeddings:
        """Of at least 25 ms of one person's speech."""
        options = knf.FbankOptions()
        options.frame_opts.dither, options.frame_opts.window_type = 0, "hamming"
        options.mel_opts.num_bins = _MEL_BINS
        fbank = knf.OnlineFbank(options)
        fbank.accept_waveform(SAMPLE_RATE, (32768 * samples).tolist())
        frames = np.array([fbank.get_frame(n) for n in range(fbank.num_frames_ready)], np.float32)
        frames = np.resize(frames - frames.mean(0), (1, max(len(frames), _LEAST_FRAMES), _MEL_BINS))
        embedding = self._session.run(None, {self._session.get_inputs()[0].name: frames})[-1]
        return unit(embedding.reshape(-1))


load = lru_cache(maxsize=2)(SpeakerModel)


def unit(vectors: NDArray) -> Embeddings:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
