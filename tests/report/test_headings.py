"""What stands above a result: the rule, its settings, and its pins."""

import pytest

SHORT = "real3d.close_combat skill=10 foe_skill=10 least=-3 most=3"
FOE = "foe_first=2 foe_second=2 foe_third=2"


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ("odds", ""),
        (f"odds {FOE}", f" {FOE}"),
        (f"roll {FOE} --seed 1", f" {FOE}"),
        ("odds first=0,1 second=first third=first", " second=first third=first"),
    ],
)
def test_a_long_heading_leaves_out_only_defaults(run, words, kept):
    command, *rest = words.split()
    assert run(command, "real3d.close_combat", *rest).out.startswith(f"{SHORT}{kept} (the rest by default)\n")


def test_a_short_heading_names_every_parameter(run):
    heading = "echelon_pool.check tier=heroic sides=8 target=5 trained=none also_trained=none training=upgrade"
    assert run("odds", "echelon_pool.check", "tier=heroic").out.startswith(f"{heading} size=standard\n")


def test_a_policy_is_shown_as_it_was_typed(run):
    ran = run("odds", "echelon_pool.check", "--policy", "cancel=0 if successes else 0")
    assert "Pinned: cancel = 0 if successes else 0.\n" in ran.out
