"""Compares jamtui's events with real Tidal's, for many expressions in one GHCi.

    assert disagreements(['s "bd*4" # lpf 800', ...], cycles=range(4)) == []

Each expression must be a pattern of controls. Tests that use this need "ghci".
"""

import json
import math
import subprocess
from fractions import Fraction

from jamtui.pattern.errors import PatternError
from jamtui.pattern.query import onsets

PRELUDE = r"""
:set -XOverloadedStrings
:set prompt ""
:set prompt-cont ""
import Sound.Tidal.Context
import qualified Data.Map as Map
import qualified Data.List as List
import qualified Control.Exception as Exception
import qualified System.IO as IO
mapM_ (`IO.hSetEncoding` IO.utf8) [IO.stdin, IO.stdout]
:{
let oracleList xs = "[" ++ List.intercalate "," xs ++ "]" :: String
    oracleTime t = show (numerator t) ++ "," ++ show (denominator (t :: Rational))
    oracleValue v = case v of { VS x -> "\"" ++ x ++ "\""; VF x -> show x; VN x -> show (unNote x)
                              ; VI x -> show x; _ -> "null" }
    oracleEvent e = oracleList [ oracleTime (wholeStart e), oracleTime (wholeStop e), oracleList
      [oracleList [show k, oracleValue v] | (k, v) <- Map.toList (value e)] ]
    oracle :: Int -> [Rational] -> ControlPattern -> IO ()
    oracle i cycles pat = do
      let text = oracleList [ oracleEvent e
                            | c <- cycles, e <- queryArc pat (Arc c (c + 1)), eventHasOnset e ]
      Exception.evaluate (length text)
      putStrLn ("\n@ " ++ show i ++ " " ++ text)
:}
"""


def tidal_onsets(expressions, cycles=range(4)):
    """For each expression, Tidal's (begin, end, controls) triples, or None if it refuses."""
    script = PRELUDE + "".join(
        f":{{\noracle {index} {list(cycles)} (\n{expression}\n )\n:}}\n"
        for index, expression in enumerate(expressions)
    )
    ghci = subprocess.run(
        ["ghci", "-v0", "-ignore-dot-ghci"],
        input=script,
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    results = [None] * len(expressions)
    for line in ghci.stdout.splitlines():
        if line.startswith("@ "):
            _, index, events = line.split(" ", 2)
            results[int(index)] = [
                (Fraction(a, b), Fraction(c, d), dict(controls))
                for a, b, c, d, controls in json.loads(events)
            ]
    return results


def disagreements(expressions, cycles=range(4)):
    """One line for each expression that either side refuses, or whose onsets differ."""
    expressions = list(expressions)
    found = []
    for expression, theirs in zip(expressions, tidal_onsets(expressions, cycles), strict=True):
        if difference := _difference(expression, theirs, cycles):
            found.append(f"{expression}\n    {difference}")
    return found


def _difference(expression, theirs, cycles):
    try:
        ours = [event[:3] for cycle in cycles for event in onsets(expression, cycle, cycle + 1)]
    except PatternError as error:
        return f"jamtui refuses it{' as Tidal does' if theirs is None else ''}: {error}"
    if theirs is None:
        return "Tidal refuses it"
    if not all(isinstance(controls, dict) for _, _, controls in ours):
        return "it is no pattern of controls"
    unmatched = {}
    for begin, end, controls in theirs:
        unmatched.setdefault((str(begin), str(end)), []).append(controls)
    for begin, end, controls in ours:
        candidates = unmatched.get((str(begin), str(end)), [])
        match = next((other for other in candidates if _same(controls, other)), None)
        if match is None:
            return f"jamtui has {controls} at {begin}..{end}, where Tidal has {candidates}"
        candidates.remove(match)
    missed = [(span, controls) for span, left in unmatched.items() for controls in left]
    return f"only Tidal has {missed[0]}" if missed else None


def _same(ours, theirs):
    return ours.keys() == theirs.keys() and all(
        value == theirs[name]
        if isinstance(value, str)
        else math.isclose(value, theirs[name], rel_tol=1e-9, abs_tol=1e-9)
        for name, value in ours.items()
    )
