package importer

import (
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/importer/workbook"
	"github.com/usher-cinema/usher/internal/sell/giftcards"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// GiftCards is what some files say of an earlier system's cards.
type GiftCards struct {
	Cards []booking.CardOpening
	// Notes say what was passed over.
	Notes    []string
	Wordings i18n.Wordings
}

// ReadGiftCards reads spreadsheets of codes and balances in the currency of the options' cinema.
// What is wrong in them comes back as catalog.Problems.
func ReadGiftCards(opts Options, files ...File) (found GiftCards, err error) {
	r, err := newReader(opts, parseCardHeader)
	if err != nil {
		return found, err
	}
	for _, file := range files {
		if err := checkSize(file); err != nil {
			return found, err
		}
		for _, sheet := range r.cardSheets(file) {
			found.Cards, err = r.appendCards(found.Cards, sheet)
			if err != nil {
				return GiftCards{}, err
			}
		}
	}
	if err := r.problems.Err(); err != nil {
		return GiftCards{}, err
	}
	found.Notes, found.Wordings = r.changes.Notes, r.changes.Wordings
	return found, nil
}

// spreadsheet returns the sheets of a CSV file or a workbook.
func (r *reader) spreadsheet(file File) []grid {
	switch strings.ToLower(filepath.Ext(file.Name)) {
	case ".csv", ".tsv", ".txt":
		return r.csvSheets(file)
	case ".xlsx":
		return r.xlsxSheets(file)
	}
	r.problems.Add(file.Name, "this kind of file cannot be read; save it as .xlsx or .csv")
	return nil
}

// cardSheets returns those of a file's sheets that have a sound header.
func (r *reader) cardSheets(file File) (usable []grid) {
	sheets := r.spreadsheet(file)
	hasHeader := func(s grid) bool { return s.header.has(codeColumn) && s.header.has(balanceColumn) }
	if len(sheets) > 0 && !slices.ContainsFunc(sheets, hasHeader) {
		r.problems.Add(at(sheets[0].name, max(1, sheets[0].header.line)), "there is no header row that names the columns code and balance")
		return nil
	}
	for _, s := range sheets {
		if !hasHeader(s) {
			r.note("%s has no columns code and balance, and was not read", s.name)
		} else if r.acceptCardHeader(s) {
			usable = append(usable, s)
		}
	}
	return usable
}

func (r *reader) appendCards(cards []booking.CardOpening, s grid) ([]booking.CardOpening, error) {
	var hidden, totals []int
	for row := range s.records {
		if row.line <= s.header.line {
			continue
		}
		cells := cardCells(s.header, row)
		switch {
		case r.problems.Full():
			return cards, nil
		case len(cards) > giftcards.MaxImport:
			return nil, fault.New(fault.TooLarge, "there are more than %d gift cards; import them in parts", giftcards.MaxImport)
		case row.hidden:
			hidden = append(hidden, row.line)
		case row.fault != nil:
			r.problems.Add(at(s.name, row.line), "%s", row.fault)
		case cells[codeColumn] == "" && cells[balanceColumn] == "", repeatsHeader(s.header, cells):
		case isCardTotal(row, cells[codeColumn]):
			totals = append(totals, row.line)
		default:
			card, err := r.readCard(s.header, row, cells)
			if err != nil {
				r.problems.Add(at(s.name, row.line), "%v", err)
			}
			card.Source = at(s.name, row.line)
			cards = append(cards, card)
		}
	}
	r.noteHidden(s.name, hidden)
	r.noteTotals(s.name, totals)
	return cards, nil
}

func cardCells(h header, row record) map[string]string {
	cells := map[string]string{}
	for i, cell := range row.cells[:min(len(row.cells), len(h.columns))] {
		if kind := h.columns[i].kind; kind != "" {
			cells[kind] = Tidy(fmt.Sprintf("%.*s", maxCell, cell))
		}
	}
	return cells
}

// overflows reports whether a row has something beyond the last heading.
func overflows(h header, row record) bool {
	return slices.ContainsFunc(row.cells[min(len(row.cells), h.width()):], func(cell string) bool { return Tidy(cell) != "" })
}

func repeatsHeader(h header, cells map[string]string) bool {
	return cells[codeColumn] == h.heading(codeColumn) && cells[balanceColumn] == h.heading(balanceColumn)
}

func isCardTotal(row record, code string) bool {
	saysTotal := func(cell string) bool {
		return slices.Contains(totalWords, strings.TrimPrefix(cardHeadingKey(cell), "grand"))
	}
	return saysTotal(code) || code == "" && slices.ContainsFunc(row.cells, saysTotal)
}

var (
	// roundedCode is what a spreadsheet makes of a long number, and quotedCode how an export keeps it from doing so.
	roundedCode = regexp.MustCompile(`^\d([.,]\d+[eE]\+?|[eE]\+)\d+$`)
	quotedCode  = regexp.MustCompile(`^(?:="(.*)"|'(.*)|(\d+)\.0)$`)
)

var lostDigits = i18n.Message("was taken for a number, and has lost digits; export the list again, with that column as text")

func (r *reader) readCard(h header, row record, cells map[string]string) (card booking.CardOpening, err error) {
	cinema := r.opts.Cinema
	card.Code = quotedCode.ReplaceAllString(width.Fold.String(cells[codeColumn]), "$1$2$3")
	balance := inCurrencyOf(h.heading(balanceColumn), plainNumber(cells[balanceColumn]))
	switch currency := cells[currencyColumn]; {
	case overflows(h, row):
		return card, i18n.Errorf("this row has more cells than the header; put quotes around an amount that has a comma")
	case card.Code == "":
		return card, i18n.Errorf("the code is missing; take the row out if it is a total")
	case roundedCode.MatchString(card.Code):
		return card, i18n.Errorf("the %s %s|a column and what is wrong with it", "code", lostDigits)
	case cells[balanceColumn] == "":
		return card, i18n.Errorf("the balance is missing; write 0 for a card that is used up")
	case currency != "" && !isCurrency(currency, cinema.Currency, cinema.Locale):
		return card, i18n.Errorf("this card is not in %s, which is the currency of %s", cinema.Currency, cinema.Name)
	}
	card.Balance, err = amounts.Parse(balance, cinema.Currency, cinema.Locale)
	if err != nil {
		return card, i18n.Errorf("the balance %v", err)
	}
	if card.Balance < 0 {
		return card, i18n.Errorf("the balance is below zero; write 0 for a card that is used up")
	}
	card.Frozen, err = isFrozen(cells)
	return card, err
}

// isCurrency reports whether a text is a currency's code or symbol.
func isCurrency(text, currency, locale string) bool {
	_, err := amounts.Parse("1 "+text, currency, locale)
	return err == nil
}

var (
	liveStatuses = strings.Fields("active valid open enabled issued sold unused ok partlyused partiallyused partiallyredeemed aktiv gultig")
	deadStatuses = strings.Fields("frozen blocked locked inactive disabled void voided cancelled canceled expired lost stolen " +
		"used redeemed closed gesperrt abgelaufen eingelost")
)

func isFrozen(cells map[string]string) (bool, error) {
	status := cardHeadingKey(cells[statusColumn])
	frozen, frozenKnown := parseAnswer(cells[frozenColumn])
	active, activeKnown := parseAnswer(cells[activeColumn])
	switch {
	case status != "" && !slices.Contains(liveStatuses, status) && !slices.Contains(deadStatuses, status):
		return false, i18n.Errorf("the status is unknown; write active or frozen")
	case cells[frozenColumn] != "" && !frozenKnown, cells[activeColumn] != "" && !activeKnown:
		return false, i18n.Errorf("whether the card is active or frozen must be yes or no")
	}
	return frozen || activeKnown && !active || slices.Contains(deadStatuses, status), nil
}

// numericCode is the code that a spreadsheet has stored as a number, of which it keeps 15 digits.
func numericCode(cell workbook.Cell) (code string, problem i18n.Text) {
	number, err := strconv.ParseFloat(cell.Text, 64)
	if err != nil || number >= 1e15 || number != math.Trunc(number) || cell.Format.Has(workbook.Date|workbook.Clock) {
		return "", lostDigits
	}
	return strconv.FormatFloat(number, 'f', 0, 64), nil
}
