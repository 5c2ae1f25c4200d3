import random

import pytest

from ira_dsl.training.evaluation.metrics import Confusion


def test_the_papers_counts_give_its_figures():
    paper = Confusion(tp=118, fp=8, tn=161, fn=34)
    figures = paper.accuracy, paper.precision, paper.recall, paper.f1
    assert [f"{each:.1%}" for each in figures] == ["86.9%", "93.7%", "77.6%", "84.9%"]


def test_the_papers_agreement_with_people():
    table = Confusion(tp=23, fp=6, fn=0, tn=71)
    assert (table.accuracy, round(table.kappa, 2)) == (0.94, 0.84)


@pytest.mark.parametrize(("right", "total"), [(279, 321), (0, 20), (20, 20), (1, 29)])
def test_the_ends_of_the_interval_are_where_the_score_test_rejects(right, total):
    low, high = Confusion(tp=right, fn=total - right).interval
    assert 0 <= low <= right / total + 1e-12 and right / total - 1e-12 <= high <= 1 and low < high
    for end in (low, high):
        assert (right / total - end) ** 2 == pytest.approx(1.959964**2 * end * (1 - end) / total, abs=1e-7)


def test_undecided_counts_as_wrong():
    counts = Confusion()
    for label, verdict in [(True, "success"), (True, "undecided"), (False, "undecided"), (False, "partial")]:
        counts.add(label, verdict)
    assert (counts.tp, counts.fp, counts.tn, counts.fn, counts.undecided) == (1, 0, 1, 0, 2)
    assert (counts.accuracy, counts.precision, counts.recall) == (0.5, 1, 0.5)
    assert (counts.f1, counts.kappa) == pytest.approx((2 / 3, 1 / 3))


def test_what_the_counts_do_not_define_is_none():
    assert set(Confusion().to_json().values()) == {0, None}
    assert [Confusion(tn=3).to_json()[name] for name in ("precision", "recall", "f1", "kappa")] == [None] * 4


def test_giving_up_on_a_right_answer_never_raises_a_figure():
    chance = random.Random(6)
    for _ in range(300):
        tp, fp, tn, fn = (chance.randint(2, 30) for _ in range(4))
        sure = Confusion(tp, fp, tn, fn)
        for shy in (Confusion(tp - 1, fp, tn, fn, 1, 0), Confusion(tp, fp, tn - 1, fn, 0, 1)):
            for name in ("accuracy", "precision", "recall", "f1"):
                assert getattr(shy, name) <= getattr(sure, name)
