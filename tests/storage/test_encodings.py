"""Text files as editors, spreadsheets and shells save them."""

import gzip

import pytest

from rbass.errors import InputError
from rbass.storage import files
from rbass.storage.files import read_lines

PLAIN = "We met on Monday to plan the work for the spring. Nobody was late. "
LEGACY = [
    ("cp1252", f"{PLAIN}It cost £5."),
    ("cp1252", f"{PLAIN}“It’s €5 – too much,” said José."),
    ("cp1252", f"{PLAIN}Take ½ a tablet, or 5 µg."),
    ("cp1252", f"{PLAIN * 5000}Zoë said so."),
    ("cp1252", "Nous avons décidé de fermer l’usine à Noël, ça coûte trop cher."),
    ("cp1250", "Az őszi időjárás gyönyörű, de a fűtés drága."),
    ("iso8859-2", "Dziś mówimy o budżecie na przyszły rok. Część pieniędzy już wydaliśmy."),
    ("cp1251", "Доброе утро, сегодня мы обсудим бюджет на следующий год."),
    ("cp1254", "Günaydın, bugün gelecek yılın bütçesini konuşacağız."),
    ("gbk", "今天天气很好。我们去公园散步吧！"),
    ("cp932", "おはようございます。今日は予算について話します。"),
]


@pytest.mark.parametrize(("legacy", "text"), LEGACY, ids=lambda value: value[-9:])
def test_every_encoding_gives_the_same_lines(tmp_path, legacy, text):
    for encoding in (legacy, "utf-8", "utf-8-sig", "utf-16", "utf-32"):
        saved = f"{text}\r\nend".encode(encoding)
        for name, content in {"a.txt": saved, "a.txt.gz": gzip.compress(saved)}.items():
            (tmp_path / name).write_bytes(content)
            assert list(read_lines(tmp_path / name)) == [text, "end"], encoding


@pytest.mark.parametrize("text", ["", "é", "MZ: café", "ID3 tags, naïve", "+AGE- ~{<:~}", "a\bé\a"])
def test_utf8_is_never_taken_for_something_else(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    assert "".join(read_lines(tmp_path / "a.txt")) == text


def test_a_file_may_be_ascii_for_longer_than_the_sample(tmp_path, monkeypatch):
    monkeypatch.setattr(files, "_SAMPLE_BYTES", 50)
    (path := tmp_path / "a.txt").write_text(f"{PLAIN}\ncafé", "utf-8")
    assert list(read_lines(path)) == [PLAIN, "café"]
    path.write_text(f"{PLAIN}\ncafé", "cp1252")
    with pytest.raises(InputError, match="mixed encodings, at line 2"):
        list(read_lines(path))
