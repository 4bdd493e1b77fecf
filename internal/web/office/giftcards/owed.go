package giftcards

import (
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/text/sheet"
	"github.com/usher-cinema/usher/internal/web/office"
)

var owedPage = newPage("owed")

type owedView struct {
	frame
	At time.Time
	// Totals has an item for each currency.
	Items, Totals []booking.CardLiability
}

func (p pages) owed(c *office.Call) (owedView, error) {
	items, err := p.GiftCards.Liability(c.Context(), c.Member.Caller())
	v := owedView{frame: newFrame(c), At: p.Now().In(c.Cinema.Zone), Items: items}
	for i, item := range items {
		if i == 0 || item.Currency != items[i-1].Currency {
			v.Totals = append(v.Totals, booking.CardLiability{Currency: item.Currency})
		}
		total := &v.Totals[len(v.Totals)-1]
		total.Cards += item.Cards
		total.Owed += item.Owed
	}
	return v, err
}

func downloadOwed(c *office.Call, v owedView) error {
	var rows [][]sheet.Cell
	for _, item := range v.Items {
		cells := []sheet.Cell{sheet.Text(item.CinemaName), sheet.Text(item.Currency), sheet.Number(item.Cards)}
		for _, amount := range []int64{item.Sold, item.Issued, item.Spent, item.Revoked, item.Owed, item.Frozen} {
			cells = append(cells, sheet.Amount(amount, item.Currency))
		}
		rows = append(rows, cells)
	}
	name := "gift-cards_" + v.At.Format(time.DateOnly)
	return c.SendSheet(name, rows, "cinema", "currency", "cards", "sold", "issued", "spent", "taken_back", "owed", "frozen")
}
