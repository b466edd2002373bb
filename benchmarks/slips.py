"""Plant slips in right answers, and group them by the message that they get.

Read each group for a cause that isn't true of one of its slips.
Run as `python -m benchmarks.slips [ANSWERS_EACH SLIPS_EACH SEED]`.
"""

import resource
import statistics
import sys
import time
from collections import defaultdict
from importlib import import_module

MOST_BYTES = 4 * 2**30  # a planted slip may fill the memory


def main(answers_each: int = 3, slips_each: int = 12, seed: int = 0) -> None:
    resource.setrlimit(resource.RLIMIT_AS, (MOST_BYTES, MOST_BYTES))
    planting = import_module("tests.checks.slips")
    groups, times, told = defaultdict(list), [], []
    for slip in planting.sample(answers_each, slips_each, seed):
        start = time.process_time()
        verdict = slip.verdict()
        if verdict.status != "wrong":
            continue
        times.append(1000 * (time.process_time() - start))
        blamed = verdict.lines
        told.append(slip.line in blamed)
        mark = "line told" if told[-1] else "OTHER LINE" if blamed else "NO LINE"
        title = (
            verdict.label
            if verdict.mistake == "slip"
            else f"{slip.answer.exercise}: {verdict.label}"
        )
        groups[title].append(f"{mark:10}  {slip.was.strip()}  ->  {slip.now.strip()}")
    for title, slips in sorted(groups.items()):
        print(title, *slips, sep="\n    ")
    print(f"\n{len(told)} wrong answers; {statistics.mean(told):.1%} told the line of the slip.")
    median, *_, high = statistics.quantiles(times, n=20)[9:]
    print(f"CPU ms: median {median:.0f}, 95th percentile {high:.0f}, most {max(times):.0f}.")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
