package workbook

import (
	"regexp"
	"strings"
)

// Format is what matters about the way that a cell is shown, as a set of flags.
type Format uint8

// The flags of a format.
const (
	Date Format = 1 << iota
	Clock
	// TwelveHour has AM or PM, and PaddedHour a zero before an hour below ten.
	TwelveHour
	PaddedHour
	TwoDecimals
	StruckThrough
)

// Has reports whether any of the flags is set.
func (f Format) Has(flags Format) bool { return f&flags != 0 }

// builtIn has the number formats that need no code in the file, by their ids in ECMA-376, part 1, 18.8.30.
var builtIn = map[int]Format{
	2: TwoDecimals, 4: TwoDecimals, 14: Date, 15: Date, 16: Date, 17: Date, 18: Clock | TwelveHour, 19: Clock | TwelveHour,
	20: Clock, 21: Clock, 22: Date | Clock, 46: Clock,
}

// literals are the parts of a format's code that stand for themselves, or for a colour or a language.
var literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^h\]][^\]]*\]`)

func parseFormat(code string) (format Format) {
	const longest = 255 // as in a spreadsheet
	code = literals.ReplaceAllString(strings.ToLower(code[:min(len(code), longest)]), "")
	for mark, flag := range map[string]Format{
		"d": Date, "y": Date, "h": Clock, "hh": PaddedHour, "am/pm": TwelveHour, "a/p": TwelveHour, "0.00": TwoDecimals,
	} {
		if strings.Contains(code, mark) {
			format |= flag
		}
	}
	return format
}

// readStyles relies on the order of the lists, which the standard fixes.
func (f *file) readStyles(part string) error {
	if f.parts[part] == nil {
		return nil
	}
	var list string
	custom, struck, fonts := map[int]Format{}, map[int]Format{}, 0
	return f.walk(part, maxPart, func(e element) error {
		switch {
		case e.closes(list):
			list = ""
		case e.opens("numFmts"), e.opens("fonts"), e.opens("cellXfs"):
			list = e.name
		case list == "numFmts" && e.opens("numFmt"):
			custom[e.number("numFmtId")] = parseFormat(e.attribute("formatCode"))
		case list == "fonts" && e.closes("font"):
			fonts++
		case list == "fonts" && e.opens("strike") && (e.attribute("val") == "" || e.flag("val")):
			struck[fonts] = StruckThrough
		case list == "cellXfs" && e.opens("xf"):
			format, own := custom[e.number("numFmtId")]
			if !own {
				format = builtIn[e.number("numFmtId")]
			}
			f.formats = append(f.formats, format|struck[e.number("fontId")])
		}
		return atMost(max(len(custom), fonts, len(f.formats)), maxEntries, "styles")
	})
}
