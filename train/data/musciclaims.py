"""MuSciClaims: claims about multi-panel figures, with its two-class labels."""

from functools import partial
from pathlib import Path

from core.claims.items import claim_item
from train.data.examples import Example, Label, Row, Text


class MuSciClaimsRow(Row):
    claim_id: Text
    claim_text: Text
    label_2class: Label
    label_3class: str = ""
    caption: str = ""
    paper_id: Text
    associated_figure_filepath: Text

    def example(self, folder: Path, number: int) -> Example:
        figure = folder / self.associated_figure_filepath
        return Example(
            id=self.claim_id,
            label=self.label_2class,
            item=partial(claim_item, self.claim_text, figure, captions=self.caption, label=self.label_2class),
            source=self.paper_id,
            subset=self.label_3class.lower(),
            image_types=("other",),
        )
