package names

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// TagSeparators part the tags in a programme's cell.
const TagSeparators = ",;|"

// Tidy removes the stray spaces of a name, and composes its accents, which some programs save apart from their letters.
func Tidy(name string) string { return norm.NFC.String(strings.Join(strings.Fields(name), " ")) }

// JoinLines puts an address on one line, with commas where its lines ended.
func JoinLines(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		line = strings.TrimRight(Tidy(line), ", ")
		if line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, ", ")
}

// Visible removes the invisible marks that come with pasted text, such as those that set its direction.
// Joiners stay, since some scripts spell with them.
func Visible(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Cf, r) && !unicode.Is(unicode.Join_Control, r) {
			return -1
		}
		return r
	}, text)
}

// IsText reports whether s is valid UTF-8 without control characters, as every name must be.
func IsText(s string) bool { return utf8.ValidString(s) && !strings.ContainsFunc(s, unicode.IsControl) }

// CheckText refuses text that is too long, or has control characters. The message names it, as in "the name".
func CheckText(message, text string, limit int) error {
	if len(text) > limit {
		return fault.New(fault.Invalid, "%s is longer than %d bytes", i18n.Message(message), limit)
	}
	if !IsText(text) {
		return fault.New(fault.Invalid, "%s must be UTF-8 text without control characters", i18n.Message(message))
	}
	return nil
}

var notInID = regexp.MustCompile(`[^\pL\pN\pM]+`)

// Slug makes a part of a seat's id from the name of a zone, a row or a seat.
func Slug(name string) string { return strings.Trim(notInID.ReplaceAllString(name, "-"), "-") }

// SeatID joins a row's label and a seat's number: "A7", but "12-7", which could not be told from "1-27" otherwise.
func SeatID(row, number string) string {
	if last, _ := utf8.DecodeLastRuneInString(row); unicode.IsLetter(last) {
		return row + number
	}
	return row + "-" + number
}
