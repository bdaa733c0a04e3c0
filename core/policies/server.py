"""A model behind an OpenAI-compatible server: vLLM, Ollama, `transformers serve` or a hosted one."""

import os
from collections.abc import Sequence
from typing import Any
from urllib.parse import urlsplit

import openai

from core import calls
from core.conversation import as_shown
from core.errors import InputError, PolicyError
from core.evidence.pictures import Picture, png_url
from core.policies.base import Completion
from core.trace import Message

CONNECT_SECONDS = 1.5
LISTING_SECONDS = 10
CHARACTERS_PER_TOKEN = 4


class Server:
    """Checks at once that the server answers. With no model named, it takes the only one that the server lists."""

    def __init__(
        self, url: str, model: str | None, key_variable: str = "OPENAI_API_KEY", timeout: float = 300, retries: int = 3
    ) -> None:
        self.host = _host(url)
        self._key_variable, self._timeout = key_variable, timeout
        self._key = os.environ.get(key_variable, "").strip()
        self._client = openai.OpenAI(
            base_url=url if urlsplit(url).path.strip("/") else f"{url.rstrip('/')}/v1",
            api_key=self._key or "none",
            timeout=openai.Timeout(timeout, connect=10),
            max_retries=retries,
        )
        listed = self._listed()
        if not model and len(listed) != 1:
            raise InputError(f"Name the model to use at {self.host}; it lists {', '.join(listed[:8]) or 'none'}.")
        self.model = model or listed[0]

    def complete(self, messages: Sequence[Message], most_tokens: int, temperature: float) -> Completion:
        # No `stop`: some servers refuse it, and the grammar catches a turn that runs on.
        request: dict[str, Any] = {"model": self.model, "messages": list(map(_as_json, messages))}
        try:
            try:
                reply = self._client.chat.completions.create(**request, max_tokens=most_tokens, temperature=temperature)
            except openai.BadRequestError as error:
                if error.param not in ("max_tokens", "temperature"):
                    raise
                # OpenAI's reasoning models refuse both; other servers know no `max_completion_tokens`.
                reply = self._client.chat.completions.create(**request, max_completion_tokens=most_tokens)
            text = _text(reply.choices[0].message)
            tokens = int(reply.usage.completion_tokens) if reply.usage else len(text) // CHARACTERS_PER_TOKEN
        except openai.APIError as error:
            raise self._explained(error) from None
        except (AttributeError, LookupError, TypeError, ValueError):
            raise PolicyError(f"The server at {self.host} sent something other than a chat completion.") from None
        return Completion(text, tokens)

    def _listed(self) -> list[str]:
        quick = self._client.with_options(
            timeout=openai.Timeout(LISTING_SECONDS, connect=CONNECT_SECONDS), max_retries=0
        )
        try:
            return [str(model.id) for model in quick.models.list().data]
        except (openai.APIConnectionError, openai.AuthenticationError) as error:
            raise self._explained(error, connecting=True) from None
        except (openai.APIError, AttributeError, TypeError, ValueError):
            return []  # reachable, but it keeps no list

    def _explained(self, error: openai.APIError, connecting: bool = False) -> PolicyError:
        if isinstance(error, openai.APITimeoutError) and not connecting:
            return PolicyError(f"The server at {self.host} gave no answer in {self._timeout:g} s.")
        if isinstance(error, openai.APIConnectionError):
            return PolicyError(f"Cannot reach the server at {self.host}. Is it running, and is the address right?")
        if isinstance(error, openai.AuthenticationError):
            return PolicyError(f"The server at {self.host} refused the key. Set {self._key_variable}.")
        # A server may quote the request back, key and all.
        detail = " ".join((error.message.replace(self._key, "[key]") if self._key else error.message).split())
        return PolicyError(f"The server at {self.host} refused the request: {detail[:300]}")


def _host(url: str) -> str:
    """The part of the address that may be shown: no password, path or query."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.netloc.rpartition("@")[2]
    except ValueError:
        pass
    raise InputError("The server's address must look like http://localhost:8000/v1.")


def _as_json(message: Message) -> dict[str, Any]:
    if not any(isinstance(part, Picture) for part in message.parts):
        return {"role": message.role, "content": "".join(map(str, message.parts))}
    content = [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {"type": "image_url", "image_url": {"url": png_url(as_shown(part))}}
        for part in message.parts
    ]
    return {"role": message.role, "content": content}


def _text(message: Any) -> str:
    """Puts back the reasoning and the calls that a server's own parsers took out of the text."""
    reasoning = getattr(message, "reasoning", None) or getattr(message, "reasoning_content", None)
    text = (f"<think>{reasoning}</think>\n" if reasoning else "") + (message.content or "")
    for call in message.tool_calls or []:
        text += calls.around(call.function.name, call.function.arguments or "{}")
    return text.encode(errors="replace").decode().strip()
