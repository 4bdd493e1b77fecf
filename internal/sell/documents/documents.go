// Package documents numbers and finds invoices and credit notes. The rules draft them, in the commit of their sale or refund.
package documents

import (
	"context"
	"errors"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/documentstore"
	"github.com/usher-cinema/usher/internal/store/groupcommit"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/notify"
)

// Service holds the operations. Its callers check who may see an order.
type Service struct {
	store documentstore.Queries
	// turns are how far each caller needs the queue numbered.
	turns *groupcommit.Group[int64]
}

// New returns the documents of a store.
func New(st *store.Store) *Service {
	s := &Service{store: documentstore.New(st)}
	s.turns = groupcommit.New(s.numberAll)
	return s
}

// Number numbers all that was committed before the call.
func (s *Service) Number(ctx context.Context) error {
	turn, err := s.store.LastQueued(ctx)
	if err != nil {
		return err
	}
	return s.numberUpTo(ctx, turn)
}

func (s *Service) numberUpTo(ctx context.Context, turn int64) error {
	if turn == 0 {
		return nil
	}
	return s.turns.Do(ctx, turn)
}

func (s *Service) numberAll(ctx context.Context, turns []int64) (err error) {
	for more := true; more && err == nil; {
		more, err = s.store.Number(ctx, slices.Max(turns))
	}
	if errors.Is(err, sqldb.ErrContended) {
		return fault.New(fault.Unavailable, "the latest invoices could not be numbered yet; try again").Because(err)
	}
	return err
}

// Of returns an order's documents, oldest first. If one of them still waits for its number, it gets it now.
func (s *Service) Of(ctx context.Context, order booking.ID) ([]booking.Document, error) {
	documents, turn, err := s.store.OfOrder(ctx, order)
	if turn == 0 || err != nil {
		return documents, err
	}
	if err := s.numberUpTo(ctx, turn); err != nil {
		return nil, err
	}
	return s.store.OfOrders(ctx, order)
}

// OfAll is Of for many orders.
func (s *Service) OfAll(ctx context.Context, orders []booking.ID) ([]booking.Document, error) {
	if err := s.Number(ctx); err != nil {
		return nil, err
	}
	return s.store.OfOrders(ctx, orders...)
}

// PDF makes that of the one of some documents that has a number.
func PDF(documents []booking.Document, number string) (notify.File, error) {
	for i := range documents {
		if documents[i].Number == number {
			return tickets.DocumentFile(&documents[i])
		}
	}
	return notify.File{}, fault.New(fault.NotFound, "this order has no invoice or credit note %.20q", number)
}
