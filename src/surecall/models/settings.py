"""A model's name with its settings."""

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
        for setting in ("max_tokens", "context_size", "timeout"):
            value = getattr(self, setting)
            if value is not None and not (isinstance(value, int | float) and value > 0):
                raise ValueError(f"{setting} must be a positive number, not {value!r}.")

    @property
    def provider(self) -> str:
        return self.name.partition(":")[0].strip().lower()

    @property
    def id(self) -> str:
        return self.name.partition(":")[2].strip()
