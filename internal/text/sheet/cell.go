package sheet

import (
	"strconv"
	"strings"
	"time"

	"github.com/bojanz/currency"
)

// Cell is one value of a row. The zero Cell is empty.
type Cell struct {
	// text is the value as CSV has it, and number as xlsx has it, unless it is text there too.
	text, number string
	style        style
}

// style is an index into formats.
type style int

const (
	plain style = iota
	heading
	date
	dateAndClock
	whole // followed by the styles for one to four decimals
)

var formats = []string{"General", "General", `yyyy\-mm\-dd`, `yyyy\-mm\-dd\ hh:mm`, "0", "0.0", "0.00", "0.000", "0.0000"}

// Text is a cell that no spreadsheet takes for a formula.
func Text[T ~string](text T) Cell { return Cell{text: strings.ToValidUTF8(string(text), "\uFFFD")} }

// Number is a whole number.
func Number[T ~int | ~int64](n T) Cell { return Decimal(int64(n), 0) }

// Amount is minor units written as major ones, with the currency's decimals and without its symbol.
func Amount(minor int64, currencyCode string) Cell {
	digits, _ := currency.GetDigits(currencyCode) // none for an unknown currency, which is left in minor units
	return Decimal(minor, int(digits))
}

// Decimal is a number whose last digits, at most four, follow the point.
func Decimal(n int64, decimals int) Cell {
	text, negative := strings.CutPrefix(strconv.FormatInt(n, 10), "-")
	if decimals > 0 {
		text = strings.Repeat("0", max(0, decimals+1-len(text))) + text
		text = text[:len(text)-decimals] + "." + text[len(text)-decimals:]
	}
	if negative {
		text = "-" + text
	}
	return Cell{text, text, whole + style(decimals)}
}

// Date is the day that t has in its own zone. Like DateTime, it is empty for the zero time.
func Date(t time.Time) Cell { return moment(t, time.DateOnly, days(t), date) }

// DateTime is Date with the hour and minute.
func DateTime(t time.Time) Cell {
	return moment(t, "2006-01-02 15:04", days(t)+partOfDay(t), dateAndClock)
}

func moment(t time.Time, layout string, serial float64, s style) Cell {
	if t.IsZero() {
		return Cell{}
	}
	return Cell{t.Format(layout), strconv.FormatFloat(serial, 'f', -1, 64), s}
}

// days counts as spreadsheets do, from 30 December 1899.
func days(t time.Time) float64 {
	const unixEpoch, secondsInDay = 25569, 24 * 60 * 60
	return float64(unixEpoch + time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC).Unix()/secondsInDay)
}

func partOfDay(t time.Time) float64 { return float64(t.Hour()*60+t.Minute()) / (24 * 60) }
