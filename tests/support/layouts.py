"""Writes turns of speech as each program saves them."""

import html
import io
import json
import zipfile
from typing import NamedTuple
from xml.sax.saxutils import escape

import pysubs2


class Turn(NamedTuple):
    speaker: str
    text: str
    start: int
    end: int


def hms(seconds, fraction=""):
    return (
        f"{int(seconds) // 3600:02}:{int(seconds) // 60 % 60:02}:{int(seconds) % 60:02}{fraction}"
    )


def short(seconds):
    return hms(seconds)[1:] if seconds >= 3600 else f"{int(seconds) // 60}:{int(seconds) % 60:02}"


def srt(turns):
    return "".join(
        f"{n}\n{hms(t.start, ',000')} --> {hms(t.end, ',000')}\n{t.speaker}: {t.text}\n\n"
        for n, t in enumerate(turns, 1)
    )


def _vtt(turns, payload):
    return "WEBVTT\n\n" + "".join(
        f"id/{n}\n{hms(t.start, '.000')} --> {hms(t.end, '.000')}\n{payload(t)}\n\n"
        for n, t in enumerate(turns)
    )


def zoom_vtt(turns):
    return _vtt(turns, lambda t: f"{t.speaker}: {html.escape(t.text, quote=False)}")


def teams_vtt(turns):
    return _vtt(turns, lambda t: f"<v {t.speaker}>{html.escape(t.text)}</v>")


def sbv(turns):
    return "".join(
        f"{hms(t.start, '.000')[1:]},{hms(t.end, '.000')[1:]}\n>> {t.speaker}: {t.text}\n\n"
        for t in turns
    )


def _by_pysubs2(turns, form, event):
    subtitles = pysubs2.SSAFile()
    subtitles.extend(pysubs2.SSAEvent(1000 * t.start, 1000 * t.end, **event(t)) for t in turns)
    return subtitles.to_string(form)


def ass(turns):
    return _by_pysubs2(turns, "ass", lambda t: {"text": rf"{{\i1}}{t.text}", "name": t.speaker})


def ttml_by_pysubs2(turns):
    return _by_pysubs2(turns, "ttml", lambda t: {"text": f"{t.speaker}: {t.text}"})


def ttml(turns):
    ids = {name: f"a{n}" for n, name in enumerate(dict.fromkeys(t.speaker for t in turns))}
    agents = (f'<m:agent xml:id="{i}"><m:name>{name}</m:name></m:agent>' for name, i in ids.items())
    paragraphs = (
        f'<p begin="{100 * t.start}t" dur="{t.end - t.start}s" m:agent="{ids[t.speaker]}">\n'
        f"  <span>{escape(t.text).replace(' ', '<br/>', 1)}</span></p>\n"
        for t in turns
    )
    return (
        '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:m="http://www.w3.org/ns/ttml#metadata"\n'
        ' xmlns:p="http://www.w3.org/ns/ttml#parameter" p:tickRate="100">'
        f"<head><metadata>{''.join(agents)}</metadata></head>"
        f"<body><div>{''.join(paragraphs)}</div></body></tt>"
    )


def _word(paragraphs):
    body = "".join(
        "<w:p><w:r>{}</w:r></w:p>".format("<w:br/>".join(f"<w:t>{escape(row)}</w:t>" for row in p))
        for p in paragraphs
    )
    namespace = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        document = f'<w:document xmlns:w="{namespace}"><w:body>{body}</w:body></w:document>'
        archive.writestr("word/document.xml", document)
    return saved.getvalue()


def teams_docx(turns):
    title = ["Weekly call-20270102_090000-Meeting Recording", "January 2, 2027, 9:00AM", "1h 2m 3s"]
    head = [[line] for line in (*title, f"{turns[0].speaker} started transcription")]
    said = [["", f"{t.speaker}   {short(t.start)}", t.text] for t in turns]
    return _word([*head, *said, [f"{turns[0].speaker} stopped transcription"]])


def older_teams_docx(turns):
    def time(seconds):
        return f"{seconds // 3600}:{seconds // 60 % 60}:{seconds % 60}.0"

    return _word([[f"{time(t.start)} --> {time(t.end)}", t.speaker, t.text] for t in turns])


def _spelt(seconds):
    hours = f"{seconds // 3600} hours " * (seconds >= 3600)
    return f"{hours}{seconds // 60 % 60} minutes {seconds % 60} seconds"


def teams_copy(turns):
    return "".join(f"{t.speaker}\n{_spelt(t.start)}\n{t.text}\n" for t in turns)


