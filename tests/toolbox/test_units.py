import pytest

from surecall.toolbox import convert_units


@pytest.mark.parametrize(
    ("value", "from_unit", "to_unit", "expected"),
    [
        (148, "minutes", "hours", "2 h 28"),
        ("148 minutes", "min", "heures", "2 h 28"),
        ("125", "mn", "heures et minutes", "2 h 05"),
        ("3", "jours", "h", "72 h"),
        ("3725", "secondes", "h", "1 h 02 min 05 s"),
        ("2h28", "heures", "minutes", "148 minutes"),
        ("2:28", "hours", "min", "148 min"),
        ("500", "ms", "s", "0.5 s"),
        ("20", "degrés Celsius", "°F", "68 °F"),
        ("32", "F", "°C", "0 °C"),
        ("-40 °C", "C", "fahrenheit", "-40 fahrenheit"),
        ("1,5", "kilomètres", "miles", "0.932057 miles"),
        ("10 000", "m", "KM", "10 KM"),
        ("90", "km par heure", "m/s", "25 m/s"),
        ("5 ft 11", "feet", "cm", "180.34 cm"),
        ("1 1/2", "livres", "g", "680.389 g"),
        ("2 m²", "m2", "centimètres carrés", "20000 centimètres carrés"),
        ("1", "MW", "mW", "1000000000 mW"),
        ("1", "Go", "Mb", "8000 Mb"),
    ],
)
def test_conversions(value, from_unit, to_unit, expected):
    assert convert_units(value, from_unit, to_unit) == expected


@pytest.mark.parametrize(
    ("value", "from_unit", "to_unit", "message"),
    [
        ("1", "kg", "m", "same kind"),
        ("1", "EUR", "USD", "Currencies"),
        ("1", "9**9**9", "m", "Unknown unit"),
        ("many", "m", "km", "not a number"),
        ("2 * 3", "m", "km", "Unknown unit|one number"),
        ("1,500", "m", "km", "ambiguous"),
        ("1e400", "m", "km", "too large"),
    ],
)
def test_refusals_name_the_cause(value, from_unit, to_unit, message):
    with pytest.raises(ValueError, match=message):
        convert_units(value, from_unit, to_unit)
