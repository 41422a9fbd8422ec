"""The one interface to a language model."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from rbass.errors import InputError


class Reply(NamedTuple):
    text: str
    cut_short: bool
    """Whether it reached its limit of tokens."""


class TooLong(InputError):
    """A request does not fit the model's context."""


class ChatModel(ABC):
    name: str

    def release(self) -> None:  # noqa: B027
        """Frees its memory until the next request."""

    @abstractmethod
    def complete(self, request: dict[str, Any]) -> Any:
        """The response to a request for a chat completion."""

    def reply(self, rules: str, message: str, most_tokens: int) -> Reply:
        # Engines read "<|im_end|>" and its like in a message as the end of a turn.
        message = message.replace("<|", "< |")
        messages = [{"role": "system", "content": rules}, {"role": "user", "content": message}]
        response = self.complete(
            {
                "messages": messages,
                "max_tokens": most_tokens,
                "temperature": 0,
                "chat_template_kwargs": {"enable_thinking": False},
            }
        )
        match response:
            case {"choices": [{"message": {"content": str(text)}} as choice, *_]} if text.strip():
                return Reply(text.strip(), choice.get("finish_reason") == "length")
            case {"choices": [{"message": {}, "finish_reason": "stop"}, *_]}:
                return Reply("", False)
            case {"choices": [{"message": {}}, *_]}:
                raise InputError(f"{self.name}: wrote no answer; name a model that does not think")
        raise self.failure("gave no chat completion", response)

    def failure(self, what: str, response: Any) -> InputError:
        cause = _cause_in(response)
        # As llama.cpp, vLLM and OpenAI word it.
        too_long = "context size" in cause or "context length" in cause
        return (TooLong if too_long else InputError)(f"{self.name}: {what} ({cause})")


def _cause_in(response: Any) -> str:
    match response:
        case {"error": {"message": cause}} | {"error": cause} | {"message": cause} | cause:
            return " ".join(str(cause).split())[:200]
