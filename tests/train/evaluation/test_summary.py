import pytest

from core.errors import InputError
from train.evaluation.outcomes import Outcome
from train.evaluation.summary import compare, summarise


def outcomes(rights, label="supported"):
    return [Outcome(id=str(id), label=label, answer=label if right else None) for id, right in enumerate(rights)]


def test_runs_are_compared_on_the_items_that_they_share():
    result = compare(outcomes([1, 1, 0, 0, 0, 0, 0, 0, 0, 1]), outcomes([1, 0, 1, 1, 1, 1, 1, 1, 1])[::-1])
    assert (result["n"], result["lost"], len(result["gained"])) == (9, ["1"], 7)
    assert (result["difference"], result["p_value"]) == (0.6667, pytest.approx(2 * 9 / 2**8, abs=1e-4))


def test_runs_on_other_claims_are_not_compared():
    with pytest.raises(InputError, match="not on the same claims"):
        compare(outcomes([1]), outcomes([1], "refuted"))


def test_a_share_of_nothing_is_not_zero():
    summary = summarise([Outcome(id="a", label="refuted", error="Down.")])
    assert (summary["accuracy"], summary["accuracy_when_decided"], summary["median_seconds"]) == (0, None, None)
