import pytest

from surecall.toolbox import calculate


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("234 × 17", "3978"),
        ("234 x 17 = ?", "3978"),
        ("0.1 + 0.2", "0.3"),
        ("1 / 3 * 3", "1"),
        ("2 / 3", "0.666666666667"),
        ("2 ^ 100", "1267650600228229401496703205376"),
        ("-2^2", "-4"),
        ("12345678901234567890.01 + 0.01", "12345678901234567890.02"),
        ("1 234,5 ÷ 2", "617.25"),
        ("1,234,567.5 − 0,125", "1234567.375"),
        ("15 % de 200 €", "30"),
        ("200 + 15%", "230"),
        ("10% + 5% + 5%", "0.2"),
        ("10 % 3", "1"),
        ("2(3 + 04)", "14"),
        ("√16 + 3!", "10"),
        ("round(2.675, 2)", "2.68"),
        ("max(1,5; 1,25)", "1.5"),
        ("1.0001 ^ 3650", "1.44048772076"),
        ("sin(pi)", "0"),
        ("tan(pi / 4)", "1"),
        ("floor(log(1000))", "3"),
        ("floor(1000 ^ (1/3))", "10"),
        ("ceil(log(125, 5))", "3"),
        ("factorial(log(1000))", "6"),
        ("floor(sqrt(999999999999))", "999999"),
    ],
)
def test_results(expression, expected):
    assert calculate(expression) == expected


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("9**9**9", "too large"),
        ("1e999999999", "too large"),
        ("99999!", "too large"),
        ("10^900 * 10^900", "too large"),
        ("round(1, 10^9)", "too large"),
        ("1 / 0", "zero"),
        ("sqrt(-4)", "no real result"),
        ("tan(radians(90))", "no real result"),
        ("(-8) ^ 0.5", "no real result"),
        ("1,234 + 1", "Write 1234 or 1.234"),
        ("round(2,5)", "ambiguous"),
        ("price * 2", "Use only numbers"),
        ("open('notes.txt')", "Use only numbers"),
        ("(" * 240 + "1" + ")" * 240, "Cannot read"),
        ("1+" * 300 + "1", "longer than 500"),
        (" ", "empty"),
    ],
)
def test_refusals_name_the_cause(expression, message):
    with pytest.raises(ValueError, match=message):
        calculate(expression)
