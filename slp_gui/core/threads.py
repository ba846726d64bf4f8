"""How many threads work is shared among."""

import os
from functools import cache


@cache
def thread_count() -> int:
    return os.cpu_count() or 1
