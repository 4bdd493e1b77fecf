package importer

import (
	"cmp"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/text/width"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/movein"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

func (r *moveInReader) readSale(source string, h header, cells map[string]string) error {
	cinema := r.opts.Cinema
	if err := checkStatus(cells[statusColumn]); err != nil {
		return err
	}
	if named := cells["cinema"]; named != "" && names.Key(named) != names.Key(cinema.Name) {
		return i18n.Errorf("this row is for %.80q, and the import for %s", named, cinema.Name)
	}
	if currency := cells[currencyColumn]; currency != "" && !isCurrency(currency, cinema.Currency, cinema.Locale) {
		return i18n.Errorf("this row is not in %s, which is the currency of %s", cinema.Currency, cinema.Name)
	}
	buyer, contact, badContact := r.readContact(cells)
	number, badNumber := digits(cells, bookingColumn)
	show, badShow := r.readShowing(cells)
	tickets, badTickets := r.readTickets(h, cells)
	if err := cmp.Or(badShow, badTickets, badContact, badNumber); err != nil {
		return err
	}
	r.tickets += len(tickets)
	r.Sales = append(r.Sales, movein.Sale{Source: source, Number: number, Buyer: buyer, Contact: contact, Show: show, Tickets: tickets})
	return nil
}

// readShowing goes by the start where there is one, since a column "Show" then has the earlier system's id, or a title.
func (r *moveInReader) readShowing(cells map[string]string) (movein.Showing, error) {
	show := movein.Showing{Screen: cells["screen"], Movie: cells["movie"]}
	written := cells[dateColumn] + "\n" + cells[startColumn] + "\n" + cells[timeColumn]
	if written == "\n\n" && cells[showColumn] != "" {
		show.ID = cells[showColumn]
		return show, nil
	}
	if r.starts[written] == "" {
		m, err := parseMoment(r.opts, cells[dateColumn], cells[startColumn], cells[timeColumn])
		if err != nil && cells[dateColumn] != "" && cells[startColumn] != "" { // the date may be that of the sale
			if whole, other := parseMoment(r.opts, cells[startColumn]); other == nil {
				m, err = whole, nil
			}
		}
		switch {
		case err != nil:
			return show, i18n.Errorf("the start %v", err)
		case len(m.clocks) > 1:
			return show, i18n.Errorf("the start has more than one time")
		}
		r.starts[written] = m.clocks[0].on(m.day)
	}
	show.Start = r.starts[written]
	return show, nil
}

// readTickets shares a row's total among its tickets, unless it gives the price of each.
func (r *reader) readTickets(h header, cells map[string]string) ([]booking.Line, error) {
	seats := parseSeats(optional(cells[rowColumn]), optional(cells[seatColumn]))
	count, err := wholeNumber(cells, quantityColumn)
	switch {
	case err != nil:
		return nil, err
	case optional(cells[quantityColumn]) == "":
		count = max(1, int64(len(seats)))
	case count == 0:
		return nil, i18n.Errorf("the quantity is 0; take the row out")
	case seats != nil && count != int64(len(seats)):
		return nil, i18n.Errorf("the quantity is %d, but the seats are %s", count, strings.Join(seats[:min(len(seats), 20)], ", "))
	}
	if count > catalog.MaxBookingSeats {
		return nil, i18n.Errorf("a booking can have at most %d tickets", catalog.MaxBookingSeats)
	}
	total, err := r.readTotal(h, cells, count)
	tickets := make([]booking.Line, count)
	for i := range tickets {
		tickets[i] = booking.Line{Name: optional(cells[typeColumn]), Price: total / (count - int64(i))}
		total -= tickets[i].Price
		if seats != nil {
			tickets[i].Seat = seats[i]
		}
	}
	return tickets, cmp.Or(err, names.CheckText("the ticket type", cells[typeColumn], maxReference))
}

func (r *reader) readTotal(h header, cells map[string]string, count int64) (int64, error) {
	const dearest = 1e12
	kind, times := priceColumn, count
	if cells[kind] == "" {
		kind, times = totalColumn, 1
	}
	if cells[kind] == "" {
		return 0, i18n.Errorf("the price is missing; write 0 for a free ticket")
	}
	amount, err := amounts.Parse(inCurrencyOf(h.heading(kind), plainNumber(cells[kind])), r.opts.Cinema.Currency, r.opts.Cinema.Locale)
	switch {
	case err != nil:
		return 0, i18n.Errorf("the %s %s|a column and what is wrong with it", kind, err)
	case amount < 0:
		return 0, i18n.Errorf("the %s is below zero; take out a refund's row together with its sale's", kind)
	case amount > dearest:
		return 0, i18n.Errorf("the %s is too large", kind)
	}
	return amount * times, nil
}

var (
	betweenSeats = regexp.MustCompile(`(?i)\s*(?:[,;/&+|]|\band\b)\s*`)
	seatWords    = regexp.MustCompile(`(?i)\b(?:row|seats?)\b\s*`)
	// seatRun is "A7", "A 7", "A-7", "A7-A9" or "A7-9".
	seatRun = regexp.MustCompile(`^(\pL*)[ -]?(\d{1,4})(?: ?[-–] ?(\pL*)(\d{1,4}))?$`)
)

// parseSeats reads a list of seats. One that is only a number is in the row of its own column, or else of the seat before it.
// What it cannot read is left for the plan to know or refuse.
func parseSeats(row, list string) (seats []string) {
	for _, item := range betweenSeats.Split(seatWords.ReplaceAllString(width.Fold.String(list), ""), -1) {
		items := []string{item}
		if !seatRun.MatchString(item) {
			items = strings.Fields(item)
		}
		for _, item := range items {
			run := seatRun.FindStringSubmatch(item)
			if run == nil || cmp.Or(run[1], row) == "" || !strings.EqualFold(cmp.Or(run[3], run[1]), run[1]) {
				seats = append(seats, item)
				continue
			}
			row = cmp.Or(run[1], row)
			first, last := number(run[2]), number(cmp.Or(run[4], run[2]))
			for n := min(first, last); n <= max(first, last) && len(seats) <= catalog.MaxBookingSeats; n++ {
				seats = append(seats, names.SeatID(row, strconv.Itoa(n)))
			}
		}
	}
	return seats
}
