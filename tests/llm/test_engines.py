"""A real model: in this process, and behind llama.cpp's own server."""

import os
import subprocess
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import psutil
import pytest
from support.chat import SMALL_LLM
from support.helpers import cli
from support.servers import daemon, free_port, tool

from rbass.errors import InputError
from rbass.llm.chat import TooLong
from rbass.llm.load import load
from rbass.runtime.models import cached_conversion

pytestmark = pytest.mark.model


def listeners():
    found = psutil.Process().net_connections("all")
    on_disk = {each.laddr for each in found if isinstance(each.laddr, str) and each.laddr}
    return {each.laddr for each in found if each.status == "LISTEN"} | set(
        filter(os.path.exists, on_disk)
    )


def test_the_embedded_model_answers_and_nobody_can_reach_it():
    before, model = listeners(), load(SMALL_LLM)
    assert "Paris" in model.reply("Be brief.", "What is the capital of France?", 10).text
    assert listeners() <= before
    assert model.reply("Be long.", "Tell me a story.", 3).cut_short
    with pytest.raises(TooLong):
        model.reply("Be brief.", "1 " * 5000, 10)


def test_a_file_that_is_no_model_is_named(tmp_path):
    (path := tmp_path / "a.gguf").write_text("nothing")
    for name, cause in (path, "cannot load it"), (tmp_path / "b.gguf", "no such file"):
        with pytest.raises(InputError, match=cause):
            load(str(name)).reply("", "Hello", 1)


def test_ask_through_a_llama_cpp_server(tmp_path):
    port, model = free_port(), cached_conversion(SMALL_LLM, "gguf", "rbass.llm.convert")
    command = [tool("llama-server"), "-m", model, "--port", port, "--api-key", "secret", "-t", 1]
    url = f"http://127.0.0.1:{port}"
    Path(said := tmp_path / "a.txt").write_text("The roof of the library leaks.")

    def ready():
        with suppress(OSError), urlopen(f"{url}/health"):
            return True

    ask = "ask", said, "What leaks?", "--llm", url
    with daemon([*command, "-c", 512], ready, stderr=subprocess.DEVNULL):
        assert "needs a key" in cli(*ask, check=False).stderr
        answer = cli(*ask, env={"RBASS_LLM_KEY": "secret"}).stdout
    assert "leak" in answer.splitlines()[0]
    assert answer.endswith("\n\nThe roof of the library leaks.\n")
