"""Settings of the C allocator, and of oneDNN's caches, that suit our tensors."""

import ctypes
import gc
import os
import platform


def reuse_freed_memory() -> None:
    """glibc unmaps large tensors when they are freed, and faults them in again at the next step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, gibibyte = -1, -3, 2**30
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2 * gibibyte - 1)
        libc.mallopt(mmap_threshold, gibibyte)


def return_freed_memory() -> None:
    """After one large model has gone, and before another comes."""
    gc.collect()
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def keep_few_kernels() -> None:
    """To call before oneDNN's first use. Batches of searches keep bringing new shapes, and by
    default it and torch each hold 1,024 compiled kernels, hundreds of megabytes."""
    for cache in ("ONEDNN_PRIMITIVE_CACHE_CAPACITY", "LRU_CACHE_CAPACITY"):
        os.environ.setdefault(cache, "128")
