"""A model's name with its settings."""

import math
from dataclasses import KW_ONLY, dataclass, field

PROVIDERS = ("ollama", "openai", "local")


@dataclass(frozen=True)
class Model:
    """`Model("ollama:qwen3", context_size=16384)`. A setting left at None is chosen for the model."""

    name: str
    _: KW_ONLY
    temperature: float | None = None
    seed: int | None = None
    max_tokens: int | None = None
    thinking: bool | None = None
    context_size: int | None = None
    timeout: float = 300.0
    url: str | None = field(default=None, repr=False)
    api_key: str | None = field(default=None, repr=False)
    guided: bool | None = None  # step-by-step help for a weak model
    price: tuple[float, float] | None = None  # US dollars per million input and output tokens

    def __post_init__(self) -> None:
        if self.provider not in PROVIDERS or not self.id:
            raise ValueError(
                f"{self.name!r} is not a model name. Write ollama:NAME, openai:NAME or local:HUB_ID_OR_PATH, "
                "or pass a LangChain chat model."
            )
        for setting in ("max_tokens", "context_size"):
            value = getattr(self, setting)
            if value is not None and not (type(value) is int and value > 0):
                raise ValueError(f"{setting} must be a positive whole number, not {value!r}.")
        if not (_is_amount(self.timeout) and self.timeout > 0):
            raise ValueError(f"timeout must be a positive number of seconds, not {self.timeout!r}.")
        if self.temperature is not None and not _is_amount(self.temperature):
            raise ValueError(f"temperature must be a number, 0 or more, not {self.temperature!r}.")
        if self.price is not None and not (
            isinstance(self.price, tuple | list) and len(self.price) == 2 and all(map(_is_amount, self.price))
        ):
            raise ValueError(f"price takes two amounts, 0 or more, for input and output, not {self.price!r}.")

    @property
    def provider(self) -> str:
        return self.name.partition(":")[0].strip().lower()

    @property
    def id(self) -> str:
        return self.name.partition(":")[2].strip()


def _is_amount(value: object) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and 0 <= value < math.inf
