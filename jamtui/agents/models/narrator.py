"""The Narrator on a model."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from jamtui.agents.models import telling
from jamtui.agents.providers import Gateway, InvalidReply, Outcome, read_json
from jamtui.agents.providers.schemas import TEXT, record_of, request_from, short_text
from jamtui.music.program import Scene
from jamtui.text import one_line

MAX_TOKENS = 120
LONGEST_LINE = 140


class _Reply(Struct):
    line: str


async def narrate(
    gateway: Gateway, scene: Scene, said: Sequence[str], seconds: float
) -> Outcome[str]:
    assert scene.track
    request = request_from(
        "narrator",
        record_of(line=TEXT),
        MAX_TOKENS,
        title=one_line(scene.track.title, 60),
        track=telling.track_line(scene),
        phase=scene.phase,
        playing=", ".join(line.role or "the human's own line" for line in scene.heard().values()),
        said=telling.listed(said),
    )
    live = record_of(line=short_text(LONGEST_LINE))
    return await gateway.ask(replace(request, live_schema=live), read_reply, seconds)


def read_reply(text: str) -> str:
    if line := one_line(read_json(text, _Reply).line, LONGEST_LINE):
        return line
    raise InvalidReply("the line is empty; say one short sentence")
