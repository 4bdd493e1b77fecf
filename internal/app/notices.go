package app

import (
	"context"
	"slices"
	"sync"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/private"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/notify"
)

func (a *App) addLinkAndFiles(ctx context.Context, n *notify.Notice) {
	private.Of(n).Languages = a.buyersLanguage
	if n.Order != nil {
		order := n.Order.ID
		n.Documents = sync.OnceValue(func() []booking.Document { return a.DocumentsIfReady(ctx, order) })
	}
	if n.Order != nil && !n.Order.Lone() && n.GiftCard() == nil {
		n.OrderLink, n.OrderLinkKey = a.Tickets.OrderLink(n.Order.ID), a.Tickets.OrderKey(n.Order.ID)
	}
	switch {
	case n.Booking != nil:
		a.addBookingFiles(n)
	case n.Party != nil && a.PublicURL != "":
		n.Link, n.LinkKey = a.PublicURL+a.Tickets.PartyPath(n.Party.ID), a.Tickets.PartyKey(n.Party.ID)
	case n.GiftCard() != nil:
		alone := &booking.Order{Test: n.Order.Test, GiftCards: []booking.GiftCard{*n.GiftCard()}}
		n.Files = func() ([]notify.File, error) { return a.Tickets.OrderAttachments(n.Cinema, alone, nil) }
	case n.Order != nil && n.Order.Status == booking.Confirmed:
		n.Files = func() ([]notify.File, error) {
			return a.Tickets.OrderAttachments(n.Cinema, n.Order, entriesOf(n), n.Documents()...)
		}
	}
}

func (a *App) addBookingFiles(n *notify.Notice) {
	n.Link, n.LinkKey = a.Tickets.Link(n.Booking.ID), a.Tickets.Key(n.Booking.ID)
	entry := tickets.Entry{Show: n.Show, Booking: n.Booking, ShowCancelled: n.ShowCancelled, RevisedAt: n.Event.At}
	if n.Booking.HadTickets() {
		n.Calendar = func() notify.File { return a.Tickets.Calendar(entry) }
	}
	if n.HasTickets() {
		n.Files = func() ([]notify.File, error) { return a.Tickets.Attachments(entry, n.Documents()...) }
	}
}

// entriesOf has an order's bookings with valid tickets, and the one that the event has ended by an exchange.
func entriesOf(n *notify.Notice) (entries []tickets.Entry) {
	for i, b := range n.Order.Bookings {
		valid := b.Status == booking.Confirmed && !slices.Contains(n.CancelledShows, b.Show)
		if valid || b.Exchanged() && b.ExchangedFor == n.Event.Replacement {
			entries = append(entries, tickets.Entry{Show: n.Shows[i], Booking: b, RevisedAt: n.Event.At})
		}
	}
	return entries
}
