"""A turn holds reasoning, then either one tool call or the final answer."""

import re

from core import calls
from core.claims.labels import label_of
from core.errors import MalformedTurn
from core.trace import Call, Observation, Turn

ANSWERS = "<answer>supported</answer> or <answer>refuted</answer>"
THINKING_OPENS = re.compile(r"\A\s*(?:<think>|<\|channel>thought)")
THINKING_CLOSES = re.compile(r"</think>|<channel\|>")


def write_turn(reasoning: str, action: Call | str) -> str:
    tail = calls.written(action) if isinstance(action, Call) else f"<answer>{action}</answer>"
    return f"<think>{reasoning}</think>\n{tail}"


def read_turn(output: str) -> Turn:
    """A malformed turn comes back with the error observation that says how to mend it."""
    thought, rest = _split(output)
    prose = calls.OPENING.split(rest.partition("<answer>")[0])[0].strip()
    turn = Turn(output=output, reasoning="\n".join(filter(None, [thought, prose])), reasoning_tagged=bool(thought))
    try:
        action = _action(rest)
    except MalformedTurn as error:
        return turn.model_copy(update={"observation": Observation(text=str(error), error="malformed")})
    return turn.model_copy(update={"call" if isinstance(action, Call) else "answer": action})


def awaits_result(output: str) -> bool:
    """Whether a call has been written, so that the policy must stop and not make up its result."""
    return bool(calls.CLOSING.search(_split(output)[1]))


def _split(output: str) -> tuple[str, str]:
    """The reasoning segment and what follows. Tags inside the reasoning are only talk."""
    # Some chat templates write the opening tag themselves, so a server's text starts inside the segment.
    thought, *rest = THINKING_CLOSES.split(output, maxsplit=1)
    if rest or THINKING_OPENS.match(output):
        return THINKING_OPENS.sub("", thought).strip(), "".join(rest)
    return "", output


def _action(text: str) -> Call | str:
    written_calls = calls.OPENING.split(text)[1:]
    answers = text.split("<answer>")[1:]
    if written_calls and answers:
        raise MalformedTurn("A turn holds a call or an answer, not both. Make the call alone and wait for its result.")
    if len(written_calls) > 1:
        raise MalformedTurn("Make one call a turn, and wait for its result.")
    if written_calls:
        return calls.read_call(written_calls[0])
    if not answers:
        raise MalformedTurn(f"Close your reasoning with </think>, then write {calls.EXAMPLE} or end with {ANSWERS}")
    answer, closed, _ = answers[0].partition("</answer>")
    if len(answers) == 1 and closed and (label := label_of(answer)):
        return label
    raise MalformedTurn(f"Give exactly one answer: {ANSWERS}")
