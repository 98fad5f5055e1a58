"""What GHCi and Tidal print, in plain words."""

import re

from jamtui.text import one_line

COSTLY = "the pattern is too costly to play; use fewer events, or look for an endless loop"
NO_TIDAL = (
    "this GHCi has no Tidal; run `cabal install --lib tidal`, or set `ghci` under [tidal] "
    "to the command that has it, such as `stack exec ghci`"
)

_FAILURE = re.compile(
    r"^\S.*?: error\b:?(?: \[GHC-\d+\])?|\*\*\* Exception:|Error in pattern:"
    r"|^(?=unknown command )|(?=Interrupted\.)",
    re.MULTILINE,
)
# From here on GHC quotes our wrapper, or starts on the next error.
_CONTEXT = re.compile(
    r"^\s*(• )?(In (the|a|an) |Relevant bindings)|^\S.*: (error|warning)\b|^\s*\d* \|",
    re.MULTILINE,
)
_BARE_MINUS = re.compile(r"too few arguments\n(.*\n)?.*In the first argument of .\(-\)")
_WARNING = re.compile(r"^\S.*: warning\b.*\n(?:[ \t].*\n?)*", re.MULTILINE)

_PLAIN = [
    (r"^costly$", COSTLY),
    (r"Could not (find|load) module .Sound\.Tidal", NO_TIDAL),
    (r"Could not (?:find|load) module .([\w.]+)", r"there is no module \1; check its name"),
    (
        r"Ambiguous module name",
        "Tidal is installed twice; remove one from the file under ~/.ghc/*/environments",
    ),
    (
        r"[Nn]ot in scope: (?:type constructor or class )?‘?([^\s’]+).*Perhaps.*?"
        r"‘(?:\w+\.)?(\S+?)’ \(imported from Sound",
        r"`\1` is not defined; did you mean `\2`?",
    ),
    (
        r"[Nn]ot in scope: (?:type constructor or class )?‘?([^\s’]+)",
        r"`\1` is not defined; check its spelling, or define it with `let`",
    ),
    (
        r'Syntax error in sequence: (".*") \^ (unexpected .*?)(?: expecting .*)?$',
        r"the mini-notation \1 does not parse: \2",
    ),
    (r"parse error on input .(?!<-)(.+?)’", r"syntax error at `\1`; check the operators near it"),
    (r"parse error", "syntax error; check for an open bracket or a missing argument"),
    (r"lexical error in string", "a string is not closed; add its ending quote"),
    (
        r"Couldn't match (?:expected )?type:? (.+?) with(?: actual type)?:? (.+?)"
        r"(?: Expected.*| •.*)?$",
        r"the types do not fit (\1 against \2); check for a missing `$`, `#` or argument",
    ),
    (r"^Interrupted", "it ran too long and was stopped; look for an endless loop"),
]

SKIPPED = "Tidal fell behind and skipped ahead; the machine is busy, or a pattern is costly"

_ASIDES = {
    "skip: ": SKIPPED,
    "Waiting for SuperDirt": "SuperDirt is not answering Tidal; run `SuperDirt.start` "
    "in SuperCollider",
    "That port isn't available": "another Tidal holds the control port; close it, or change "
    "`cCtrlPort` in the boot file",
    "target running? Network": "Tidal cannot reach SuperDirt; check that it runs at that address",
    "Failed to send": "Tidal could not send an event; look for a control whose value is an error",
}


def plain(message: str) -> str:
    text = " ".join(message[:4000].partition("CallStack (from")[0].split()).removeprefix("• ")
    for pattern, words in _PLAIN:
        if found := re.search(pattern, text):
            return one_line(found.expand(words))
    return one_line(text)


def error_in(output: str) -> str | None:
    """The first error in a statement's output."""
    found = _FAILURE.search(output)
    if found is None:
        return None
    if _BARE_MINUS.search(output):
        return "a negative number needs brackets, as in `speed (-1)`"
    first, _, rest = output[found.end() :].partition("\n")
    return plain(f"{first}\n{_CONTEXT.split(rest, maxsplit=1)[0]}")


def without_warnings(output: str) -> str:
    return _WARNING.sub("", output).strip()


def aside(line: str) -> str | None:
    """The meaning of a line that Tidal prints unasked."""
    return next((words for sign, words in _ASIDES.items() if sign in line), None)
