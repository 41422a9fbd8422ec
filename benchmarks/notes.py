"""Notes of PriMock57's consultations, beside each clinician's highlights, for a reader to judge.

python benchmarks/notes.py PRIMOCK57 day3 > notes.jsonl
"""

import json
import sys
from pathlib import Path

import rbass
from rbass.text.readers import parse_transcript, read_transcript


def captions(folder, name):
    """Each side has its own file, and its speaker has no name in most."""
    cues = [
        (cue.start, cue.end, side.title(), cue.text)
        for side in ("doctor", "patient")
        for cue in read_transcript(folder / f"{name}_{side}.TextGrid", "en").cues
    ]
    return "WEBVTT\n\n" + "".join(
        f"{clock(start)} --> {clock(end)}\n<v {side}>{text}\n\n"
        for start, end, side, text in sorted(cues)
    )


def clock(seconds):
    return f"{int(seconds // 60):02}:{seconds % 60:06.3f}"


if __name__ == "__main__":
    corpus, day = Path(sys.argv[1]), sys.argv[2]
    for path in sorted(corpus.glob(f"notes/{day}*.json")):
        said = parse_transcript(captions(corpus / "transcripts", path.stem), path.stem, "en")
        sections = rbass.notes(said, template="consultation").to_dict()["sections"]
        highlights = json.loads(path.read_bytes())["highlights"]
        print(
            json.dumps({"id": path.stem, "highlights": highlights, "sections": sections}),
            flush=True,
        )
