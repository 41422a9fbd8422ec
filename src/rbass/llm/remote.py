"""A server with OpenAI's interface, such as Ollama, llama.cpp's or vLLM."""

import os
from typing import Any

import httpx2 as httpx

from rbass.errors import InputError
from rbass.llm.chat import ChatModel

KEY = "RBASS_LLM_KEY"
TIMEOUT = httpx.Timeout(300, connect=10)


class Remote(ChatModel):
    def __init__(self, address: str, model: str | None) -> None:
        try:
            url = httpx.URL(address)
        except httpx.InvalidURL as error:
            raise InputError(f"llm: not a server's address ({error})") from None
        self.name, self._key = str(url.copy_with(userinfo=b"")), os.environ.get(KEY, "").strip()
        if not (self._key.isascii() and self._key.isprintable()):
            raise InputError(f"{KEY}: holds characters that no key has")
        self._client = httpx.Client(
            base_url=url.copy_with(path=url.path.rstrip("/") or "/v1"),
            headers={"Authorization": f"Bearer {self._key}"} if self._key else {},
            timeout=TIMEOUT,
            # A proxy in the environment is not the server that the user named.
            transport=httpx.HTTPTransport(),
        )
        # Asked even if the model is named, so that a server that is down is found before the work.
        listed = self._request("GET", "models")
        self._model = model or self._only_model(listed)

    def complete(self, request: dict[str, Any]) -> Any:
        return self._request("POST", "chat/completions", {**request, "model": self._model})

    def _only_model(self, listed: Any) -> str:
        match listed:
            case {"data": [{"id": str(name)}]}:
                return name
            case {"data": [{"id": str(name)}, *others]}:
                count = len(others) + 1
                raise InputError(f"{self.name}: has {count} models; name one: --llm-model {name}")
        raise InputError(f"{self.name}: lists no model; name one with --llm-model")

    def _request(self, method: str, path: str, body: object = None) -> Any:
        try:
            response = self._client.request(method, path, json=body)
        except httpx.ReadTimeout:
            raise InputError(f"{self.name}: gave no answer in {TIMEOUT.read:g} s") from None
        except httpx.HTTPError as error:
            raise InputError(f"{self.name}: cannot be reached ({error})") from None
        if response.status_code in (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN):
            cause = f"refuses the key in {KEY}" if self._key else f"needs a key in {KEY}"
            raise InputError(f"{self.name}: {cause}")
        try:
            found = response.json()
        except ValueError:
            status = response.status_code
            raise InputError(f"{self.name}: not an OpenAI-compatible server ({status})") from None
        if not response.is_success:
            raise self.failure(f"answered {response.status_code}", found)
        return found
