import pytest

from densweep.study.decision import decide

BEST, OTHER, EXAMPLE, FOCUS = ({"eps": eps, "min_pts": 5} for eps in (1, 2, 3, 4))


@pytest.mark.parametrize(
    ("found", "verdict", "focus", "recommended", "labelled", "shown"),
    [
        ([BEST, OTHER], "clusters", None, BEST, BEST, BEST),
        ([BEST, OTHER], None, None, BEST, BEST, BEST),
        ([BEST, OTHER], "no clusters", None, None, None, EXAMPLE),
        ([BEST, OTHER], "no clusters", FOCUS, None, FOCUS, FOCUS),
        ([], "clusters", None, BEST, BEST, BEST),
        ([], None, None, None, None, EXAMPLE),
    ],
)
def test_the_verdict_settles_the_recommendation_and_a_focus_the_labels(
    found, verdict, focus, recommended, labelled, shown
):
    choice = {"recommendations": found, "fallback": BEST, "example": EXAMPLE, "settings_tried": 9}
    decision = decide(choice, verdict and {"verdict": verdict}, focus)
    assert [decision[key] for key in ("recommended", "labelled", "shown")] == [
        recommended,
        labelled,
        shown,
    ]
    assert decision["alternatives"] == (found[1:] if recommended else [])
