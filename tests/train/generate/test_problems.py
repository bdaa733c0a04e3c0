from itertools import islice

from train.generate.problems import problems


def summary(seed):
    return [
        (problem.item.text, problem.item.label, [evidence.picture.digest for evidence in problem.item.evidence])
        for problem in islice(problems(seed), 12)
    ]


def test_a_seed_fixes_the_claims_and_the_pixels():
    assert summary(3) == summary(3) != summary(4)


def test_a_claim_is_supported_exactly_when_every_part_holds():
    for problem in islice(problems(0), 48):
        assert (problem.item.label == "supported") == all(check.holds for check in problem.checks)
