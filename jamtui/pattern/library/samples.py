"""Functions that cut samples up, or fit them to time."""

from functools import partial
from math import ceil, floor
from typing import Any

from jamtui.pattern.chance import noise
from jamtui.pattern.core import Hap, Pattern, fmap, overlap, pure, silence, span_of, with_haps
from jamtui.pattern.fraction import Fraction
from jamtui.pattern.joins import bind, from_both, from_left, varied
from jamtui.pattern.library.arithmetic import override
from jamtui.pattern.library.layers import copies
from jamtui.pattern.library.registry import EFFECT, define
from jamtui.pattern.library.sounds import scaled_by, setting
from jamtui.pattern.limits import spend
from jamtui.pattern.timing import cat, fast, fastcat, slow

Controls = dict[str, Any]


def _piece(index: int, count: int, controls: Controls) -> Controls:
    """One of equal pieces of the stretch of sample that the controls already play."""
    begin = controls.get("begin", 0.0)
    length = controls.get("end", 1.0) - begin
    ends = {"begin": index / count * length + begin, "end": (index + 1) / count * length + begin}
    return controls | ends


@define("chop", f"P Int -> {EFFECT}", patterned=1)
def _chop(count: int, source: Pattern) -> Pattern:
    def cut(haps: list[Hap]) -> list[Hap]:
        pieces: list[Hap] = []
        for wb, we, b, e, controls, chancy in haps:
            if wb is None or wb == we:
                continue
            length = (we - wb) / count
            indices = range(floor((b - wb) / length), min(ceil((e - wb) / length) + 1, count))
            spend(len(indices))
            for index in indices:
                whole = (wb + length * index, wb + length * (index + 1))
                if part := overlap(b, e, *whole):
                    pieces.append((*whole, *part, _piece(index, count, controls), chancy))
        return pieces

    return with_haps(source, cut, count) if count > 0 else silence()


@define("gap", f"P Int -> {EFFECT}", patterned=1)
def _gap(count: int, source: Pattern) -> Pattern:
    gate = fast(Fraction(count), cat([pure({"n": 1}), silence()]))
    return from_both(override, gate, _chop(count, source))


@define("striate", f"P Int -> {EFFECT}", patterned=1)
def _striate(count: int, source: Pattern) -> Pattern:
    return fastcat([fmap(partial(_piece, i, count), source) for i in copies(count, source)])


@define("smash", f"P Int -> [P Time] -> {EFFECT}", patterned=1)
def _smash(count: int, lengths: list[Pattern], source: Pattern) -> Pattern:
    grains = _striate(count, source)
    return cat([varied(lambda length: slow(length, grains), [each]) for each in lengths])


@define("striateBy striate'", f"P Int -> P Double -> {EFFECT}", patterned=2)
def _striate_by(count: int, length: float, source: Pattern) -> Pattern:
    starts = [(1 - length) / count * index for index in copies(count, source)]
    return fastcat([setting(source, begin=start, end=start + length) for start in starts])


def _bounds(index: int, count: int) -> Controls:
    begin = index % count / count
    return {"begin": begin, "end": begin + 1 % count / count}


@define("slice", f"P Int -> P Int -> {EFFECT}")
def _slice(counts: Pattern, indices: Pattern, source: Pattern) -> Pattern:
    bounds = from_left(_bounds, indices, counts)
    begins = fmap(lambda both: {"begin": both["begin"]}, bounds)
    ends = fmap(lambda both: {"end": both["end"]}, bounds)
    return from_left(override, from_left(override, begins, ends), source)


@define("splice", f"P Int -> P Int -> {EFFECT}", patterned=1)
def _splice(count: int, indices: Pattern, source: Pattern) -> Pattern:
    def fitted(hap: Hap) -> Hap:
        begin, end = span_of(hap)
        speed = hap[4].get("speed", 1.0) / count / float(end - begin)
        return (*hap[:4], hap[4] | {"speed": speed, "unit": "c"}, hap[5])

    return with_haps(_slice(pure(count), indices, source), lambda haps: list(map(fitted, haps)))


@define("randslice", f"P Int -> {EFFECT}", patterned=1)
def _random_slice(count: int, source: Pattern) -> Pattern:
    def piece(index: int) -> Pattern:
        return setting(source, begin=index / count, end=(index + 1) / count)

    return bind(noise(lambda share: floor(share * count)), piece, [source])


@define("loopAt", f"P Time -> {EFFECT}")
def _loop_at(lengths: Pattern, source: Pattern) -> Pattern:
    slowed = varied(lambda length: slow(length, source), [lengths])
    return setting(scaled_by("speed", fmap(lambda length: 1 / length, lengths), slowed), unit="c")


@define("hurry", f"P Time -> {EFFECT}")
def _hurry(rates: Pattern, source: Pattern) -> Pattern:
    return scaled_by("speed", rates, varied(lambda rate: fast(rate, source), [rates]))
