import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from surecall import StorageError, load_tools
from tools import crm
from tools.crm import create_deal, create_lead, find_deals, find_leads, update_deal_status


def test_it_starts_empty_in_a_private_file(data_folder):
    assert (find_leads(), find_deals()) == ({"count": 0, "leads": []}, {"count": 0, "deals": []})
    assert (data_folder / "crm.db").stat().st_mode & 0o077 == 0


def test_the_file_loads_with_its_writes_declared():
    assert {tool.name: tool.writes for tool in load_tools(crm.__file__)} == {
        "create_lead": True,
        "find_leads": False,
        "create_deal": True,
        "find_deals": False,
        "update_deal_status": True,
    }


def test_a_lead_is_found_however_it_is_typed():
    lead = create_lead("Zoé O'Example", "zoe@example.org", "ExampleCorp", 80)
    other = create_lead("Ada Sample", "ada.zoe@example.net")
    assert other == {"lead_id": "L-2", "name": "Ada Sample", "email": "ada.zoe@example.net"}
    for query in ("ZOE o'example", "Example Corp", "Zoe@example.org", "L-1"):
        assert find_leads(query) == lead
    for query in ("%", "' OR 1=1 --", "zoe@example.net"):
        with pytest.raises(LookupError, match="No lead matches"):
            find_leads(query)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (("Bo Example", ""), "Ask the user"),
        (("Bo Example", "unknown"), "not an email address"),
        ((" ", "bo@example.org"), "name is empty"),
        (("Bo Example", "bo@example.org", "", 101), "0 to 100"),
        (("Bo Example", "ADA@example.org"), "Ada Example already has"),
    ],
)
def test_a_bad_lead_is_not_stored(arguments, message):
    first = create_lead("Ada Example", "ada@example.org")
    with pytest.raises(ValueError, match=message):
        create_lead(*arguments)
    assert find_leads() == first


def test_a_status_change_keeps_every_note(data_folder):
    create_deal("Example Ltd", 1200)
    other = create_deal("Sample SA")
    update_deal_status(find_deals("example")["deal_id"], "proposal", "sent")
    deal = update_deal_status("d1", "won", "it's signed")
    assert list(deal.values()) == ["D-1", "Example Ltd", 1200, "won", "it's signed"]
    assert find_deals("sample") == other
    with closing(sqlite3.connect(data_folder / "crm.db")) as db:
        assert db.execute("SELECT notes FROM changes").fetchall() == [("sent",), ("it's signed",)]


@pytest.mark.parametrize("deal_id", ["D-2", "L-1", "Example Ltd", "1 OR 1=1", "9" * 30])
def test_a_wrong_id_changes_nothing(deal_id):
    deal = create_deal("Example Ltd")
    with pytest.raises(LookupError, match="Call find_deals"):
        update_deal_status(deal_id, "lost")
    assert find_deals() == deal


def test_parallel_writes_all_land_and_long_lists_are_cut():
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(create_deal, [f"Example {n}" for n in range(12)]))
    found = find_deals("example")
    assert (found["count"], len(found["deals"])) == (12, 10)


def test_a_file_that_is_no_database_is_left_alone(tmp_path, monkeypatch):
    path = tmp_path / "notes.txt"
    path.write_text("my notes " * 100)
    monkeypatch.setenv("SURECALL_CRM_DB", str(path))
    with pytest.raises(StorageError, match="not a database"):
        create_deal("Example Ltd")
    assert path.read_text() == "my notes " * 100
