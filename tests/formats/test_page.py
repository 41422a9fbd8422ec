"""The HTML page of a summary, in a browser."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright
from support.chat import by_request, chat_server
from support.helpers import cli, shown
from support.recordings import TALK, TINY, silence, speech, wav

import rbass
from rbass.summary.result import Chapter, JudgedBlock, Line, Sentence, Summary

MARKUP = "</script><script>document.title='run'</script> *a* [b](c)"
SAID = [*TALK[:7], "The café opens at nine."]
PLAYER = "document.querySelector('video')"


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium") or shutil.which("google-chrome")):
        pytest.skip("no chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def saved(tmp_path):
    """The page of captions that were given their recording."""
    cues = (
        f"00:{5 * n:02}.000 --> 00:{5 * n + 4:02}.000\n<v {('Ann', 'Bob')[n % 2]}>{text}\n"
        for n, text in enumerate(SAID)
    )
    (tmp_path / "a.vtt").write_text("\n".join(["WEBVTT\n", *cues]))
    wav(tmp_path / "a #1?.wav", silence(45))
    cli("summarize", "a.vtt", "--recording", "a #1?.wav", "-o", "pages/a.html", cwd=tmp_path)
    return tmp_path / "pages/a.html"


@pytest.mark.parametrize("phone", [False, True])
def test_a_click_on_a_sentences_text_plays_it(browser, saved, phone):
    size = {"width": 390 if phone else 1280, "height": 800}
    page = browser.new_page(viewport=size, is_mobile=phone, has_touch=phone)
    page.goto(saved.as_uri())
    page.wait_for_function(f"{PLAYER}.duration > 40")
    for place in "li span", "#lines p span":
        text = page.locator(place).last
        text.tap() if phone else text.click()
        start = 5 * SAID.index(text.inner_text().split(": ")[1])
        assert start > 0
        assert start <= page.evaluate(f"{PLAYER}.currentTime") < start + 4
        assert not page.evaluate(f"{PLAYER}.paused")
        expect(page.locator(".current span")).to_have_text(text.inner_text())
    summary, transcript = (page.locator(each).bounding_box() for each in ("main", "aside"))
    assert (transcript["x"] > summary["x"]) != phone
    assert page.evaluate("document.documentElement.scrollWidth") == size["width"]


def test_a_click_on_a_statement_of_the_notes_plays_its_source(browser, saved):
    with chat_server(by_request(title="Café\n- The café is opening at 9 <i>.")) as server:
        options = "--recording", "a #1?.wav", "-o", saved, "--llm", server.url
        cli("notes", "a.vtt", *options, cwd=saved.parents[1])
    page = browser.new_page()
    page.goto(saved.as_uri())
    page.wait_for_function(f"{PLAYER}.duration > 40")
    page.get_by_text("is opening at 9 <i>").click()
    assert 35 <= page.evaluate(f"{PLAYER}.currentTime") < 39
    expect(page.locator(".current.quoted span")).to_have_text(f"Bob: {SAID[7]}")


def test_the_search_goes_by_words_and_speakers_and_ignores_accents(browser, saved):
    page = browser.new_page()
    page.goto(saved.as_uri())
    for query, found in ("CAFE bob", SAID[7:]), ("garden tomatoes", SAID[:7:6]), ("", SAID):
        page.fill("input", query)
        shown_now = page.locator("#lines p:visible span").all_inner_texts()
        assert [text.split(": ")[1] for text in shown_now] == found


def test_a_missing_recording_is_said(browser, saved):
    page = browser.new_page()
    page.goto(saved.as_uri())
    page.wait_for_function(f"{PLAYER}.duration > 40")
    expect(page.get_by_role("alert")).to_be_hidden()
    (saved.parents[1] / "a #1?.wav").unlink()
    page = browser.new_page()
    page.goto(saved.as_uri())
    expect(page.get_by_role("alert")).to_contain_text("looks for it at ../a #1?.wav")


def test_a_recording_is_refused_where_no_page_would_play_it(saved):
    done = cli("summarize", "a.vtt", "--recording", "a #1?.wav", cwd=saved.parents[1], check=False)
    assert (done.returncode, "is for the HTML page" in done.stderr) == (1, True)


def test_text_stays_text(browser):
    sentence = Sentence(MARKUP, 1, 2, MARKUP)
    blocks = [JudgedBlock(0, 10, True, 1), JudgedBlock(10, 20, False, 0.2)]
    chapters, lines = [Chapter(MARKUP, 0, [0])], [Line(sentence, True)]
    page = browser.new_page()
    odd = Summary(MARKUP, "en", 20, [sentence], blocks, chapters, transcript=lines)
    page.set_content(shown("html", odd, "title"))
    assert page.title() == "title"
    assert page.locator("li, .drafted").all_inner_texts() == [f"0:01 {MARKUP}: {MARKUP}"] * 2
    assert [page.locator(f"#timeline {each}").count() for each in ("span", ".kept")] == [2, 1]
    expect(page.locator("aside")).to_contain_text("rough draft")


@pytest.mark.model
def test_the_transcript_has_each_sentence_once_and_only_quotations_are_accurate(tmp_path):
    summary = rbass.summarize(wav(tmp_path / "a.wav", speech()), recogniser=TINY)
    assert [line.sentence for line in summary.transcript if not line.drafted] == summary.sentences
    said = " ".join(line.sentence.text for line in summary.transcript)
    assert len(said.split()) == pytest.approx(len(" ".join(TALK).split()), abs=5)
    assert "transcript" not in summary.to_dict()
