"""Whether a model or a judge would answer, found out without spending or starting anything."""

import asyncio

from jamtui.agents.providers.faults import as_fault
from jamtui.agents.providers.gateway import chat_provider
from jamtui.agents.providers.jev import jev_provider
from jamtui.agents.providers.keys import without_keys
from jamtui.agents.providers.provider import Provider
from jamtui.config.settings import AgentSettings
from jamtui.errors import JamError
from jamtui.text import one_line


def probe_model(choice: str, settings: AgentSettings, seconds: float = 10) -> tuple[bool, str]:
    """For any `--model` or `--judge` value. It blocks, so call it outside an event loop."""
    try:
        is_builtin = choice.strip().lower() == "builtin"
        provider = None if is_builtin else jev_provider(choice) or chat_provider(choice, settings)
    except JamError as error:
        return False, str(error)
    if provider is None:
        return True, "the built-in agents; nothing is sent anywhere"
    return asyncio.run(_check(provider, seconds))


async def _check(provider: Provider, seconds: float) -> tuple[bool, str]:
    try:
        async with asyncio.timeout(seconds):
            return True, one_line(without_keys(await provider.check()))
    except TimeoutError:
        return False, f"no answer within {seconds:g} s; check the address and the network"
    except Exception as error:  # noqa: BLE001
        return False, str(as_fault(error))
    finally:
        await provider.close()
