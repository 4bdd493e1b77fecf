// Package movein takes over an earlier system's customers, points, memberships and advance sales, in one transaction.
package movein

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/engine"
	"github.com/usher-cinema/usher/internal/sell/members"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/memberstore"
	"github.com/usher-cinema/usher/internal/store/moveinstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// The most that one import takes.
const (
	MaxRows    = 50_000
	MaxTickets = 200_000
)

// Records is what an earlier system's files say. Addresses and numbers have their stored spelling.
type Records struct {
	People []Person
	Sales  []Sale
	// Notes say what was passed over, and Problems what was wrong with the rows that are left out.
	Notes    []string
	Wordings i18n.Wordings
	Problems catalog.Problems
}

// Options say how to import.
type Options struct{ DryRun, SendTickets bool }

// Service holds the operation.
type Service struct {
	store   moveinstore.Queries
	engine  *engine.Engine
	members *members.Service
	// secret keys the digests by which sales without a number are known again.
	secret access.SigningKey
}

// New needs only a store and an engine, so that a command can import beside a running server.
func New(ctx context.Context, st *store.Store, e *engine.Engine) (*Service, error) {
	secret, err := st.Secret(ctx, "buyers")
	granting := &members.Service{Store: memberstore.New(st), ShowStore: showstore.New(st), Now: e.Now}
	return &Service{moveinstore.New(st), e, granting, secret}, err
}

// run is one import.
type run struct {
	*Service
	Options
	cinema   *catalog.Cinema
	tx       moveinstore.Tx
	report   booking.MovedIn
	problems catalog.Problems
}

// Import stores all of the records or none. What was imported before is left as it now is.
// What is wrong comes back as [catalog.Problems].
func (s *Service) Import(ctx context.Context, c access.Caller, cinema *catalog.Cinema, records Records, o Options) (booking.MovedIn, error) {
	if err := c.Cinemas.Check(cinema.ID); err != nil {
		return booking.MovedIn{}, err
	}
	if len(records.People) > 0 && !c.Cinemas.All() {
		return booking.MovedIn{}, fault.New(fault.Forbidden, "customers belong to every cinema, so only sold tickets can be imported for just some")
	}
	r := &run{
		Service: s, Options: o, cinema: cinema, problems: slices.Clone(records.Problems),
		report: booking.MovedIn{
			Currency: cinema.Currency, Notes: slices.Clone(records.Notes), Wordings: maps.Clone(records.Wordings), DryRun: o.DryRun,
		},
	}
	sales, err := r.groupSales(ctx, records.Sales)
	if err != nil {
		return booking.MovedIn{}, err
	}
	var receivers []string
	err = s.store.Write(ctx, cinema.ID, func(tx moveinstore.Tx) error {
		r.tx = tx
		// In the order of locking: the heads of shows, allowances, and then customers.
		sales, receivers, err = r.addSales(ctx, sales)
		if err != nil {
			return err
		}
		if err := r.addPeople(ctx, c, records.People, sales); err != nil {
			return err
		}
		if err := r.problems.Err(); err != nil || !o.DryRun {
			return err
		}
		return sqldb.ErrRollback
	})
	if err != nil {
		return booking.MovedIn{}, err
	}
	for _, receiver := range receivers {
		s.engine.Wake(receiver)
	}
	return r.report, nil
}

// gather adds the problems that an error lists to those of the import, and returns any other error.
func (r *run) gather(err error) error {
	if problems, listed := errors.AsType[catalog.Problems](err); listed {
		r.problems = append(r.problems, problems...)
		return nil
	}
	return err
}

// remark is something to say of many rows, which is said once, at the first.
type remark struct {
	first string
	count int
}

func (m *remark) add(source string) { m.first, m.count = cmp.Or(m.first, source), m.count+1 }

func (r *run) note(m remark, message string) {
	if m.count == 0 {
		return
	}
	text := i18n.Message(message)
	if m.count > 1 {
		text = i18n.Message("%s (and so on, in %d rows)", text, m.count)
	}
	r.report.Notes = append(r.report.Notes, r.report.Wordings.Keep(i18n.Message("%s: %s", m.first, text)))
}
