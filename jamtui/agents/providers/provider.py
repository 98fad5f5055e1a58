"""What each kind of server has to supply."""

from typing import Annotated, Literal, Protocol

from msgspec import Meta, Struct

from jamtui.agents.providers.values import Request, Usage

Count = Annotated[int, Meta(ge=0, le=10**9)] | None
"""Tokens, as a server reports them."""

Flaw = Literal["cut off", "unenforced", "refused", "overflow"]


class Reply(Struct, frozen=True):
    model: str
    text: str
    usage: Usage
    cost: float = 0.0
    flaw: Flaw | None = None
    """Why the text is not to be read, though it was delivered and billed."""
    detail: str = ""


class Provider(Protocol):
    def model_for(self, request: Request) -> str: ...

    def most_cost(self, request: Request) -> float: ...

    async def prepare(self) -> None:
        """Do whatever must come before a call and costs nothing. Quick once it has been done."""

    async def complete(self, request: Request) -> Reply: ...

    async def check(self) -> str:
        """Reach the server without spending, and say what it offers."""

    async def close(self) -> None: ...