def teams_page(turns):
    return "".join(
        f"\n{t.speaker}\n{_spelt(t.start)}{short(t.start)}\n"
        f"{t.speaker} {_spelt(t.start)}\n{t.text}\n"
        for t in turns
    )


def otter(turns):
    said = "".join(f"{t.speaker}  {short(t.start)}  \n{t.text}\n\n" for t in turns)
    return f"{said}Transcribed by https://otter.ai\n"


def zoom_captions(turns):
    return "".join(f"[{t.speaker}] {hms(t.start)}\n{t.text}\n\n" for t in turns)


def name_above_time(turns):
    return "".join(f"{t.speaker}\n{short(t.start)}\n{t.text}\n" for t in turns)


def name_and_time(turns):
    return "".join(f"{t.speaker} ({hms(t.start)}): {t.text}\n" for t in turns)


def youtube(turns):
    return "".join(f"{short(t.start)}\n{t.text}\n" for t in turns)


def youtube_for_screen_readers(turns):
    return "".join(f"{short(t.start)}{_spelt(t.start)}{t.text}\n" for t in turns)


def bracketed(turns):
    return "".join(f"[{hms(t.start)} --> {hms(t.end)}] {t.speaker}: {t.text}\n" for t in turns)


def leading(turns):
    return "".join(f"{hms(t.start)} {t.speaker}: {t.text}\n" for t in turns)


def dialogue(turns):
    return "".join(f"{t.speaker}: {t.text}\n\n" for t in turns)


def _textgrid(turns, field):
    speakers = list(dict.fromkeys(t.speaker for t in turns))
    lines = ['File type = "ooTextFile"', 'Object class = "TextGrid"', ""]
    lines += [field("xmin", 0), field("xmax", 9999), "<exists>", field("size", len(speakers))]
    for speaker in speakers:
        own = [t for t in turns if t.speaker == speaker]
        lines += [field("class", '"IntervalTier"'), field("name", f'"{speaker}"')]
        lines += [field("xmin", 0), field("xmax", 9999), field("intervals: size", len(own))]
        for t in own:
            text = '"{}"'.format(t.text.replace('"', '""'))
            lines += [field("xmin", t.start), field("xmax", t.end), field("text", text)]
    return "\n".join(lines)


def textgrid(turns):
    return _textgrid(turns, lambda name, value: f"  item [1]:\n  {name} = {value} ")


def short_textgrid(turns):
    return _textgrid(turns, lambda _, value: str(value))


def _timed_words(turn):
    said = turn.text.split()
    edges = [turn.start + (turn.end - turn.start) * n / len(said) for n in range(len(said) + 1)]
    return [{"word": w, "start": edges[n], "end": edges[n + 1]} for n, w in enumerate(said)]


def whisper(turns):
    segments = [{"start": t.start, "end": t.end, "text": f" {t.text}"} for t in turns]
    return json.dumps({"text": " ".join(t.text for t in turns), "segments": segments})


def whisper_cpp(turns):
    said = [
        {"offsets": {"from": 1000 * t.start, "to": 1000 * t.end}, "text": t.text} for t in turns
    ]
    return json.dumps({"transcription": said}, indent=1)


def whisperx(turns):
    def words(turn):
        return [{"word": w["word"]} if w["word"].isdigit() else w for w in _timed_words(turn)]

    return json.dumps({"segments": [t._asdict() | {"words": words(t)} for t in turns]})


def amazon(turns):
    items, segments = [], []
    for turn in turns:
        for word in _timed_words(turn):
            times = {"start_time": f"{word['start']:.3f}", "end_time": f"{word['end']:.3f}"}
            bare = word["word"].rstrip(".,?") or word["word"]
            items.append({"type": "pronunciation", "alternatives": [{"content": bare}], **times})
            segments.append({"items": [{"speaker_label": turn.speaker, **times}]})
            if mark := word["word"][len(bare) :]:
                items.append({"type": "punctuation", "alternatives": [{"content": mark}]})
    transcripts = [{"transcript": " ".join(t.text for t in turns)}]
    labels = {"segments": segments}
    results = {"transcripts": transcripts, "items": items, "speaker_labels": labels}
    return json.dumps({"jobName": "a", "results": results})


def call_analytics(turns):
    def fields(text, start, end):
        return {"Content": text, "BeginOffsetMillis": 1000 * start, "EndOffsetMillis": 1000 * end}

    said = [
        fields(*t[1:])
        | {"ParticipantRole": t.speaker}
        | {"Items": [fields(*w.values()) | {"Type": "pronunciation"} for w in _timed_words(t)]}
        for t in turns
    ]
    return json.dumps({"Transcript": said})
