// Package door admits the holders of tickets, and keeps a log of every attempt.
package door

import (
	"cmp"
	"context"
	"errors"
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
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Service holds the operations at the door.
type Service struct {
	language *i18n.Language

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
	if scan.Guests < 0 {
		return booking.Entry{}, fault.New(fault.Invalid, "guests must not be negative")
	}
	if _, err := s.ShowStore.Cinema(ctx, cinema); err != nil {
		return booking.Entry{}, err
	}
	found, err := s.Identify(ctx, cinema, scan.Code, s.Now().AddDate(0, 0, -7))
	if err != nil {
		return booking.Entry{}, err
	}
	entry := s.noTicket()
	// Very rarely, two tickets share a short code.
	for _, ticket := range found {
		entry, err = s.admit(ctx, c, cinema, ticket, scan)
		if err != nil {
			return booking.Entry{}, err
		}
		if entry.Verdict == booking.Admitted {
			break
		}
	}
	s.log(ctx, c, cinema, entry)
	return entry, nil
}

// In returns the service with its reasons in a language.
func (s Service) In(l *i18n.Language) *Service {
	s.language = l
	return &s
}

func (s *Service) word(text i18n.Text) string { return text.In(cmp.Or(s.language, i18n.Source)) }

func (s *Service) noTicket() booking.Entry {
	return booking.Entry{Verdict: booking.NoTicket, Reason: s.word(i18n.Message("This is not a ticket of ours. If it was typed, check the code."))}
}

// refusedError is a ticket that is not let in. As an error, it keeps the scan's key from being remembered as that of an admission.
type refusedError struct{ booking.Entry }

func (refusedError) Error() string { return "the ticket is refused" }

func (s *Service) admit(ctx context.Context, c access.Caller, cinema catalog.ID, ticket Ticket, scan booking.Scan) (booking.Entry, error) {
	// The ticket's holder may be told which other cinema it is for.
	c.Cinemas = access.AllCinemas()
	command := access.On(c, ticket.Booking, func(show *rules.Show, b *booking.Booking) (booking.Entry, error) {
		if show.Cinema.ID != cinema {
			return booking.Entry{}, refusedError{s.describe(booking.WrongShow, show.Show, nil, 0)}
		}
		after, verdict, line := show.AdmitScan(b, ticket.Line, scan)
		if after != nil && b.Test && s.Public {
			after, verdict = nil, booking.TestTicket
		}
		if after == nil {
			return booking.Entry{}, refusedError{s.describe(verdict, show.Show, b, line)}
		}
		return s.describe(verdict, show.Show, after, line), nil
	})
	command.Urgent = true
	command.Replay = func(stream *rules.Stream, _ booking.ID) (booking.Entry, error) {
		show := stream.AsShow()
		b, err := show.Booking(ticket.Booking)
		if err != nil {
			return booking.Entry{}, err
		}
		return s.describe(booking.Admitted, show.Show, b, ticket.Line), nil
	}
	entry, err := sales.Do(ctx, s.Sales, c, command, "admit", ticket)
	if refused, ok := errors.AsType[refusedError](err); ok {
		return refused.Entry, nil
	}
	if errors.Is(err, fault.NotFound) { // as after a restore, or a ticket of a test installation with the same keys
		return s.noTicket(), nil
	}
	return entry, err
}

// describe leaves the booking out if that is nil.
func (s *Service) describe(verdict booking.Verdict, show *catalog.Show, b *booking.Booking, line int) booking.Entry {
	if verdict == booking.NoTicket {
		return s.noTicket()
	}
	e := booking.NewEntry(verdict)
	e.Movie, e.Screen, e.StartsAt, e.MinimumAge = show.Movie.Title, show.Screen, show.Start, show.Movie.MinimumAge
	if b != nil {
		e.Booking, e.Seat, e.Type, e.AdmittedAt = b.ID, b.Lines[line].Seat, b.Lines[line].Name, b.Lines[line].AdmittedAt
		e.Test, e.Wheelchair = b.Test, show.IsWheelchairSpace(e.Seat)
		if kind := show.Cinema.TicketType(e.Type); kind != nil {
			e.Proof = kind.Proof
		}
		for _, l := range b.Lines {
			if l.Kind == booking.TicketLine && !l.Cancelled && l.AdmittedAt.IsZero() {
				e.Outside++
			}
		}
		if b.Hire {
			e.Hire, e.Inside = true, sales.TurnoutOf(b).Admitted
		}
	}
	e.Reason = s.word(whyRefused(e, show))
	return e
}

func whyRefused(e booking.Entry, show *catalog.Show) i18n.Text {
	isFor := i18n.Message("This ticket is for %s, at %s.", display.ShortWhen(show.Cinema, show.Start), display.Where(show))
	switch e.ExactVerdict() {
	case booking.AlreadyIn:
		return i18n.Message("This ticket came in at %s.", display.Clock(show.Cinema, e.AdmittedAt))
	case booking.WrongShow:
		return isFor
	case booking.TooEarly:
		return i18n.Join([]i18n.Text{isFor, i18n.Message("It admits from %s.", display.ShortWhen(show.Cinema, rules.DoorsOpen(show)))}, " ")
	case booking.ShowEnded:
		return i18n.Join([]i18n.Text{isFor, i18n.Message("That show has ended.")}, " ")
	case booking.TestTicket:
		return i18n.Message("This ticket was bought with a test payment, so it admits nobody. A real one would have been let in.")
	case booking.TicketCancelled:
		return i18n.Message("This ticket was cancelled or exchanged.")
	}
	return nil
}

// Undo makes a ticket that was admitted by mistake unused again.
func (s *Service) Undo(ctx context.Context, c access.Caller, id booking.ID, seat string) (*booking.Booking, error) {
	type undone struct {
		*booking.Booking
		cinema catalog.ID
	}
	command := access.On(c, id, func(show *rules.Show, b *booking.Booking) (undone, error) {
		b, err := show.UndoAdmission(b, seat)
		return undone{b, show.Cinema.ID}, err
	})
	command.Replay = func(stream *rules.Stream, _ booking.ID) (undone, error) {
		b, err := stream.AsShow().Booking(id)
		return undone{Booking: b}, err
	}
	result, err := sales.Do(ctx, s.Sales, c, command, "undo-admission", id, seat)
	if result.cinema != 0 { // which a replay lacks
		s.log(ctx, c, result.cinema, booking.Entry{Verdict: booking.AdmissionUndone, Booking: id, Seat: seat})
	}
	return result.Booking, err
}

// log does not fail the scan: an admission is among its show's events in any case.
func (s *Service) log(ctx context.Context, c access.Caller, cinema catalog.ID, e booking.Entry) {
	record := doorstore.ScanRecord{At: s.Now(), Staff: c.Staff, Verdict: e.ExactVerdict(), Booking: e.Booking, Seat: e.Seat}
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
