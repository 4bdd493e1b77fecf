package movein

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/text/names"
)

// Sale is a row of tickets that were sold.
type Sale struct {
	// Number is the earlier system's for the booking. Rows for one show that share it are one booking.
	Source, Number, Buyer string
	booking.Contact
	Show    Showing
	Tickets []booking.Line
}

// group is the rows of one booking.
type group struct {
	rules.EarlierSale
	source string
	show   catalog.ID
	// key tells it from all other sales. Its Reference is that and a digest of its tickets.
	key string
}

// groupSales finds the rows' shows, and makes bookings of them.
func (r *run) groupSales(ctx context.Context, rows []Sale) ([]*group, error) {
	shows, err := r.findShows(ctx, rows)
	if err != nil {
		return nil, err
	}
	var groups []*group
	byKey, alike := map[string]*group{}, map[string]int{}
	for _, row := range rows {
		found := shows[row.Show]
		if found.err != nil {
			r.problems.Add(row.Source, "%v", found.err)
			continue
		}
		key := row.Number + " at " + found.id.String()
		if row.Number == "" {
			sale := fmt.Sprint(row.Buyer, names.EmailKey(row.Email), row.Phone, names.Key(row.Name), describe(row.Tickets))
			key = r.secret.Digest("imported sale", sale) + key
			alike[key]++
			key = fmt.Sprintf("%d.%s", alike[key], key)
		}
		g := byKey[key]
		if g == nil {
			g = &group{source: row.Source, show: found.id, key: key, EarlierSale: rules.EarlierSale{Send: r.SendTickets}}
			byKey[key], groups = g, append(groups, g)
		}
		if g.Email != "" && row.Email != "" && names.EmailKey(g.Email) != names.EmailKey(row.Email) {
			r.problems.Add(row.Source, "the booking with this number has another email address at %s", g.source)
		}
		g.Contact = booking.Contact{Name: cmp.Or(g.Name, row.Name), Email: cmp.Or(g.Email, row.Email), Phone: cmp.Or(g.Phone, row.Phone)}
		g.Buyer, g.Tickets = cmp.Or(g.Buyer, row.Buyer), append(g.Tickets, row.Tickets...)
	}
	for _, g := range groups {
		g.Reference = fmt.Sprintf("%s %.4x", g.key, sha256.Sum256([]byte(describe(g.Tickets))))
	}
	return groups, nil
}

// describe is the same for the same tickets, in whatever order.
func describe(tickets []booking.Line) string {
	parts := make([]string, len(tickets))
	for i, t := range tickets {
		parts[i] = fmt.Sprintf("%q %q %d", strings.ToUpper(t.Seat), strings.ToLower(t.Name), t.Price)
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

func showsOf(sales []*group) []catalog.ID {
	ids := make([]catalog.ID, len(sales))
	for i, sale := range sales {
		ids[i] = sale.show
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// addSales returns those that were new, and the receivers that have new jobs.
func (r *run) addSales(ctx context.Context, sales []*group) (added []*group, receivers []string, err error) {
	stored, err := r.tx.Imported(ctx, showsOf(sales))
	if err != nil {
		return nil, nil, err
	}
	references := map[string]string{}
	for _, reference := range stored {
		references[reference[:strings.LastIndex(reference, " ")]] = reference
	}
	for _, sale := range sales {
		switch references[sale.key] {
		case "":
			added = append(added, sale)
			r.count(sale)
		case sale.Reference:
			r.report.Bookings.Known++
		default:
			r.problems.Add(sale.source, "this booking was imported with other tickets, which an import cannot change; change it at the counter")
		}
	}
	if added == nil {
		return nil, nil, nil
	}
	command := engine.Command[struct{}]{Shows: showsOf(added), ReadOnly: r.DryRun || len(r.problems) > 0}
	command.DecideAll = func(shows []*rules.Show) (struct{}, error) { return struct{}{}, seat(shows, added) }
	_, receivers, err = engine.DoIn(ctx, r.engine, r.tx.Sales, command)
	return added, receivers, r.gather(err)
}

func (r *run) count(sale *group) {
	r.report.Bookings.Added++
	r.report.Tickets += len(sale.Tickets)
	for _, ticket := range sale.Tickets {
		r.report.Total += ticket.Price
	}
}

// seat goes on after a refusal, so that all are listed at once.
func seat(shows []*rules.Show, sales []*group) (failure error) {
	byID := map[catalog.ID]*rules.Show{}
	for _, show := range shows {
		byID[show.ID] = show
	}
	var problems catalog.Problems
	for _, sale := range sales {
		switch err := byID[sale.show].Import(sale.EarlierSale); {
		case fault.CodeOf(err) != "":
			problems.Add(sale.source, "%v", err)
		case err != nil:
			failure = cmp.Or(failure, err)
		}
	}
	for _, show := range shows {
		failure = cmp.Or(failure, show.BlockSharedSofas())
	}
	return cmp.Or(failure, problems.Err())
}
