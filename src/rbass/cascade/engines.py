"""Settings of CTranslate2 and ONNX Runtime, which each reads once, as it is first used."""

import os
from functools import cache

import numpy as np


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
