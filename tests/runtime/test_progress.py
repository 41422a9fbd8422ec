"""Progress in a log, where there is no terminal."""

from rbass.runtime import progress


def test_a_log_says_how_far_the_work_has_come(monkeypatch, capsys):
    monkeypatch.setattr(progress, "_LOG_INTERVAL_SECONDS", -1)
    assert list(progress.progress("ab", "reading")) == ["a", "b"]
    assert " 1/2 " in capsys.readouterr().err.splitlines()[-1]
    # A file's header may understate its length.
    assert list(progress.progress_in_time([30, 70], "hearing", float, 60)) == [30, 70]
    list(progress.progress_in_time([45], "hearing", float, None))
    lines = [line.split(",")[0] for line in capsys.readouterr().err.splitlines()]
    assert lines == [f"hearing: {each} s of audio" for each in ("30 of 60", "60 of 60", "45")]
