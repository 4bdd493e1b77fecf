package door

import (
	"slices"
	"strings"

	"golang.org/x/text/width"
)

// A hand scanner presses the keys of an American keyboard, which the computer reads by its own layout.
// Each row has what the keys of the first give in some layout, with Caps Lock on or off.
var (
	letterRows = []string{
		"QWERTYUIOPASDFGHJKLZXCVBNM",
		"QWERTZUIOPASDFGHJKLYXCVBNM", "qwertzuiopasdfghjklyxcvbnm", // QWERTZ
		"AZERTYUIOPQSDFGHJKLWXCVBN?", "azertyuiopqsdfghjklwxcvbn,", // AZERTY
		"azertyuiopqsdfghjklwxcvbn?", "AZERTYUIOPQSDFGHJKLWXCVBN,", // AZERTY, where Caps Lock shifts only letters
		`"<>PYFGCRLAOEUIDHTN:QJKXBM`, `',.pyfgcrlaoeuidhtn;qjkxbm`, `"<>pyfgcrlaoeuidhtn:qjkxbm`, // Dvorak
		"QWFPGJLUY:ARSTDHNEIZXCVBKM", "qwfpgjluy;arstdhneizxcvbkm", "qwfpgjluy:arstdhneizxcvbkm", // Colemak
		"qwertyuıopasdfghjklzxcvbnm",                               // Turkish Q
		"FGĞIODRNHPUİEAÜTKMLJÖVCÇZS", "fgğıodrnhpuieaütkmljövcçzs", // Turkish F
		"ЙЦУКЕНГШЩЗФЫВАПРОЛДЯЧСМИТЬ", "йцукенгшщзфывапролдячсмить", // Russian
		"ЙЦУКЕНГШЩЗФІВАПРОЛДЯЧСМИТЬ", "йцукенгшщзфівапролдячсмить", // Ukrainian
	}
	// digitRows has only the digits that codes use.
	digitRows = []string{
		"2345679",
		`é"'(-èç`, `É"'(-ÈÇ`, // French
		`é"'(§èç`, `É"'(§ÈÇ`, // Belgian
		`"§$%&/)`,            // German, with Caps Lock on Windows
		"ěščřžýí", "ĚŠČŘŽÝÍ", // Czech
		"ľščťžýí", "ĽŠČŤŽÝÍ", // Slovak
		"čęėįšų9", "ČĘĖĮŠŲ9", // Lithuanian
	}
)

// layoutVariants returns a code as it came, and then what else a scanner may have sent for it.
func layoutVariants(code string) []string {
	code = width.Fold.String(code)
	all := []string{code}
	if len(code) > longestCode {
		return all
	}
	for _, letters := range letterRows {
		for _, digits := range digitRows {
			if reading := retype(code, letters+digits); !slices.Contains(all, reading) {
				all = append(all, reading)
			}
		}
	}
	return all
}

// longestCode is more bytes than a ticket's code has in any layout.
const longestCode = 200

var americanKeys = []rune(letterRows[0] + digitRows[0])

// retype gives the American keys that were pressed to get a text from a layout.
func retype(text, layout string) string {
	keys := []rune(layout)
	return strings.Map(func(r rune) rune {
		if key := slices.Index(keys, r); key >= 0 {
			return americanKeys[key]
		}
		return r
	}, text)
}
