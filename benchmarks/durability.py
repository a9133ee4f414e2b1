"""Threads under kills, contention and growth: python -m benchmarks.durability [TRIAL...]

Prints one JSON line per trial. Postgres and Redis are started from PATH (`. .ci/services.sh` installs them).
"""

import argparse
import asyncio
import json
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.storage import cluster, services, trials

ON_EACH_DATABASE = {
    "kills": partial(trials.kills, count=200),
    "one-thread": partial(trials.one_thread, processes=8, each=25),
    "many-threads": partial(trials.many_threads, count=1000, at_once=100),
}
ON_SQLITE = {
    "memory": partial(trials.memory_use, runs=10_000),  # first, since it reads the process's peak
    "long-thread": partial(trials.long_thread, turns=2000),
}
TRIALS = [*ON_SQLITE, *ON_EACH_DATABASE, "workers"]


def measure(trial: str, root: Path) -> Iterator[dict[str, Any]]:
    def new_folder() -> Path:
        return Path(tempfile.mkdtemp(dir=root))

    if trial in ON_SQLITE:
        yield ON_SQLITE[trial](new_folder())
    elif trial in ON_EACH_DATABASE:
        yield {"database": "sqlite", **ON_EACH_DATABASE[trial](new_folder() / "threads.db", new_folder())}
        with services.postgres() as server:
            yield {"database": "postgres", **ON_EACH_DATABASE[trial](server.new_database(), new_folder())}
    else:
        for count in (1, 2):
            folder = new_folder()
            with services.postgres() as server, cluster.workers(server.new_database(), folder, count) as workers:
                asyncio.run(cluster.runs_per_second(workers, runs=20))  # warms the workers up
                yield {"workers": count, "runs_per_second": asyncio.run(cluster.runs_per_second(workers, runs=200))}
                if count > 1:
                    yield {"workers": count, "one_killed": cluster.failover(workers, folder)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("trials", nargs="*", metavar="TRIAL", help=f"any of {', '.join(TRIALS)} (default: all)")
    chosen = parser.parse_args().trials or TRIALS
    if unknown := set(chosen) - set(TRIALS):
        parser.error(f"no such trial: {', '.join(sorted(unknown))}")
    for trial in chosen:
        with tempfile.TemporaryDirectory() as root:
            for result in measure(trial, Path(root)):
                print(json.dumps({"trial": trial, **result}, ensure_ascii=False), flush=True)


if __name__ == "__main__":
    main()
