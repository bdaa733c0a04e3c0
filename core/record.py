"""The base of every type that is stored in a trace."""

from pydantic import BaseModel, ConfigDict


class Record(BaseModel):
    """Frozen, so that one parse can be shared between episodes."""

    model_config = ConfigDict(frozen=True)
