"""Settings of the C allocator that suit large tensors."""

import ctypes
import platform


def reuse_freed_memory() -> None:
    """glibc unmaps large tensors when they are freed, and faults them in again at the next step."""
    if platform.libc_ver()[0] == "glibc":
        trim_threshold, mmap_threshold, gibibyte = -1, -3, 2**30
        libc = ctypes.CDLL(None)
        libc.mallopt(trim_threshold, 2 * gibibyte - 1)
        libc.mallopt(mmap_threshold, gibibyte)
