"""Settings of CTranslate2 and ONNX Runtime, which each reads once, as it is first used."""

import ctypes
import os
import platform
from functools import cache

import numpy as np

from rbass.runtime.allocator import reuse_freed_memory

_M_ARENA_MAX = -8


def take_over_allocator() -> None:
    """For a process that is ours alone. It does more than CTranslate2's cache, in less memory."""
    if platform.libc_ver()[0] == "glibc":
        reuse_freed_memory()
        # A thread's own arena holds nothing over 64 MB, and Whisper's attention is larger.
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
        os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "0")


@cache
def configure() -> None:
    # ONNX Runtime reports usage to its makers unless told not to.
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    # Without it, faulting in fresh buffers takes half of the encoder's time.
    os.environ.setdefault("CT2_CPU_ALLOCATOR_CACHE_MB", "400")
    # CTranslate2 stops at AVX2 unless asked for more.
    if "X86_V4" in np.show_config("dicts")["SIMD Extensions"].get("found", ()):
        os.environ.setdefault("CT2_FORCE_CPU_ISA", "AVX512")


def cores() -> int:
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdigit() and int(limit):
        return int(limit)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
