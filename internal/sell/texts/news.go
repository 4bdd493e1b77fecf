package texts

import (
	"context"
	"errors"
	"fmt"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/sell/messages"
	"github.com/usher-cinema/usher/internal/store/textstore"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/sms"
)

// Metered is an observer whose texts about unpaid and free bookings are counted.
type Metered struct {
	*sms.Observer
	Texts *Service
}

// ObserveFrom is Observe for an event that a network has caused, if that is known.
func (m Metered) ObserveFrom(ctx context.Context, n notify.Notice, client string) error {
	text, deserved := m.Compose(n)
	if !deserved {
		return nil
	}
	if messages.IsUnpaid(n) {
		if err := m.Texts.countNews(ctx, n, m.Texts.newsBounds(m.Limits(), n, client)); err != nil {
			return err
		}
	}
	return m.Send(ctx, text)
}

// newsBounds count what a number's owner books apart from what others book in its name.
// The latter get half of the total, so that a rush of abandoned payments leaves room for codes.
func (s *Service) newsBounds(limits sms.Limits, n notify.Notice, client string) []bound {
	phone := n.Contact().Phone
	own := names.RefPhone(messages.BuyerOf(n)) == phone
	bounds := sharedBounds(limits, phone, client, own, messages.CinemaOf(n))
	if own {
		return append(bounds, s.numberBound("own news", phone, limits.PerNumber))
	}
	news := bound{"news", (limits.Total + 1) / 2, "no text was sent, since unpaid bookings have had their share of the total: try again in %s"}
	return append(bounds, news, s.numberBound("news", phone, limits.PerNumber))
}

// countNews counts a notice once, however often it is tried, and leaves a mark from which its page can tell the outcome.
func (s *Service) countNews(ctx context.Context, n notify.Notice, bounds []bound) error {
	var refusal error
	err := s.Store.Write(ctx, func(tx textstore.Tx) error {
		refusal = nil
		counted := bound{counter: "notice " + n.ID()}
		if done, err := s.hasCounted(ctx, tx.Counts, counted.counter, 1); done || err != nil {
			return err
		}
		switch err := s.check(ctx, tx.Counts, bounds...); {
		case errors.Is(err, fault.RateLimited):
			refusal = fmt.Errorf("%w: %w", notify.ErrUndeliverable, err)
			return s.count(ctx, tx, bound{counter: "refused " + subjectOf(n)})
		case err != nil:
			return err
		}
		return s.count(ctx, tx, append(bounds, counted, bound{counter: "sent " + subjectOf(n)})...)
	})
	return errors.Join(err, refusal)
}

// subjectOf names what a notice is about, in its present state.
func subjectOf(n notify.Notice) string {
	switch {
	case n.Order != nil && (n.Booking == nil || !n.Order.Lone()):
		return fmt.Sprint(n.Order.ID, " ", n.Order.Status)
	case n.Booking != nil:
		return fmt.Sprint(n.Booking.Order, " ", n.Booking.Status)
	}
	return n.Party.ID.String()
}

// Allows reports whether a notice's number is one that may be texted, whatever has been counted.
func (s *Service) Allows(n notify.Notice) bool {
	var limits sms.Limits
	if observer := s.Observer(); observer != nil {
		limits = observer.Limits()
	}
	return !messages.IsUnpaid(n) || limits.Allows(n.Contact().Phone, messages.CinemaOf(n))
}

// Withholds reports whether the limits have kept back the news of a booking, an order or a party, or would now.
// It is for a page, which promises nothing if that cannot be told.
func (s *Service) Withholds(ctx context.Context, n notify.Notice, client string) bool {
	observer := s.Observer()
	if observer == nil || !messages.IsUnpaid(n) || !s.Allows(n) {
		return !s.Allows(n)
	}
	counts := s.Store.Counts()
	if sent, err := s.hasCounted(ctx, counts, "sent "+subjectOf(n), 1); sent || err != nil {
		return !sent
	}
	if refused, err := s.hasCounted(ctx, counts, "refused "+subjectOf(n), 1); refused || err != nil {
		return true
	}
	return s.check(ctx, counts, s.newsBounds(observer.Limits(), n, client)...) != nil
}
