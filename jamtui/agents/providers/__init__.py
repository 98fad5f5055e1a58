"""Claude, OpenAI-compatible servers and Jev, behind calls that keep a deadline and never raise."""

from jamtui.agents.providers.gateway import Gateway, open_gateway
from jamtui.agents.providers.jev import Jev, open_jev
from jamtui.agents.providers.probe import probe_model
from jamtui.agents.providers.replies import InvalidReply, read_json
from jamtui.agents.providers.spending import Spending
from jamtui.agents.providers.values import Exchange, Outcome, Request, Usage

__all__ = [
    "Exchange",
    "Gateway",
    "InvalidReply",
    "Jev",
    "Outcome",
    "Request",
    "Spending",
    "Usage",
    "open_gateway",
    "open_jev",
    "probe_model",
    "read_json",
]
