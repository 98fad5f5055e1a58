"""Actions and their keys. One table of actions feeds the keys, the footer, the palette and help."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple, Protocol, TypeVar

from jamtui.errors import UsageError
from jamtui.text import one_line

_App = TypeVar("_App", covariant=True)

ANYWHERE = "anywhere"
MAIN = "main"
EDITOR = "editor"

_NAMED = re.compile(
    r"((ctrl|alt|shift|super)\+)*"
    r"([a-z0-9]|f[1-9][0-9]?|enter|escape|tab|space|backspace|delete|insert"
    r"|up|down|left|right|home|end|pageup|pagedown)"
)
_SHORT = {"up": "↑", "down": "↓", "left": "←", "right": "→", "escape": "esc"}


class Action(NamedTuple):
    id: str
    keys: str
    """Its default keys, with spaces between."""
    title: str
    help: str
    run: Callable[[Any], object]
    """Called with the app. What it returns is awaited if it can be."""
    scope: str = MAIN
    """Its keys work while the app is in this scope."""
    family: str = ""
    """Actions of one family share a line of help, under this title."""


def act(
    action_id: str, keys: str, words: str, effect: Callable[[Any], object], scope: str = MAIN
) -> Action:
    """`words` is the title, a colon, and the line of help."""
    title, _, line = words.partition(": ")
    return Action(action_id, keys, title, line[:1].upper() + line[1:], effect, scope)


class Act(Protocol[_App]):
    """The type of `act` for one app, under which mypy checks each effect against that app."""

    def __call__(
        self,
        action_id: str,
        keys: str,
        words: str,
        effect: Callable[[_App], object],
        scope: str = MAIN,
    ) -> Action: ...


Groups = Mapping[str, Sequence[Action]]
"""Actions under their headings."""


def actions_in(groups: Groups) -> dict[str, Action]:
    return {action.id: action for group in groups.values() for action in group}


def is_typed(key: str) -> bool:
    """Whether a key enters a character where there is somewhere to type."""
    return len(key) == 1 or key == "space"


def key_label(key: str) -> str:
    *modifiers, name = key.split("+") if len(key) > 1 else [key]
    prefix = "".join("^" if held == "ctrl" else f"{held}+" for held in modifiers)
    return prefix + _SHORT.get(name, name)


class KeyMap:
    """The user's `[keys]` laid over the defaults. A key that they use leaves its old action."""

    def __init__(self, groups: Groups, chosen: Mapping[str, str]) -> None:
        self.groups = groups
        self.actions = actions_in(groups)
        own = {name: _keys_in(name, text) for name, text in chosen.items() if name in self.actions}
        self.keys = {
            name: own.get(name, tuple(self._defaults_left(action, own)))
            for name, action in self.actions.items()
        }
        self._bound = {
            (self.actions[name].scope, key): self.actions[name]
            for name, keys in self.keys.items()
            for key in keys
        }

    def find(self, key: str, scopes: Iterable[str]) -> Action | None:
        return next(filter(None, (self._bound.get((scope, key)) for scope in scopes)), None)

    def label(self, *action_ids: str) -> str:
        """The first key of each action, as the footer shows it."""
        labels = [key_label(keys[0]) for name in action_ids if (keys := self.keys[name])]
        if len(labels) > 2:
            return f"{labels[0]}-{labels[-1]}"
        return ("" if all(len(label) == 1 for label in labels) else " ").join(labels)

    def _defaults_left(self, action: Action, own: Mapping[str, Sequence[str]]) -> list[str]:
        taken = {key for name in own if _meet(action, self.actions[name]) for key in own[name]}
        return [key for key in action.keys.split() if key not in taken]


def check_keys(screens: Sequence[Groups], chosen: Mapping[str, str]) -> None:
    """Refuse a `[keys]` table with an unknown id or key, a key used twice, or no way to hush."""
    known = [name for groups in screens for name in actions_in(groups)]
    for name in chosen:
        if name not in known:
            near = get_close_matches(name[:40].lower(), known, 1)
            cure = f"did you mean `{near[0]}`?" if near else "docs/keys-and-themes.md lists them"
            raise UsageError(f"[keys] has `{one_line(name, 40)}`, which is not an action; {cure}")
    for groups in screens:
        keymap = KeyMap(groups, chosen)
        _check_clashes(keymap, [name for name in chosen if name in keymap.actions])


def _check_clashes(keymap: KeyMap, chosen: Sequence[str]) -> None:
    for name in chosen:
        for other in chosen:
            shared = set(keymap.keys[name]) & set(keymap.keys[other])
            if name < other and shared and _meet(keymap.actions[name], keymap.actions[other]):
                raise UsageError(
                    f"[keys] gives `{min(shared)}` to both `{name}` and `{other}`; change one"
                )
    for name in ("hush", "send"):
        if name in keymap.keys and all(map(is_typed, keymap.keys[name])):
            raise UsageError(
                f"[keys] leaves `{name}` no key that works while typing; "
                f'give it one such as `{name} = "f12"`'
            )


def _meet(one: Action, other: Action) -> bool:
    """Whether a key could mean both. The editor's keys meet only those that work anywhere."""
    scopes = {one.scope, other.scope}
    return len(scopes) == 1 or ANYWHERE in scopes or (MAIN in scopes and EDITOR not in scopes)


def _keys_in(action_id: str, text: str) -> tuple[str, ...]:
    keys = []
    for word in re.sub(r"(?<=\S),", " ", text).split():
        key = word if len(word) == 1 else word.lower()
        if re.fullmatch(r"shift\+[a-z]", key):
            key = key[-1].upper()
        if len(key) > 1 and not _NAMED.fullmatch(key):
            raise UsageError(
                f"[keys] gives `{action_id}` the key `{one_line(word, 40)}`, which is not one; "
                "write a character, or a name like `space`, `f5` or `ctrl+k`"
            )
        keys.append(key)
    return tuple(keys)
