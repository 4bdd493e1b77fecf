package importer

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// The kinds of column in a list of gift cards.
const (
	codeColumn     = "code"
	balanceColumn  = "balance"
	currencyColumn = "currency"
	statusColumn   = "status"
	frozenColumn   = "frozen"
	activeColumn   = "active"
)

var cardHeadings = headingTable{
	codeColumn: {
		strings.Fields("code codigo codice gutscheincode"),
		strings.Fields("number no nr barcode serial serialnumber nummer numero gutscheinnummer kartennummer"),
		strings.Fields("giftcard card voucher gutschein"),
	},
	balanceColumn: {
		strings.Fields("balance currentbalance remainingbalance remaining remainingvalue remainingamount amountremaining valueremaining " +
			"outstanding left guthaben restguthaben restwert saldo solde"),
		faceValues,
	},
	currencyColumn: {strings.Fields("currency currencycode wahrung devise moneda valuta")},
	statusColumn:   {strings.Fields("status state")},
	frozenColumn:   {strings.Fields("frozen blocked disabled void cancelled expired gesperrt")},
	activeColumn:   {strings.Fields("active enabled valid aktiv")},
}

var (
	// faceValues may be what a card began with, and not what it has left, if the sheet also has one of spentWords.
	faceValues = strings.Fields("amount value credit wert betrag montant importe")
	spentWords = regexp.MustCompile(`spent|used|redeem|remain|balance|eingelost`)
	cardPrefix = regexp.MustCompile(`^(?:giftcard|giftvoucher|voucher|card)(.+)`)
	// inBrackets is such as the end of "Balance (EUR)".
	inBrackets = regexp.MustCompile(`[(\[](.*)[)\]]$`)
	isoCode    = regexp.MustCompile(`^[A-Z]{3}$`)
)

func cardHeadingKey(heading string) string {
	words := strings.FieldsFunc(names.SearchKey(inBrackets.ReplaceAllString(Tidy(heading), "")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	return strings.Join(words, "")
}

func parseCardHeader(row record) header { return cardHeadings.parse(row, cardPrefix) }

// parse also tries each heading without a prefix, as that pattern's first group.
func (table headingTable) parse(row record, prefix *regexp.Regexp) header {
	h := header{line: row.line, columns: make([]column, min(len(row.cells), maxHeadings))}
	keys, bare := make([]string, len(h.columns)), make([]string, len(h.columns))
	for i := range h.columns {
		heading := Tidy(fmt.Sprintf("%.200s", row.cells[i]))
		h.columns[i].heading = heading
		if !strings.HasPrefix(heading, "#") {
			keys[i] = cardHeadingKey(heading)
			bare[i] = prefix.ReplaceAllString(keys[i], "$1")
		}
	}
	for kind, lists := range table {
		for _, list := range lists {
			if h.has(kind) {
				break
			}
			for i, key := range keys {
				if slices.Contains(list, key) || slices.Contains(list, bare[i]) {
					h.columns[i].kind = kind
					h.known++
				}
			}
		}
	}
	return h
}

// heading is that of the column of a kind, which the header must have.
func (h header) heading(kind string) string {
	return h.columns[slices.IndexFunc(h.columns, func(c column) bool { return c.kind == kind })].heading
}

// width counts the columns up to the last that has a heading.
func (h header) width() (width int) {
	for i, c := range h.columns {
		if c.heading != "" {
			width = i + 1
		}
	}
	return width
}

func (r *reader) acceptCardHeader(s grid) bool {
	source, before, balance := at(s.name, s.header.line), len(r.problems), s.header.heading(balanceColumn)
	isFaceValue := slices.Contains(faceValues, cardPrefix.ReplaceAllString(cardHeadingKey(balance), "$1"))
	for _, c := range s.header.columns {
		unread := c.kind == "" && !strings.HasPrefix(c.heading, "#")
		if unread && isFaceValue && spentWords.MatchString(cardHeadingKey(c.heading)) {
			r.problems.Add(source, "beside %.80q, the column %.80q may not be what is left; call the right one balance", c.heading, balance)
		} else {
			r.checkColumn(source, s.header, c)
		}
	}
	r.checkUnit(source, balance, "balances")
	return len(r.problems) == before
}

// checkColumn refuses one that means the same as another, and notes one that is not read.
func (r *reader) checkColumn(source string, h header, c column) {
	switch {
	case c.kind != "" && h.count(c.kind) > 1:
		r.problems.Add(source, "several columns give the %s, such as %.80q; remove all but one", c.kind, c.heading)
	case c.kind == "" && c.heading != "" && !strings.HasPrefix(c.heading, "#"):
		r.note("%s: the column %.80q was not read", source, c.heading)
	}
}

// checkUnit refuses a column of amounts whose heading says that they are not in the cinema's currency as people write it.
func (r *reader) checkUnit(source, heading, message string) {
	what := i18n.Message(message)
	if unit := inBrackets.FindStringSubmatch(heading); unit != nil && isoCode.MatchString(unit[1]) && unit[1] != r.opts.Cinema.Currency {
		r.problems.Add(source, "the %s are in %s, and %s sells in %s", what, unit[1], r.opts.Cinema.Name, r.opts.Cinema.Currency)
	}
	if inMinorUnits.MatchString(heading) {
		r.problems.Add(source, "write the %s as people do, such as 12.50, and not in the currency's smallest unit", what)
	}
}

var inMinorUnits = regexp.MustCompile(`(?i)cents?\b|pence|paise|minor`)

func (h header) count(kind string) (n int) {
	for _, c := range h.columns {
		if c.kind == kind {
			n++
		}
	}
	return n
}
