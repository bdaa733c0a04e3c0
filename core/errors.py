"""The failures that are reported to a person or a policy. Each message is one line that names the cause."""


class InputError(Exception):
    """A person gave something that cannot be used: a file, a claim, a setting."""


class PolicyError(Exception):
    """The model could not be loaded, reached or understood."""


class Unreadable(Exception):
    """A valid picture does not hold what a reader was asked to find."""


class MalformedTurn(Exception):
    """A turn holds neither one usable call nor one answer. The message tells the policy how to mend it."""


class FailedCall(Exception):
    """A well-formed call could not be carried out. The message tells the policy how to mend it."""
