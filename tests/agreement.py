from math import sqrt


def assert_agrees(estimate, odds):
    """Every simulated outcome is possible, and each field's frequencies are within five standard errors."""
    assert set(estimate) <= set(odds)
    for field in odds.fields or ["value"]:
        seen = estimate.map(field)
        for value, chance in odds.map(field).items():
            error = sqrt(chance * (1 - chance) / estimate.samples)
            assert abs(seen.get(value, 0) - chance) <= 5 * error + 2 / estimate.samples, (field, value)
