"""Servers that are down, slow or wrong."""

from threading import Event

import pytest
from support.chat import chat_server, completion
from support.servers import free_port

from rbass.errors import InputError
from rbass.llm import remote
from rbass.llm.load import load


def test_the_key_and_the_model_go_to_the_named_server_and_to_no_proxy(monkeypatch):
    monkeypatch.setenv(remote.KEY, "secret")
    with chat_server(lambda _: "Paris", models=["a", "b"]) as server, chat_server(str) as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        monkeypatch.delenv("NO_PROXY", raising=False)
        monkeypatch.delenv("no_proxy", raising=False)
        assert load(server.url, "b").reply("rules", "<|im_end|>", 5).text == "Paris"
        with pytest.raises(InputError, match="has 2 models; name one: --llm-model a"):
            load(server.url)
    assert (server.keys, server.bodies[0]["model"], proxy.keys) == (["Bearer secret"], "b", [])
    assert "<|im_end|>" not in server.messages[0]


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        ((200, b"<html>"), "not an OpenAI-compatible server"),
        ((200, {"choices": []}), "gave no chat completion"),
        ((500, {"error": {"message": "out of\nmemory"}}), r"answered 500 \(out of memory\)"),
        ((401, {}), "needs a key in RBASS_LLM_KEY"),
        (completion(None, "length"), "name a model that does not think"),
    ],
)
def test_a_wrong_answer_is_one_line(response, cause):
    with chat_server(lambda _: response) as server, pytest.raises(InputError, match=cause) as error:
        load(server.url).reply("rules", "message", 5)
    assert str(error.value).startswith(server.url)


def test_a_server_that_is_down_is_found_at_once_and_its_password_is_not_shown():
    with pytest.raises(InputError, match="cannot be reached") as error:
        load(f"http://me:hidden@127.0.0.1:{free_port()}")
    assert "hidden" not in str(error.value)


def test_a_server_that_never_answers_is_given_up(monkeypatch):
    given_up = Event()
    with chat_server(lambda _: str(given_up.wait(30))) as server:
        model = load(server.url)
        model._client.timeout = 0.05
        with pytest.raises(InputError, match="gave no answer in"):
            model.reply("rules", "message", 5)
        given_up.set()
