"""A small multilingual sentence encoder, run with NumPy so that no deep-learning framework is needed."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open
from tokenizers import Tokenizer

Vectors = NDArray[np.float32]
LONGEST, BATCH = 128, 128  # tokens
_WORDS = "embeddings.word_embeddings.weight"


class Encoder:
    """A BERT model with mean pooling."""

    def __init__(self, folder: Path) -> None:
        self.stamp = str(folder.resolve()), (folder / "model.safetensors").stat().st_mtime_ns
        self.config = json.loads((folder / "config.json").read_bytes())
        self.tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
        file: Any = cast(Any, safe_open)(folder / "model.safetensors", "np")
        names = [name for name in file.keys() if name != _WORDS]  # noqa: SIM118
        self.weights = {name: file.get_tensor(name) for name in names}
        self.words = file.get_slice(_WORDS)  # four fifths of the file: only the rows in use are read

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A vector of length 1 for each text."""
        rows = [self.tokenizer.encode(text, padding=None).ids[:LONGEST] for text in texts]
        vectors = np.empty((len(rows), self.config["hidden_size"]), np.float32)
        batch: list[int] = []
        for at, row in enumerate(rows):
            batch.append(at)
            if at == len(rows) - 1 or sum(len(rows[member]) for member in batch) + len(row) > BATCH:
                vectors[batch] = self._packed([rows[member] for member in batch])
                batch = []
        return vectors

    def _packed(self, rows: list[list[int]]) -> Vectors:
        """Texts laid end to end, each attending to itself alone: one pass over the weights serves them all."""
        owner = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
        apart = np.where(owner[:, None] == owner, np.float32(0), np.float32(-1e9))
        x = np.concatenate([self.words[token : token + 1] for row in rows for token in row])
        x = x + self.weights["embeddings.position_embeddings.weight"][[at for row in rows for at in range(len(row))]]
        x = self._norm(x + self.weights["embeddings.token_type_embeddings.weight"][0], "embeddings")
        for layer in range(self.config["num_hidden_layers"]):
            at = f"encoder.layer.{layer}"
            attended = self._linear(self._attend(x, apart, f"{at}.attention.self"), f"{at}.attention.output.dense")
            x = self._norm(x + attended, f"{at}.attention.output")
            wide = self._linear(x, f"{at}.intermediate.dense")
            wide = 0.5 * wide * (1 + np.tanh(0.79788456 * (wide + 0.044715 * wide * wide * wide)))  # GELU
            x = self._norm(x + self._linear(wide, f"{at}.output.dense"), f"{at}.output")
        sums = np.stack([x[owner == at].sum(axis=0) for at in range(len(rows))])
        vectors: Vectors = sums / np.linalg.norm(sums, axis=1, keepdims=True)
        return vectors

    def _attend(self, x: Vectors, apart: Vectors, at: str) -> Vectors:
        shape = len(x), self.config["num_attention_heads"], -1
        parts = (self._linear(x, f"{at}.{part}") for part in ("query", "key", "value"))
        query, key, value = (part.reshape(shape).swapaxes(0, 1) for part in parts)
        scores = query @ key.swapaxes(1, 2) / query.shape[-1] ** 0.5 + apart
        shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
        mixed: Vectors = (shares / shares.sum(axis=-1, keepdims=True)) @ value
        return mixed.swapaxes(0, 1).reshape(len(x), -1)

    def _linear(self, x: Vectors, at: str) -> Vectors:
        result: Vectors = x @ self.weights[f"{at}.weight"].T + self.weights[f"{at}.bias"]
        return result

    def _norm(self, x: Vectors, at: str) -> Vectors:
        x = x - x.mean(axis=-1, keepdims=True)
        x = x / np.sqrt(x.var(axis=-1, keepdims=True) + self.config["layer_norm_eps"])
        result: Vectors = x * self.weights[f"{at}.LayerNorm.weight"] + self.weights[f"{at}.LayerNorm.bias"]
        return result
