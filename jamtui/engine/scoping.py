"""Keeps the `let`s of a `do` block local, although its statements are run one by one."""

from collections.abc import Iterable, Iterator
from textwrap import indent

from jamtui.pattern.statements import Statement
from jamtui.pattern.tokens import scan
from jamtui.sound.definitions import Definitions
from jamtui.sound.player import Player


def with_locals(statements: Iterable[Statement], player: Player) -> Iterator[Statement]:
    """The statements, each carrying the local definitions that it uses in place of them."""
    local: list[Statement] = []
    for found in statements:
        local = [earlier for earlier in local if earlier.scope == found.scope]
        if found.kind == "definition" and found.scope is not None:
            local.append(found)
        elif found.expression is not None:
            yield found._replace(expression=_scoped(found.expression, local, player))
        else:
            yield found._replace(code=_scoped(found.code, local, player))


def _scoped(code: str, local: list[Statement], player: Player) -> str:
    names = {name for definition in local for name in definition.defines}
    if not any(token.text in names for token in scan(code)):
        return code
    lets = "".join(f"\n{indent(definition.code.expandtabs(), '  ')}\n  in" for definition in local)
    bound = f"{lets}\n{indent(code.expandtabs(), '  ')}"
    if not player.lacks(bound):
        return bound
    definitions = Definitions()
    for definition in local:
        definitions = definitions.with_statement(definition.code)
    return definitions.expand(code)
