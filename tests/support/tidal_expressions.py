"""Random, well-typed Tidal expressions, from a grammar that covers what jamtui evaluates."""

import random
import re

from jamtui.pattern.intervals import CHORDS, SCALES
from jamtui.pattern.library.notes import ARPEGGIOS

# `$name` is replaced by one of that rule's choices. Past the depth, only the first few are used.
RULES = {
    "line": (
        4,
        """s "$sounds" ; n "$notes" # s "x" ; note "$notes" ; note (scale "$scale" "$ints")
        $effect @@ $line ; $effect @@ $line ; $effect @@ $line ; $effect @@ $line ; $effect ($line)
        $effect @@ $effect @@ $line ; ($effect . $effect) ($line) ; ($line) # $control
        ($line) # $control # $control ; ($line) $join $numeric ; ($line) + $numeric
        note (scale "<$scale $scale>" (($degrees) |+ "$ints") |- 15) # s "y" # $control
        n ($change @@ "$notes") ; n (toScale [0,3,7] ($degrees)) ; n (run $count) ; n (scan 4)
        stack [$line, $line] ; cat [$line, $line] ; fastcat [$line, $line, silence]
        timeCat [(1, $line), (2, $line)] ; overlay ($line) ($line) ; randcat [$line, $line]
        append ($line) ($line) ; fastAppend ($line) ($line) ; wedge 0.25 ($line) ($line)
        sew "$truths" ($line) ($line) ; stitch "$truths" ($line) ($line)
        euclidFull 3 8 ($line) ($line) ; seqP [(0, 2, $line), (1, 3.5, $line)]
        seqPLoop [(0, 1, $line), (1, 3, $line)] ; squeeze "$ints" [$line, $line]
        speed (segment $count @@ $wave) ; s (samples "bd sn" "$ints") ; midinote "$notes"
        select "<0 1>" [$line, $line] ; wrandcat [($line, 1), ($line, 2)]
        arp "$arp" (note "$chord <$chord $chord>") ; arpeggiate (n "$chord $chord")
        n (fromList [0, 2 .. 8]) ; n (listToPat [1 .. 5]) ; n (cycleChoose [1, 2, 3])
        stack (map (fast 2) [$line, $line]) ; (0.25 <~) @@ $line ; $time ~> ($line)
        weave 4 (pan saw) [$line, $line] ; inhabit [("a", $line), ("b", $line)] "a <b c>"
        rot "<1 -1 2>" (n "0 [1 2] ~ 3 <4 5>") ; note (fromIntegral <$> ($degrees))""",
    ),
    "change": (
        12,
        """rev ; fast $time ; slow $time ; iter $count ; palindrome ; ($time <~) ; ($time ~>)
        ply $count ; degrade ; brak ; id ; linger $share
        every $count ($change) ; every' 3 1 ($change) ; foldEvery [2,3] ($change)
        whenmod 4 2 ($change) ; within (0.25, 0.75) ($change) ; chunk $count ($change)
        off $share ($change) ; superimpose ($change) ; layer [id, $change] ; inside 2 ($change)
        outside 2 ($change) ; struct "$truths" ; mask "$truths" ; while "$truths" ($change)
        euclid $count 8 ; euclidInv 3 8 ; euclidOff 3 8 $count ; segment $count ; trunc $share
        zoom (0.25, 0.75) ; compress (1/4, 2/3) ; fastGap $time ; iter' $count ; press
        pressBy 0.25 ; swing $count ; swingBy $share 4 ; repeatCycles 2 ; loopFirst ; timeLoop 2
        degradeBy $share ; unDegradeBy 0.3 ; sometimesBy $share ($change) ; often ($change)
        rarely ($change) ; sometimes ($change) ; someCycles ($change) ; almostNever ($change)
        shuffle $count ; scramble $count ; bite 4 "$ints" ; rotL 0.5 ; rotR 3 ; stutter 2 0.125
        stutWith 2 $share ($change) ; filterWhen (>= 1) ; filterWhen (< 2.375) ; density 2
        spread fast [1, 2] ; fastspread slow [1, 2] ; when even ($change) ; playFor 1 2.5
        ifp ((== 0) . (`mod` 3)) ($change) id ; (\\x -> stack [x, $change x]) ; plyWith 2 id
        soak 3 ($change) ; snowball 2 overlay ($change) ; spreadf [id, $change]
        within' (0.5, 1) ($change) ; spreadr fast [1, 2] ; selectF "<0 0.9>" [id, $change]
        struct (binary 165) ; pickF "<0 1>" [id, $change] ; fast (-2) ; mask (inv "$truths")""",
    ),
    "effect": (
        3,
        """$change ; (# $control) ; hurry $time
        $change ; $change ; $change ; $change ; $change ; $change ; $change ; $change
        every $count ($effect) ; off $share ($effect) ; sometimes ($effect) ; chunk 4 ($effect)
        jux ($effect) ; juxBy $share ($effect) ; juxcut ($effect) ; ($join $numeric) ; spin 2
        chop $count ; striate $count ; striateBy 3 0.1 ; slice 8 "$ints" ; splice 4 "$ints"
        loopAt $count ; gap 2 ; stut $count 0.5 $share ; ghost ; randslice 4 ; const silence
        jux' [id, $effect] ; smash 2 [1, 2] ; (# "$sounds")
        fix ($effect) (s "bd") ; unfix ($effect) (note 0) ; (+ $numeric) ; (|+ n 7) ; (|* 1.5)""",
    ),
    "control": (
        3,
        """$numeric ; s "$sounds" ; vowel "<a e> o"
        $numeric ; $numeric ; pS "mode" "u v" ; cut "$ints" ; orbit 2 ; pI "k" "$ints" """,
    ),
    "numeric": (
        3,
        """gain 0.8 ; speed "$numbers" ; note "$notes"
        lpf (range 400 2000 @@ $wave) ; pan ($wave) ; hpf (rangex 20 900 @@ $wave)
        pF "acid" "$numbers" ; room (segment $count @@ $wave) ; speed (-1) ; n (irand 8)
        speed (choose [1, 2, 3]) ; legato ("$numbers" * 2 - 1) ; shape (range "<0 0.2>" 1 saw)
        shape (smooth "0 1 <0.5 0>") ; djf (cF 0.5 "knob")
        crush (wchoose [(4, 1), (8, 3)]) ; delayfb (quantise 4 rand) ; sz ("$numbers" / 4)""",
    ),
    "wave": (
        9,
        """sine ; saw ; tri ; square ; cosine ; isaw ; rand ; perlin ; envL
        slow $time ($wave) ; fast $time ($wave) ; rotR 2 (slow 4 envLR) ; slow 4 envEq ; sine2
        ($wave) * 0.5 + 0.25 ; ($wave) + ($wave) ; rotL 0.25 ($wave) ; (slow 3 envL) ** 2
        1 - ($wave) ; ($wave) |* "$numbers" ; rev ($wave) ; slow 2 envEqR ; tri2""",
    ),
    "degrees": (
        2,
        """"$ints" ; run $count
        $change ($degrees) ; off 0.125 (+ 7) ($degrees) ; ($degrees) + "$ints"
        ($degrees) |- 2 ; ($degrees) `mod` 5 ; struct "$truths" (irand 7)""",
    ),
    "join": (14, "|+ ; |- ; |* ; +| ; *| ; |+| ; |*| ; |< ; |> ; >| ; <| ; |>| ; |<| ; -|"),
    "time": (9, '2 ; 3 ; 0.5 ; 1.5 ; (1/3) ; 4 ; "<1 2>" ; "2 1" ; "<0.5 [1 3%2]>"'),
    "share": (6, '0.25 ; 0.125 ; 0.5 ; 0.75 ; (1/3) ; "<0.1 0.5>"'),
    "count": (6, '2 ; 3 ; 4 ; 1 ; "<2 3>" ; "2 4"'),
    "chord": (6, "c'$name ; e4'$name ; 0'$name'5 ; fs'min7'ii ; a'maj'o ; -2'sus4'4i"),
    "sound": (7, "bd ; sn ; hh:2 ; ~ ; cp ; 808bd ; bd"),
    "note": (12, "0 ; 7 ; -5 ; c ; fs4 ; ef6 ; 2.5 ; ~ ; 12 ; a ; 0 ; $chord"),
    "int": (7, "0 ; 1 ; 2 ; 5 ; -3 ; ~ ; [0 .. 3]"),
    "number": (8, "1 ; 0.5 ; 2 ; -1 ; 1%3 ; q ; 0.25 ; 1e-1"),
    "truth": (6, "t ; f ; 1 ; 0 ; ~ ; t"),
    "factor": (7, "2 ; 3 ; 4 ; 1.5 ; <1 2> ; [2 3] ; <1 2>*2"),
}
MINI = {
    "Xs": (
        2,
        "$Xstep ; $Xstep $Xstep ; $Xstep $Xstep $Xstep ; $Xstep $Xstep . $Xstep ; $X .  $X $X",
    ),
    "Xstep": (
        1,
        """$X ; $X ; $X ; $X ; $Xpart ; $Xpart ; $Xpart*$factor ; $Xpart/$factor ; $Xpart!2
        $Xpart@3 ; $Xpart _ ; $Xpart@0.3 ; $Xpart? ; $Xpart?0.3 ; $Xpart(3,8) ; $Xpart(<2 3>,5,1)
        $Xpart*2(2,3)? ; $Xpart*2!2 ; $Xpart ! !""",
    ),
    "Xpart": (
        1,
        """$X ; $X ; [$Xs] ; <$Xs> ; <$Xs> ; [$Xs, $Xs] ; [$Xs | $Xs] ; <$Xs, $Xs> ; {$Xs, $Xs}
        [{$Xs}%4] ; [{$Xs}%<2 3>]""",
    ),
}
for _atom in ("sound", "note", "int", "number", "truth"):
    RULES |= {k.replace("X", _atom): (n, v.replace("X", _atom)) for k, (n, v) in MINI.items()}
for _rule, _names in (("scale", SCALES), ("name", CHORDS), ("arp", ARPEGGIOS)):
    RULES[_rule] = (len(_names), " ; ".join(_names))

_QUOTED = ("sounds", "notes", "ints", "numbers", "truths")
# Tidal 1.7 runs these together across the space, and takes {- for a comment.
_MISREAD_BY_1_7 = re.compile(r"_ +\d|\d +[qetf](?![a-z])|\{-")


def expand(rule, rng, depth):
    simple, text = RULES[rule]
    choices = [choice.strip() for choice in re.split(r" ; |\n", text)]
    choice = rng.choice(choices if depth > 0 else choices[:simple])

    def inner(match):
        fresh = match[1] in _QUOTED and not rule.endswith(("part", "step"))
        while True:
            text = expand(match[1], rng, rng.choice((1, 2, 3, 4)) if fresh else depth - 1)
            if not (fresh and _MISREAD_BY_1_7.search(text)):
                return text

    return re.sub(r"\$([a-z]+)", inner, choice).replace("@@", "$")


def expressions(count, seed):
    rng = random.Random(seed)
    found = {}
    while len(found) < count:
        found[expand("line", rng, rng.choice((1, 2, 3, 3, 4)))] = None
    return list(found)
