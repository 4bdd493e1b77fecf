package members

import (
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/sell/members"
	"github.com/usher-cinema/usher/internal/text/sheet"
	"github.com/usher-cinema/usher/internal/web/office"
)

var reportPage = newPage("report")

type reportView struct {
	frame
	Totals []members.Totals
}

func (p pages) report(c *office.Call) (reportView, error) {
	totals, err := p.Members.Totals(c.Context(), c.Member.Caller(), c.Cinema)
	return reportView{newFrame(c), totals}, err
}

// download has a row for each term. It reads them all first, so that a failure cannot pass for a shorter list.
func (p pages) download(c *office.Call) error {
	var rows [][]sheet.Cell
	err := p.Members.Each(c.Context(), c.Member.Caller(), c.Cinema, func(m booking.Membership, holder booking.Contact) {
		rows = append(rows, rowOf(m, holder))
	})
	if err != nil {
		return err
	}
	name := "members_" + p.Now().In(c.Cinema.Zone).Format(time.DateOnly)
	return c.SendSheet(name, rows, "name", "email", "phone", "membership", "status", "from", "until", "tickets_left", "id")
}

func rowOf(m booking.Membership, holder booking.Contact) (cells []sheet.Cell) {
	for _, text := range []string{holder.Name, holder.Email, holder.Phone, m.Name, string(m.Status), m.From, m.Until} {
		cells = append(cells, sheet.Text(text))
	}
	left := sheet.Text("")
	if m.TicketsLeft != nil {
		left = sheet.Number(*m.TicketsLeft)
	}
	return append(cells, left, sheet.Text(m.ID))
}
