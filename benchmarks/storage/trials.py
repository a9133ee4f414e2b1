"""What happens to threads under kills, contention and growth. Each trial returns its counts."""

import asyncio
import itertools
import multiprocessing
import random
import resource
import statistics
import time
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from benchmarks.storage.workload import NOTE, invoices_in, invoices_of, is_valid, on, order, payer
from surecall.errors import ThreadBusy

Counts = dict[str, float]
_processes = multiprocessing.get_context("fork")  # importing anew would take most of the time


def _acknowledge(folder: Path, invoice: str) -> None:
    with (folder / "acknowledged").open("a") as file:
        file.write(f"{invoice}\n")


def _pay_until_killed(agent: Any, folder: Path, thread: str, life: int, report: Connection) -> None:
    for turn in itertools.count():
        start = time.perf_counter()
        agent.invoke(order(invoice := f"INV-{life}x{turn}"), on(thread))
        _acknowledge(folder, invoice)
        if turn == 1:  # the first turn also opens the database
            report.send(time.perf_counter() - start)


def kills(checkpointer: Any, folder: Path, count: int, seed: int = 0) -> Counts:
    """SIGKILL a process at a random point of a turn. Half the threads are then resumed; all get a new message."""
    chance = random.Random(seed)
    agent = payer(checkpointer, folder / "ledger", seconds=0.005)
    agent.invoke(order("INV-warm"), on("warm"))
    threads = [f"thread-{life // 5}" for life in range(count)]
    unusable = 0
    for life, thread in enumerate(threads):
        turn_seconds, report = _processes.Pipe(duplex=False)
        victim = _processes.Process(target=_pay_until_killed, args=(agent, folder, thread, life, report))
        victim.start()
        report.close()
        try:
            time.sleep(chance.uniform(0, 1.5 * turn_seconds.recv()))
        finally:
            victim.kill()
            victim.join()
        if chance.random() < 0.5:
            agent.invoke(None, on(thread))
        messages = agent.invoke(order(f"INV-{life}after"), on(thread))["messages"]
        unusable += not (is_valid(messages) and messages[-1].text.startswith(f"INV-{life}after: "))
    stored = [message for thread in set(threads) for message in agent.get_state(on(thread)).values["messages"]]
    paid = invoices_in(folder / "ledger")
    confirmed = invoices_of([message for message in stored if NOTE.strip() in message.text], "tool")
    complete = set(invoices_of(stored, "human")) & set(invoices_of(stored, "ai"))
    return {
        "kills": count,
        "writes": paid.total(),
        "killed_inside_a_write": len(paid.keys() - {"INV-warm", *confirmed}),
        "written_twice": paid.total() - len(paid),
        "lost": len(invoices_in(folder / "acknowledged").keys() - complete),
        "unusable": unusable,
    }


def _send(checkpointer: Any, folder: Path, sender: int, count: int) -> None:
    agent = payer(checkpointer, folder / "ledger")
    for turn in range(count):
        try:
            agent.invoke(order(invoice := f"INV-{sender}x{turn}"), on("shared"))
        except ThreadBusy:
            continue
        _acknowledge(folder, invoice)


def one_thread(checkpointer: Any, folder: Path, processes: int, each: int) -> Counts:
    """Several processes open a new database together and send to one thread."""
    senders = [_processes.Process(target=_send, args=(checkpointer, folder, n, each)) for n in range(processes)]
    for sender in senders:
        sender.start()
    for sender in senders:
        sender.join()
    messages = payer(checkpointer, folder / "ledger").get_state(on("shared")).values["messages"]
    accepted = invoices_in(folder / "acknowledged")
    return {
        "sent": processes * each,
        "accepted": len(accepted),
        "crashed": sum(sender.exitcode != 0 for sender in senders),
        "lost": len(accepted.keys() - set(invoices_of(messages, "human"))),
        "mixed_up": int(invoices_of(messages, "human") != invoices_of(messages, "ai")),
    }


def many_threads(checkpointer: Any, folder: Path, count: int, at_once: int) -> Counts:
    """Two turns on each of many threads, through `ainvoke`."""
    agent = payer(checkpointer, folder / "ledger")
    slots = asyncio.Semaphore(at_once)

    async def is_intact(thread: int) -> bool:
        invoices = [f"INV-{thread}a", f"INV-{thread}b"]
        async with slots:
            for invoice in invoices:
                messages = (await agent.ainvoke(order(invoice), on(thread)))["messages"]
        return all(invoices_of(messages, role) == invoices for role in ("human", "tool", "ai"))

    async def everyone() -> list[bool | BaseException]:
        return await asyncio.gather(*map(is_intact, range(count)), return_exceptions=True)

    outcomes = asyncio.run(everyone())
    errors = sum(isinstance(outcome, BaseException) for outcome in outcomes)
    return {"threads": count, "errors": errors, "mixed_up": outcomes.count(False)}


def long_thread(folder: Path, turns: int) -> Counts:
    """One SQLite thread; each turn has a call, a result of 400 characters and an answer as long."""
    agent = payer(folder / "threads.db", folder / "ledger", writes=False)
    milliseconds = []
    for turn in range(turns):
        start = time.perf_counter()
        messages = agent.invoke(order(f"INV-{turn}"), on("long"))["messages"]
        milliseconds.append(1000 * (time.perf_counter() - start))
    return {
        "turns": turns,
        "messages": len(messages),
        "stored_mb": round(sum(file.stat().st_size for file in folder.glob("threads.db*")) / 1e6, 1),
        "last_turns_ms": round(statistics.median(milliseconds[-25:]), 1),
    }


def memory_use(folder: Path, runs: int) -> Counts:
    """Peak memory after a tenth of the runs and after all of them, five to a thread. Linux counts it in KiB."""
    agent = payer(folder / "threads.db", folder / "ledger")
    peaks = []
    for run in range(runs):
        agent.invoke(order(f"INV-{run}"), on(run // 5))
        if run + 1 in (runs // 10, runs):
            peaks.append(round(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024, 1))
    return {"runs": runs, "early_mb": peaks[0], "final_mb": peaks[1]}
