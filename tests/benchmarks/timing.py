import time
from statistics import median


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def side_by_side(*works, rounds=5):
    """The median time of each, taken by turns after a warm-up, so that noise hits all alike."""
    for work in works:
        work()
    return [
        median(times)
        for times in zip(*([*map(seconds, works)] for _ in range(rounds)), strict=True)
    ]


def row(*cells):
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))
