package input

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/text/amounts"
)

func fuzzText(f *testing.F, check func(t *testing.T, text string), seeds ...string) {
	f.Helper()
	for _, seed := range seeds {
		f.Add(seed)
	}
	f.Fuzz(check)
}

// refused reports whether there is an error, which must have the code.
func refused(t *testing.T, err error, code fault.Code) bool {
	t.Helper()
	if err != nil && fault.CodeOf(err) != code {
		t.Fatalf("got %v, want the code %s", err, code)
	}
	return err != nil
}

// significant leaves the digits of a figure, without the zeros at its ends.
func significant(figure string) string {
	return strings.Trim(regexp.MustCompile(`\D`).ReplaceAllString(figure, ""), "0")
}

func FuzzMoney(f *testing.F) {
	fuzzText(f, func(t *testing.T, text string) {
		otherDigits := strings.ContainsFunc(text, func(r rune) bool { return r > '9' && unicode.IsDigit(r) })
		for _, currency := range []string{"JPY", "EUR", "KWD"} {
			english, errEnglish := amounts.Parse(text, currency, "en")
			german, errGerman := amounts.Parse(text, currency, "de")
			if refused(t, errGerman, fault.Invalid) || refused(t, errEnglish, fault.Invalid) {
				continue
			}
			if english != german {
				t.Fatalf("%q in %s is %d in English and %d in German", text, currency, english, german)
			}
			if !otherDigits && significant(text) != significant(fmt.Sprint(english)) {
				t.Fatalf("%q in %s is read as %d", text, currency, english)
			}
		}
	}, "9.50", "9,5 €", "¥1200", "-KWD 0.125", "1,000", "1.000.000", "92233720368547758.08", "")
}

func startOf(written string) (string, error) {
	row := `a,b,c,d,90,"` + strings.ReplaceAll(written, `"`, `""`) + `"`
	changes, err := read("a.csv", "city,cinema,screen,movie,minutes,start\n"+row)
	if err != nil {
		return "", err
	}
	return changes.Screenings[0].Start, nil
}

func FuzzStartTime(f *testing.F) {
	fuzzText(f, func(t *testing.T, text string) {
		if start, err := startOf(text); !refused(t, err, fault.Invalid) {
			if again, err := startOf(start); again != start {
				t.Fatalf("%q is read as %q, and that as %q, %v", text, start, again, err)
			}
		}
		if clock, ok := importer.ParseClock(text); ok {
			written := time.Time{}.Add(clock).Format("15:04")
			if again, _ := importer.ParseClock(written); again != clock {
				t.Fatalf("%q is read as %v, and %s as %v", text, clock, written, again)
			}
		}
	}, "2031-01-23 17:30", "2031-01-23T17:30:05+0530", "Thu 23rd Jan 2031 at 7.30 p.m.", "23/1/31 17h30 utc", "1/2/2031 5pm", "12 am", "47871.5")
}

func checkID[ID fmt.Stringer](t *testing.T, text string, parse func(string) (ID, error)) {
	t.Helper()
	id, err := parse(text)
	if refused(t, err, fault.NotFound) {
		return
	}
	parts := strings.Split(strings.ToLower(text), "-")
	for i, part := range parts {
		parts[i] = strings.TrimLeft(part, "0")
	}
	if id.String() != strings.Join(parts, "-") {
		t.Fatalf("%q is read as %v", text, id)
	}
}

func FuzzIDs(f *testing.F) {
	fuzzText(f, func(t *testing.T, text string) {
		checkID(t, text, catalog.ParseID)
		checkID(t, text, booking.ParseID)
		checkID(t, text, booking.ParseEntryID)
	}, "j3k9", "J3K9-01", "a-b-c", "-1", "+1-+1", "0", "1y2p0ij32e8e8", "--", "")
}

func FuzzShortCode(f *testing.F) {
	issuer := tickets.New([]byte("a secret"), "")
	issued := issuer.ShortCode(booking.ID{Show: 1, Number: 1}, 0)
	fuzzText(f, func(t *testing.T, text string) {
		code, ok := tickets.ParseShortCode(text)
		if !ok {
			return
		}
		if !regexp.MustCompile(`^[34679ACDEFGHJKMNPQRTWXY]{8}$`).MatchString(code) {
			t.Fatalf("%q is read as %q, which no ticket has", text, code)
		}
		if again, ok := tickets.ParseShortCode(strings.ToLower(code[:4] + "-" + code[4:])); !ok || again != code {
			t.Fatalf("%q is read as %q, and that as %q", text, code, again)
		}
	}, issued, " "+strings.ToLower(issued[:4])+" - "+issued[4:], "AAAA0AAA", "AAAéAAA", "")
}
