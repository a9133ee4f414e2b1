import json
import subprocess

import pytest

from tests.checkout import installed_command


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_base_package_works_outside_the_checkout(source, mock_ollama, tmp_path):
    command = installed_command(tmp_path, source)

    def run(*args):
        done = subprocess.run([*command, *args], cwd=tmp_path, capture_output=True, text=True, input="")
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    mock_ollama.replies = [
        ("get_time", {"city": "Tokyo"}),
        ("calculate", {"expression": "234 × 17"}),
        "Cela fait 3978.",
    ]
    first = run("Quelle heure est-il à Tokyo et combien font 234 × 17 ?", "--thread", "t", "--json")
    assert [call["ok"] for call in first["calls"]] == [True, True]
    assert first["answer"] == "Cela fait 3978."

    mock_ollama.otherwise = lambda request: "De rien."
    run("Merci.", "--thread", "t", "--json")
    assert "Cela fait 3978." in mock_ollama.said()
    assert run("eval", "--every", "1000", "--json")["summary"][0]["tasks"] == 1  # the built-in tasks are shipped
    assert list(tmp_path.glob("venv/lib/*/site-packages/surecall/py.typed"))
