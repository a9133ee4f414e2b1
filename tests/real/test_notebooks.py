import nbformat
import pytest
from nbclient import NotebookClient

from tests.checkout import ROOT

each_notebook = pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/*.ipynb")), ids=lambda path: path.stem)


@each_notebook
def test_a_notebook_is_stored_without_outputs(path):
    assert not any(cell.get("outputs") for cell in nbformat.read(path, as_version=4).cells)


@pytest.mark.real_model
@each_notebook
def test_a_notebook_runs_top_to_bottom(path, model):
    notebook = nbformat.read(path, as_version=4)
    NotebookClient(notebook, timeout=900, resources={"metadata": {"path": path.parent}}).execute()
    assert all(cell.execution_count for cell in notebook.cells if cell.cell_type == "code")
    for cell in notebook.cells:
        if "What is my name?" in cell.source:
            assert "Ada" in cell.outputs[0].text and "did not work" not in cell.outputs[0].text
