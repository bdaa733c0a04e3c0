from collections import defaultdict
from random import Random
from statistics import mean

import pytest

from train.generate.claims import make_claim
from train.generate.sheets import bar_sheet, curve_sheet, table_sheet


def claims(count):
    for seed in range(count):
        random = Random(seed)
        draw = random.choice([table_sheet, bar_sheet, curve_sheet])
        sheet = draw(random)
        claim = make_claim(random, sheet, draw is table_sheet)
        yield claim.text, claim.truth(sheet)


def test_no_common_word_gives_the_label_away():
    labels = defaultdict(list)
    for text, finding in claims(4000):
        assert "{" not in text
        for word in set(text.lower().split()):
            labels[word].append(finding.holds)
    for word, holds in labels.items():
        if len(holds) > 150:
            assert mean(holds) == pytest.approx(0.5, abs=0.15), word
