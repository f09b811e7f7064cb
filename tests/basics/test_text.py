from dicewright.basics.text import nearest, suggest


def test_the_nearest_name_is_data_and_a_hint_is_made_from_it():
    known = ["Hit Points", "armour", "what?"]
    assert [nearest(name, known) for name in ("hit_point", "speed")] == ["Hit Points", None]
    assert suggest("armor", iter(known)) == "did you mean armour?"
    assert suggest("speed", iter(known), "the fields") == "the fields are Hit Points, armour and what?"
