// Loads jamtui's instruments into a running SuperDirt. `jamtui doctor` writes this file.
var folder = thisProcess.nowExecutingPath.dirname;
var findDirt = { topEnvironment[\dirt] ? SuperDirt.default };
var dirt = findDirt.value;

// Each instrument's name, its release, and how long it rings if it is a one-shot.
var instruments = [
INSTRUMENTS
];

if(dirt.isNil) {
	"jamtui: start SuperDirt first, then run this line again.".warn
} {
	instruments.do { |row|
		var name = row[0], release = row[1], ring = row[2];
		SynthDescLib.global.read(folder +/+ name ++ ".scsyndef");
		// SuperDirt cuts an event off after `sustain`, so that has to include the release.
		dirt.soundLibrary.addSynth(name, (instrument: name, sustain: {
			var length = ~delta.value * (~legato ? 1);
			~held = case
				{ ring.isNil } { length }
				{ ~legato.isNil } { ring }
				{ min(ring, length) };
			if(~held > 0) { ~held + release } { 0 }
		}));
	};
	dirt.server.loadDirectory(folder);

	// A SuperDirt that has been started again has lost them, and then this stays quiet.
	OSCdef(\jamtui, { |message, time, sender|
		if(findDirt.value === dirt) { sender.sendMsg("/jamtui/instruments/reply") }
	}, "/jamtui/instruments").fix;
	"jamtui: % instruments loaded.".format(instruments.size).postln
}
