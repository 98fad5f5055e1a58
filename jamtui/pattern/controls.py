"""Tidal's controls: the name that each is sent under, and what kind of value it takes."""

from jamtui.pattern.atoms import Kind

_NUMBERS = """
    accelerate amp attack bandf bandq begin binshift ccn ccv clhatdecay coarse comb control
    cps crush ctlNum ctranspose cutoff cutoffegint decay degree delay delayfeedback
    delaytime detune distort djf dry dur end enhance expression fadeInTime fadeTime
    frameRate frames freeze freq from fshift fshiftnote fshiftphase gain gate harmonic
    hatgrain hbrick hcutoff hold hours hresonance imag kcutoff krush lagogo lbrick lclap
    lclaves lclhat lcrash legato leslie lfo lfocutoffint lfodelay lfoint lfopitchint
    lfoshape lfosync lhitom lkick llotom lock loop lophat lrate lsize lsnare midibend
    midichan miditouch minutes modwheel mtranspose nudge octaveR octer octersub octersubsub
    offset ophatdecay overgain overshape pan panorient panspan pansplay panwidth partials
    phaserdepth phaserrate pitch1 pitch2 pitch3 polyTouch portamento progNum rate real
    release resonance ring ringdf ringf room sagogo sclap sclaves scram scrash seconds
    semitone shape size slide smear songPtr speed squiz stepsPerOctave stutterdepth
    stuttertime sustain sustainpedal timescale timescalewin to tomdecay tremolodepth
    tremolorate triode tsdelay uid val vcfegint vcoegint velocity voice waveloss xsdelay
"""
_ALIASES = """
    att=attack bpf=bandf bpq=bandq chdecay=clhatdecay ctf=cutoff ctfg=cutoffegint
    delayfb=delayfeedback delayt=delaytime det=detune dfb=delayfeedback dt=delaytime
    fadeOutTime=fadeTime gat=gate hg=hatgrain hpf=hcutoff hpq=hresonance lag=lagogo
    lbd=lkick lch=lclhat lcl=lclaves lcp=lclap lcr=lcrash lfoc=lfocutoffint lfoi=lfoint
    lfop=lfopitchint lht=lhitom llt=llotom loh=lophat lpf=cutoff lpq=resonance lsn=lsnare
    number=n ohdecay=ophatdecay phasdp=phaserdepth phasr=phaserrate pit1=pitch1 pit2=pitch2
    pit3=pitch3 por=portamento rel=release s=sound sag=sagogo scl=sclaves scp=sclap
    scr=scrash sld=slide std=stutterdepth stt=stuttertime sus=sustain sz=size
    tdecay=tomdecay tremdp=tremolodepth tremr=tremolorate up=note vcf=vcfegint vco=vcoegint
    voi=voice
"""
_BY_KIND: dict[Kind, str] = {
    "number": _NUMBERS + " ".join(f"button{i} slider{i}" for i in range(16)),
    "note": "n note",
    "int": "channel cut octave orbit",
    "word": "midicmd toArg unit vowel",
}

# The name as typed, to the name as sent and the kind of its values.
CONTROLS: dict[str, tuple[str, Kind]] = {
    name: (name, kind) for kind, names in _BY_KIND.items() for name in names.split()
}
CONTROLS |= {"sound": ("s", "word"), "nrpnn": ("nrpn", "int"), "nrpnv": ("val", "int")}
CONTROLS |= {alias: CONTROLS[name] for alias, name in (p.split("=") for p in _ALIASES.split())}


def kind_of_control(name: str) -> Kind | None:
    return CONTROLS[name][1] if name in CONTROLS else None
