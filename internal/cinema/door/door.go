// Package door admits the holders of tickets, and keeps a log of every attempt.
package door

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/store/doorstore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/text/display"
)

// Service holds the operations at the door.
type Service struct {
	Sales     *sales.Service
	DoorStore doorstore.Queries
	ShowStore showstore.Queries
	Tickets   *tickets.Issuer
	Now       func() time.Time
	Logger    *slog.Logger
	// Public is set on a server that other machines reach, whose doors let no test ticket in.
	Public bool
}

// Scan judges a code at one of a cinema's doors. A refusal is an answer, and no error.
// A scan that is repeated with its idempotency key is admitted again, and counts once.
func (s *Service) Scan(ctx context.Context, c access.Caller, cinema catalog.ID, scan booking.Scan) (booking.Entry, error) {
	if err := c.Cinemas.Check(cinema); err != nil {
		return booking.Entry{}, err
	}
	if _, err := s.ShowStore.Cinema(ctx, cinema); err != nil {
		return booking.Entry{}, err
	}
	found, err := s.Identify(ctx, cinema, scan.Code, s.Now().AddDate(0, 0, -7))
	if err != nil {
		return booking.Entry{}, err
	}
	entry := booking.Entry{Verdict: booking.NoTicket, Reason: noTicket}
	// Very rarely, two tickets share a short code.
	for _, ticket := range found {
		if entry, err = s.admit(ctx, c, cinema, ticket, scan.Show); err != nil {
			return booking.Entry{}, err
		}
		if entry.Verdict == booking.Admitted {
			break
		}
	}
	s.log(ctx, c, cinema, entry)
	return entry, nil
}

const noTicket = "This is not a ticket of ours. If it was typed, check the code."

// errRefused keeps a refused scan's key from being remembered as that of an admission.
var errRefused = errors.New("the ticket is refused")

func (s *Service) admit(ctx context.Context, c access.Caller, cinema catalog.ID, ticket Ticket, door catalog.ID) (entry booking.Entry, err error) {
	// The ticket's holder may be told which other cinema it is for.
	c.Cinemas = access.AllCinemas()
	command := c.On(ticket.Booking, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		if show.Cinema.ID != cinema {
			entry = describe(booking.WrongShow, show.Show, nil, 0)
			return nil, errRefused
		}
		after, verdict := show.Admit(b, ticket.Line, door)
		if after != nil && b.Test && s.Public {
			after, verdict = nil, booking.TestTicket
		}
		if after == nil {
			entry = describe(verdict, show.Show, b, ticket.Line)
			return nil, errRefused
		}
		entry = describe(verdict, show.Show, after, ticket.Line)
		return after, nil
	})
	command.Urgent = true
	command.Replay = func(show *rules.Show, id booking.ID) (*booking.Booking, error) {
		b, err := show.Booking(id)
		if err == nil {
			entry = describe(booking.Admitted, show.Show, b, ticket.Line)
		}
		return b, err
	}
	switch _, err := s.Sales.Act(ctx, c, command, "admit", ticket); {
	case errors.Is(err, fault.NotFound): // as after a restore, or a ticket of a test installation with the same keys
		return booking.Entry{Verdict: booking.NoTicket, Reason: noTicket}, nil
	case err != nil && !errors.Is(err, errRefused):
		return booking.Entry{}, err
	}
	return entry, nil
}

// describe leaves the booking out if that is nil.
func describe(verdict booking.Verdict, show *catalog.Show, b *booking.Booking, line int) booking.Entry {
	if verdict == booking.NoTicket {
		return booking.Entry{Verdict: verdict, Reason: noTicket}
	}
	e := booking.Entry{Verdict: verdict, Movie: show.Movie.Title, Screen: show.Screen, StartsAt: show.Start}
	if b != nil {
		e.Booking, e.Seat, e.Type, e.AdmittedAt = b.ID, b.Lines[line].Seat, b.Lines[line].Name, b.Lines[line].AdmittedAt
		e.Test, e.Wheelchair = b.Test, show.IsWheelchairSpace(e.Seat)
		for _, l := range b.Lines {
			if l.Kind == booking.TicketLine && !l.Cancelled && l.AdmittedAt.IsZero() {
				e.Outside++
			}
		}
	}
	isFor := fmt.Sprintf("This ticket is for %s, at %s.", display.ShortWhen(show.Cinema, show.Start), display.Where(show))
	switch verdict {
	case booking.AlreadyIn:
		e.Reason = fmt.Sprintf("This ticket came in at %s.", display.Clock(show.Cinema, e.AdmittedAt))
	case booking.WrongShow:
		e.Reason = isFor
	case booking.TooEarly:
		e.Reason = fmt.Sprintf("%s It admits from %s.", isFor, display.ShortWhen(show.Cinema, rules.DoorsOpen(show)))
	case booking.ShowEnded:
		e.Reason = isFor + " That show has ended."
	case booking.TestTicket:
		e.Reason = "This ticket was bought with a test payment, so it admits nobody. A real one would have been let in."
	case booking.TicketCancelled:
		e.Reason = "This ticket was cancelled or exchanged."
	}
	return e
}

// Undo makes a ticket that was admitted by mistake unused again.
func (s *Service) Undo(ctx context.Context, c access.Caller, id booking.ID, seat string) (*booking.Booking, error) {
	var cinema catalog.ID
	b, err := s.Sales.Act(ctx, c, c.On(id, func(show *rules.Show, b *booking.Booking) (*booking.Booking, error) {
		cinema = show.Cinema.ID
		return show.UndoAdmission(b, seat)
	}), "undo-admission", id, seat)
	if err == nil && cinema != 0 {
		s.log(ctx, c, cinema, booking.Entry{Verdict: booking.AdmissionUndone, Booking: id, Seat: seat})
	}
	return b, err
}

// log does not hold up a queue at the door: an admission is among its show's events in any case.
func (s *Service) log(ctx context.Context, c access.Caller, cinema catalog.ID, e booking.Entry) {
	record := doorstore.ScanRecord{At: s.Now(), Staff: c.Staff, Verdict: e.Verdict, Booking: e.Booking, Seat: e.Seat}
	if err := s.DoorStore.AddScan(context.WithoutCancel(ctx), cinema, record); err != nil {
		s.Logger.Error("could not log a scan", "error", err)
	}
}

// Scans lists a cinema's latest scans before an instant, the newest first.
func (s *Service) Scans(ctx context.Context, cinema catalog.ID, before time.Time, limit int) ([]doorstore.ScanRecord, error) {
	return s.DoorStore.Scans(ctx, cinema, before, limit)
}

// ScanRecord is one attempt at a door.
type ScanRecord = doorstore.ScanRecord
