"""Measuring models on tasks: `summarize(evaluate(["ollama:qwen3"], "tasks.yaml"))`."""

from surecall.evals.chart import chart
from surecall.evals.run import Row, evaluate
from surecall.evals.summary import Summary, summarize
from surecall.evals.tasks import Task, load_tasks

__all__ = ["Row", "Summary", "Task", "chart", "evaluate", "load_tasks", "summarize"]
