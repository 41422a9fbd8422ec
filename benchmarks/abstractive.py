"""`summarize --abstractive` against the extract, by ROUGE with the clinicians' notes of PriMock57.

python benchmarks/abstractive.py PRIMOCK57 day2 > abstractive.jsonl
"""

import json
import sys
import time
from pathlib import Path

from notes import captions

import rbass
from rbass.metrics.rouge import rouge
from rbass.text.readers import parse_transcript

if __name__ == "__main__":
    corpus, day = Path(sys.argv[1]), sys.argv[2]
    for path in sorted(corpus.glob(f"notes/{day}*.json"))[:6]:
        said = parse_transcript(captions(corpus / "transcripts", path.stem), path.stem, "en")
        note = json.loads(path.read_bytes())["note"]
        for abstractive in False, True:
            started = time.process_time()
            text = rbass.summarize(said, words=100, abstractive=abstractive).summary
            line = {"id": path.stem, "abstractive": abstractive, "summary": text}
            scores = {
                name: round(each[0], 2) for name, each in rouge([text], [[note]], True).items()
            }
            print(
                json.dumps(line | scores | {"seconds": time.process_time() - started}), flush=True
            )
