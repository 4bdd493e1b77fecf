package tickets

import (
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/fonts"
	"github.com/usher-cinema/usher/internal/text/paper"
	"github.com/usher-cinema/usher/notify"
)

// A document is on A4. The columns of its amounts end at these.
const (
	sheetWidth, sheetHeight                      = 595.0, 842.0
	sheetLeft, sheetRight, sheetTop, sheetBottom = 48.0, 547.0, 64.0, 780.0
	codeLeft, quantityRight, netRight, taxRight  = 232.0, 316.0, 393.0, 470.0
	amountWidth, rowHeight                       = 72.0, 13.0
)

var (
	plainText  = style{regular, 9.5, ink}
	strongText = style{bold, 9.5, ink}
	smallText  = style{regular, 7.5, quiet}
)

// DocumentFile makes the PDF of an invoice or a credit note.
func DocumentFile(d *booking.Document) (notify.File, error) {
	s := &sheet{canvas: newCanvas(paper.LanguageOf(d), "", d.Seller.Name, d.Locale), order: d.Order}
	s.Paper = paperOf(d)
	s.pdf.Title = s.Title + " " + d.Number
	s.turnPage()
	s.drawHeading()
	s.drawRows()
	s.drawTotals()
	content, err := s.finish()
	return notify.File{Name: fmt.Sprintf("%s-%s.pdf", d.Kind, d.Number), MediaType: "application/pdf", Content: content}, err
}

func paperOf(d *booking.Document) paper.Paper {
	return paper.With(paper.LanguageOf(d), d, func(amount int64) string { return display.MoneyIn(fonts.Has, amount, d.Currency, d.Locale) })
}

// sheet draws a document from the top down.
type sheet struct {
	*canvas
	paper.Paper
	order booking.ID
	page  int
	// y is the next baseline.
	y float64
}

func (s *sheet) turnPage() {
	s.addPage(sheetWidth, sheetHeight)
	s.page, s.y = s.page+1, sheetTop
	s.put(smallText, sheetLeft, sheetBottom+24, s.Title+" "+s.Number+separator+s.T("Order %s", s.order))
	s.right(smallText, sheetRight, sheetBottom+24, amountWidth, s.T("Page %d", s.page))
}

func (s *sheet) rule() {
	s.fill(faint, sheetLeft, s.y-rowHeight/2, sheetRight-sheetLeft, 0.6)
	s.y += rowHeight
}

// block wraps lines from the baseline y, and returns the one after them.
func (c *canvas) block(first, rest style, x, y, width float64, lines ...string) float64 {
	for _, line := range lines {
		y = c.drawLines(first, x, y, 1.37, c.wrap(first, width, line))
		first = rest
	}
	return y
}

func (s *sheet) drawHeading() {
	const middle, width = 320, 227
	s.write(style{bold, 24, ink}, sheetLeft, s.y+12, middle-sheetLeft, s.Title)
	s.right(style{bold, 14, accent}, sheetRight, s.y, width, s.Number)
	s.right(plainText, sheetRight, s.y+15, width, s.Date)
	top := s.y + 52
	s.put(smallText, sheetLeft, top, strings.ToUpper(s.T("From|an invoice's seller")))
	s.y = s.block(strongText, plainText, sheetLeft, top+rowHeight, width, s.Seller...)
	if s.Buyer != nil {
		s.put(smallText, middle, top, strings.ToUpper(s.T("To|an invoice's buyer")))
		s.y = max(s.y, s.block(strongText, plainText, middle, top+rowHeight, width, s.Buyer...))
	}
	if s.Correction != "" {
		s.y = s.block(strongText, strongText, sheetLeft, s.y+rowHeight, sheetRight-sheetLeft, s.Correction)
	}
	s.y += 2 * rowHeight
}

func (s *sheet) drawColumns(in style, code, quantity, net, tax, total string) {
	s.write(in, codeLeft, s.y, quantityRight-codeLeft-26, code)
	s.right(in, quantityRight, s.y, 24, quantity)
	s.right(in, netRight, s.y, amountWidth, net)
	s.right(in, taxRight, s.y, amountWidth, tax)
	s.right(in, sheetRight, s.y, amountWidth, total)
}

func (s *sheet) drawRows() {
	const textWidth, wholeWidth = codeLeft - sheetLeft - 8, sheetRight - sheetLeft
	codeLabel := ""
	if slices.ContainsFunc(s.Rows, func(row paper.Row) bool { return row.TaxCode != "" }) {
		codeLabel = s.CodeLabel
	}
	for i, row := range s.Rows {
		lines := len(s.wrap(strongText, wholeWidth, row.Show)) + len(s.wrap(plainText, textWidth, row.Text)) + 1
		full := s.y+float64(lines)*rowHeight > sheetBottom
		if full {
			s.turnPage()
		}
		if full || i == 0 {
			s.put(smallText, sheetLeft, s.y, s.T("Description"))
			s.drawColumns(smallText, codeLabel, s.T("Qty"), s.T("Net"), s.T("Tax"), s.T("Total"))
			s.y += rowHeight
			s.rule()
		}
		s.y = s.block(strongText, strongText, sheetLeft, s.y, wholeWidth, row.Show)
		s.drawColumns(plainText, row.TaxCode, fmt.Sprint(row.Quantity), row.Net, row.Tax, row.Total)
		below := s.y + rowHeight
		if row.Rates != "" {
			s.right(smallText, taxRight, below-3, taxRight-codeLeft, row.Rates)
			below += rowHeight - 4
		}
		s.y = max(below, s.block(plainText, plainText, sheetLeft, s.y, textWidth, row.Text)) + 5
	}
}

func (s *sheet) drawTotals() {
	row := func(in style, text, amount string) {
		if s.y > sheetBottom {
			s.turnPage()
		}
		s.right(in, taxRight-20, s.y, taxRight-20-sheetLeft, text)
		s.right(in, sheetRight, s.y, amountWidth+20, amount)
		s.y += rowHeight + 3
	}
	s.rule()
	row(plainText, s.T("Net"), s.Net)
	for _, tax := range s.Taxes {
		row(plainText, tax.Text, tax.Amount)
	}
	s.y += 4
	row(style{bold, 12, ink}, s.T("Total"), s.Total)
}
