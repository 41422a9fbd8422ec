"""Small corpora in the layouts that users hold."""

import numpy as np
import soundfile
from omniio import kaldi
from support.helpers import make_job

from rbass.corpus.read import read_corpus
from rbass.corpus.records import SPLITS
from rbass.experiments.summarizer.stages import corpus, features
from rbass.experiments.summarizer.stored import read_with_frames
from rbass.features.frames import StoredFrames
from rbass.params import CorpusParams, FeatureParams

HOW2_SPLITS = ("tr_2000h", "cv05", "dev5_test")


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())
    return folder


def noise(path, seconds=1, seed=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.random.default_rng(seed).uniform(-0.3, 0.3, 16_000 * seconds), 16_000)


def matrix(rows, seed=0, columns=43):
    return np.random.default_rng([rows, seed]).normal(size=(rows, columns)).astype(np.float32)


def archive(script, contents, **options):
    """Writes an scp file, and beside it the archive that it names by a relative path."""
    script.parent.mkdir(parents=True, exist_ok=True)
    kaldi.save_ark(str(script.with_suffix(".ark")), contents, scp=str(script), **options)
    script.write_text(script.read_text().replace(f"{script.parent}/", ""))


def how2_release(folder):
    """A 25-second video in each split, with an utterance at each end."""
    utterances = {}
    for seed, split in enumerate(HOW2_SPLITS):
        key = f"-v{seed}"
        texts = {
            f"{split}_sum/text": f"{key} LEARN TRICK {seed}\n",
            f"{split}_utt/text": f"{key}_10 GOOD BYE {seed}\n{key}_2 HELLO THERE\n",
            f"{split}_utt/segments": f"{key}_10 {key} 21.0 24.0\n{key}_2 {key} 1.0 3.0\n",
        }
        write(folder / "data", texts)
        video = {key: matrix(2500, seed)}
        archive(folder / f"audio/fbank_pitch/{split}_sum.scp", video, compression_method=2)
        utterances |= {f"{key}_2": matrix(198, seed), f"{key}_10": matrix(298, seed)}
    archive(folder / "audio/fbank_pitch/all_utts_asr.scp", utterances, compression_method=2)
    return folder


def read(path, needs_media=False):
    return [(r.id, r.split, r.text, r.summaries) for r in read_corpus(path, needs_media)]


def extracted(path, work, **params):
    """Each recording and its frames by id, after the corpus and features stages."""
    prepared, job = make_job(work / "corpus"), make_job(work / "features")
    corpus.run(prepared, CorpusParams(path=str(path), **params), needs_media=True)
    features.run(job, prepared.out, FeatureParams(), part_size=2)
    features.merge(job, FeatureParams())
    return {
        recording.id: (recording, StoredFrames(str(job.out / place.pop("file")), **place).load())
        for split in SPLITS
        for recording, place in read_with_frames(prepared.out, job.out, split)
    }
