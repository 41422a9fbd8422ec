"""A GGUF model, run in this process by llama.cpp."""

import secrets
import tempfile
from pathlib import Path
from typing import Any

from rbass.errors import InputError
from rbass.llm.chat import ChatModel
from rbass.runtime.engines import cores
from rbass.runtime.models import cached_conversion

CONTEXT_TOKENS = 4096
_SILENT = -1


class Embedded(ChatModel):
    def __init__(self, name: str) -> None:
        """`name` is that of a GGUF file, a folder or a hub model. It is loaded when first asked."""
        self.name, self._path, self._server = name, Path(name), None
        if self._path.suffix.lower() != ".gguf":
            self._path = cached_conversion(name, "gguf", "rbass.llm.convert")
        elif not self._path.is_file():
            raise InputError(f"{name}: no such file")

    def release(self) -> None:
        self._server = None

    def complete(self, request: dict[str, Any]) -> Any:
        self._server = server = self._server or self._start()
        return server.handle_chat_completions(request)

    def _start(self) -> Any:
        import xllamacpp

        params = xllamacpp.CommonParams()
        params.model.path, params.n_ctx = str(self._path), CONTEXT_TOKENS
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = cores()
        # The weights are rearranged for the processor, so a mapped file would hold them twice.
        params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE
        # On a processor, it makes writing after a long prompt over twice as slow.
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
        params.cache_ram_mib, params.n_ubatch = 0, 256
        params.warmup = params.ui = params.fit_params = False
        params.verbosity, params.api_keys = _SILENT, [secrets.token_hex()]
        # It insists on listening. We call it directly, so its socket goes with this folder.
        with tempfile.TemporaryDirectory() as private:
            params.hostnames = [str(Path(private) / "llm.sock")]
            try:
                return xllamacpp.Server(params)
            except RuntimeError:
                raise InputError(f"{self.name}: llama.cpp cannot load it") from None
