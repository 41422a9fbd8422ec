"""Whatever a file holds, its reader gives a result or a one-line InputError."""

import io
import tempfile
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from omniio import kaldi
from support.corpora import matrix, write

from rbass.corpus.cutting import cut_blocks, cut_utterances
from rbass.corpus.media import read_media
from rbass.corpus.read import read_corpus
from rbass.errors import InputError
from rbass.experiments.study.corpus import studied
from rbass.experiments.study.params import StudyCorpusParams
from rbass.params import BlockParams, FeatureParams

PIECES = [
    *"\n\r\t ,;:|\"'\\[]{}<>-./0\x00\x0c\x85\ufeff\u2028²٣é",
    *(
        "-->",
        "NaN",
        "1e999",
        "-1",
        "null",
        "true",
        "[]",
        "{}",
        "\\ud800",
        "\\u0000",
        "..",
        "9" * 400,
    ),
]
MANIFEST = """{"id": 1, "audio": "a.wav", "text": [{"text": "a b", "start": 0, "end": 1.5}]}
{"split": "val", "features": "a.wav", "text": "c", "asr": ["d"], "summaries": ["e"]}"""
VTT = (
    "WEBVTT\n\nNOTE a\n\n00:01.000 --> 00:02.000 x\n<v A>b<00:01.500> c\n\n1:00:03,0 --> 1:00:04\nd"
)
KALDI = {"text": "u a\nv B\n", "segments": "u r 0 1.5\nv r 2 3\n", "summary": "r s\n"}
CORPORA = {
    "manifest": {"m.jsonl": MANIFEST},
    "csv": {"m.csv": 'id,audio,start,end,text,summary\na,a.wav,0,1:01.5,"b, c",d\n'},
    "tsv": {"m.tsv": 'title\naudio\ttext\tsummary\na.wav\t"b"\tc\n'},
    "captions": {"a.vtt": VTT, "a.txt": "summary"},
    "sounds": KALDI | {"wav.scp": "r cat 'a.wav' |\n"},
    "matrices": KALDI | {"feats.scp": "u a.wav:2[0:9,1:8]\nv /x/a.wav\n", "frame_shift": "0.01"},
    "how2": {"x_sum/text": "r S", "x_sum/feats.scp": "r a.wav:2"}
    | {f"x_utt/{name}": text for name, text in KALDI.items()},
    "how2 by id": {"tran.tok.txt": "a b\nc d", "desc.tok.txt": "a e\nc f"},
    "how2 by line": {"tran_text.txt": "a\nb", "desc_text.txt": "c\nd", "action.txt": "e\nf.npy"},
}
STUDIES = {"test.jsonl": MANIFEST, "test.csv": 'a,COMMA\n"b",O\nn\'t,PERIOD\n', "test": "A b. C?"}


@st.composite
def edited(draw, contents):
    for _ in range(draw(st.integers(1, 3))):
        start = draw(st.sampled_from(range(len(contents) + 1)))
        piece = draw(st.sampled_from(PIECES).map(str.encode) | st.binary(max_size=4))
        contents = contents[:start] + piece + contents[start + draw(st.integers(0, 6)) :]
    return contents


@contextmanager
def damaged(data, files):
    """A folder of these files, one of them edited, whose reading may fail in one way only."""
    name = data.draw(st.sampled_from(sorted(files)))
    contents = files[name] if isinstance(files[name], bytes) else files[name].encode()
    with tempfile.TemporaryDirectory() as folder:
        try:
            yield write(Path(folder), files | {name: data.draw(edited(contents))})
        except InputError as error:
            message = str(error)
        else:
            return
    assert message.startswith(folder)
    assert len(message.splitlines()) == 1


@pytest.mark.parametrize("layout", CORPORA)
@given(data=st.data(), needs_media=st.booleans())
def test_a_corpus(layout, data, needs_media):
    with damaged(data, CORPORA[layout]) as folder:
        (folder / "a.wav").touch()
        for recording in read_corpus(folder, needs_media):
            assert recording.model_dump_json()
            blocks = cut_blocks(recording, None, BlockParams())
            written = "".join("".join(block.text.split()) for block in blocks)
            assert sorted(written) == sorted("".join(recording.text.split()))
            assert all(each.end <= 500 for each in cut_utterances(recording, 500, BlockParams()))


@pytest.mark.parametrize("name", STUDIES)
@given(data=st.data())
def test_a_studys_text(name, data):
    with damaged(data, {name: STUDIES[name]}) as folder:
        (folder / "a.wav").touch()
        assert all(each.gold.words for each in studied(StudyCorpusParams(path=str(folder))))


@pytest.mark.parametrize("options", [None, {}, {"text": True}, {"compression_method": 2}], ids=str)
@given(data=st.data())
def test_a_matrix(options, data):
    file, values = io.BytesIO(), matrix(1, columns=7)
    if options is None:
        np.save(file, values)
        listing = {"m.jsonl": '{"text": "a", "features": "matrix"}'}
    else:
        kaldi.save_ark(file, {"a": values}, **options)
        listing = {"text": "a b", "feats.scp": "a matrix:2"}
    with damaged(data, {"matrix": file.getvalue()}) as folder:
        (recording,) = read_corpus(write(folder, listing), needs_media=True)
        assert np.isfinite(read_media(recording, folder, FeatureParams()).frames).all()
