"""The encoder's vectors for the texts of these tests, so that they score as users do with no download.

After changing a text: SURECALL_TEST_VECTORS=record pytest tests/recovery
"""

import os
from pathlib import Path

import numpy as np
import pytest

from surecall.models import relevance

FILE = Path(__file__).with_name("vectors.npz")


class StoredEncoder:
    def __init__(self, real):
        self.real, self.vectors = real, {}
        if real is None:
            with np.load(FILE) as stored:
                self.vectors = dict(zip(stored["texts"].tolist(), stored["vectors"], strict=True))

    def encode(self, texts):
        new = [text for text in texts if text not in self.vectors]
        assert self.real or not new, f"No vector is stored for {new}: see {__file__}"
        self.vectors.update(zip(new, self.real.encode(new) if new else (), strict=True))
        return np.array([self.vectors[text] for text in texts], np.float32)


@pytest.fixture(scope="session")
def stored_encoder():
    records = os.environ.get("SURECALL_TEST_VECTORS") == "record"
    encoder = StoredEncoder(relevance._encoder(relevance.ENCODER)[0] if records else None)
    yield encoder
    if records:
        texts = sorted(encoder.vectors)
        np.savez_compressed(FILE, texts=texts, vectors=encoder.encode(texts).astype(np.float16))


@pytest.fixture
def by_meaning(stored_encoder, monkeypatch):
    monkeypatch.setattr(relevance, "_encoder", lambda name: (stored_encoder, {}))


@pytest.fixture(params=["by meaning", "by spelling"])
def either_scoring(request):
    if request.param == "by meaning":
        request.getfixturevalue("by_meaning")
