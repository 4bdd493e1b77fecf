// Package display writes times and names as buyers read them, alike in messages and on tickets.
package display

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/bojanz/currency"
	"golang.org/x/text/language"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

var twelveHourRegions = []string{"AU", "BD", "CA", "EG", "IN", "MY", "NZ", "PH", "PK", "US"}

// Date writes the day at a cinema, such as "Thursday 23 January 2031".
func Date(c *catalog.Cinema, t time.Time) i18n.Text {
	return i18n.Time(t.In(c.Zone), "Monday 2 January 2006")
}

// Clock writes the time at a cinema: "19:30", or "7:30 pm" where its locale's country tells time that way.
func Clock(c *catalog.Cinema, t time.Time) i18n.Text {
	if _, _, region := language.Make(c.Locale).Raw(); slices.Contains(twelveHourRegions, region.String()) {
		return i18n.Time(t.In(c.Zone), "3:04 pm")
	}
	return i18n.Time(t.In(c.Zone), "15:04")
}

// When writes [Date] and [Clock] together.
func When(c *catalog.Cinema, t time.Time) i18n.Text {
	return i18n.Message("%s at %s|a date and a time", Date(c, t), Clock(c, t))
}

// ShortWhen is [When] for tight places, such as "Thu 23 Jan, 19:30".
func ShortWhen(c *catalog.Cinema, t time.Time) i18n.Text {
	return i18n.Commas([]i18n.Text{i18n.Time(t.In(c.Zone), "Mon 2 Jan"), Clock(c, t)})
}

// Where names a show's cinema and [Screen].
func Where(show *catalog.Show) i18n.Text {
	return i18n.Commas([]i18n.Text{i18n.Raw(Line(show.Cinema.Name)), Screen(show.Screen)})
}

// Screen names a screen. One called only "3" becomes "Screen 3".
func Screen(name string) i18n.Text {
	name = Line(name)
	if utf8.RuneCountInString(name) <= 2 {
		return i18n.Message("Screen %s", name)
	}
	return i18n.Raw(name)
}

// SeatKind says what a show's seat is, and is nil for an ordinary one.
func SeatKind(show *catalog.Show, seat string) i18n.Text { return seatKinds[kindOf(show, seat)] }

var seatKinds = map[catalog.SeatKind]i18n.Text{
	catalog.Wheelchair: i18n.Message("wheelchair space"),
	catalog.Companion:  i18n.Message("companion seat"),
}

func kindOf(show *catalog.Show, seat string) (kind catalog.SeatKind) {
	if _, wheelchair, _ := catalog.ParseTicketID(seat); wheelchair {
		return catalog.Wheelchair
	}
	if show.Plan == nil { // as in a notice that a program has made up
		return kind
	}
	i, found := show.Plan.Find(seat)
	if !found {
		return kind
	}
	return show.Plan.Seats()[i].Kind
}

// Seat names a show's seat, and marks a wheelchair space, which has no chair: "C1 (wheelchair space)".
// At an unreserved show it names the ticket: "Ticket 1".
func Seat(show *catalog.Show, seat string) i18n.Text {
	if kindOf(show, seat) == catalog.Wheelchair {
		return i18n.Message("%s (wheelchair space)", SeatName(seat))
	}
	return SeatName(seat)
}

// Seats lists each [Seat] of several. Tickets for an unreserved show are only counted.
func Seats(show *catalog.Show, seats []string) i18n.Text {
	if Unreserved(seats...) {
		return List(seats)
	}
	named := make([]i18n.Text, len(seats))
	for i, seat := range seats {
		named[i] = Seat(show, seat)
	}
	return i18n.Commas(named)
}

// Line puts text on one line, without control characters, so that it cannot pass for markup of any line-based format.
func Line(text string) string {
	words := strings.FieldsFunc(strings.ToValidUTF8(text, ""), func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return strings.Join(words, " ")
}

// Label is [Line] with a capital first letter, for names such as "adult".
func Label(name string) string {
	letters := []rune(Line(name))
	if len(letters) > 0 {
		letters[0] = unicode.ToTitle(letters[0])
	}
	return string(letters)
}

// MoneyIn writes an amount where only some characters can be had, as in a text message or a font.
// It is as the locale has it if that can be, and otherwise such as "INR 1,050.00".
func MoneyIn(has func(rune) bool, minor int64, currencyCode, locale string) string {
	text := Line(catalog.FormatMoney(minor, currencyCode, locale))
	amount, err := currency.NewAmountFromInt64(minor, currencyCode)
	if err != nil || !strings.ContainsFunc(text, func(r rune) bool { return !has(r) }) {
		return text
	}
	formatter := currency.NewFormatter(currency.NewLocale("en"))
	formatter.CurrencyDisplay = currency.DisplayCode
	return Line(formatter.Format(amount))
}

// The words that set a sale through a test account apart.
var (
	TestMark   = i18n.Message("TEST: NOT A REAL TICKET")
	TestNotice = i18n.Message("This is a test sale: no money was paid, and its tickets are not real ones.")
)
