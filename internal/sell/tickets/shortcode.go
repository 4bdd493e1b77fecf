package tickets

import (
	"encoding/binary"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
)

// A short code begins with a mark that all tickets of its show share. Since no code is
// stored, that is how one is found without working out those of every other show.
const (
	shortCodeLength = 8
	markLength      = 2
	// shortAlphabet leaves out 0 O, 1 I L, 2 Z, 5 S, 8 B and U V.
	shortAlphabet = "34679ACDEFGHJKMNPQRTWXY"
)

// ShortCode is what can be typed in place of scanning the ticket on a line.
func (i *Issuer) ShortCode(id booking.ID, line int) string {
	return i.mark(id.Show) + spell(i.sign(forShortCode, ticketSubject(id, line)), shortCodeLength-markLength)
}

// MayBeFor reports whether a short code has a show's mark.
func (i *Issuer) MayBeFor(shortCode string, show catalog.ID) bool {
	return strings.HasPrefix(shortCode, i.mark(show))
}

// ParseShortCode forgives letter case, spaces and hyphens.
func ParseShortCode(typed string) (code string, ok bool) {
	code = strings.ToUpper(strings.Join(strings.Fields(strings.ReplaceAll(typed, "-", " ")), ""))
	return code, len(code) == shortCodeLength && strings.Trim(code, shortAlphabet) == ""
}

func (i *Issuer) mark(show catalog.ID) string {
	return spell(i.sign(forShortCode, encodeID(booking.ID{Show: show})), markLength)
}

func spell(signature []byte, length int) string {
	const base = uint64(len(shortAlphabet))
	code, n := make([]byte, length), binary.BigEndian.Uint64(signature)
	for place := range code {
		code[place], n = shortAlphabet[n%base], n/base
	}
	return string(code)
}
