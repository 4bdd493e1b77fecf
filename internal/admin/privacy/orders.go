package privacy

import (
	"cmp"
	"context"
	"slices"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/rules"
)

// readOrders adds the orders that the person has bought, and of others' orders only the gift cards that are for them.
func (s *Service) readOrders(ctx context.Context, f *personRecords) error {
	slices.SortFunc(f.orderIDs, func(a, b booking.ID) int { return cmp.Or(cmp.Compare(b.Number, a.Number), cmp.Compare(a.Show, b.Show)) })
	f.orderIDs = slices.Compact(f.orderIDs)
	found, err := s.PrivacyStore.Orders(ctx, f.orderIDs)
	if err != nil {
		return err
	}
	for _, stored := range found {
		switch o, cinema := stored.Order, stored.Cinema; {
		case o == nil: // pruned since the search
		case rules.BoughtBy(o, f.who):
			f.addOrder(o, cinema)
		default:
			f.addGifts(o, cinema)
		}
	}
	return nil
}

// addOrder leaves out the codes of gift cards, which are money and nobody's data.
func (f *personRecords) addOrder(o *booking.Order, cinema *catalog.Cinema) {
	o.Buyer = f.addReferences(o.Buyer, o.Contact)
	for _, b := range o.Bookings {
		b.Buyer = f.addReferences(b.Buyer, b.Contact)
	}
	for _, line := range o.Lines {
		if line.GiftCard != nil {
			line.GiftCard.Code = ""
		}
	}
	rules.TallyOrder(o)
	// The API describes these as lists, and never as null.
	o.Bookings, o.Lines = append([]*booking.Booking{}, o.Bookings...), append([]booking.Line{}, o.Lines...)
	o.Payments, o.Refunds = append([]booking.Payment{}, o.Payments...), append([]booking.Refund{}, o.Refunds...)
	f.Orders = append(f.Orders, booking.PersonalOrder{Cinema: cinema.Name, Order: o, InUse: rules.OrderInUse(o, f.ExportedAt)})
}

func (f *personRecords) addGifts(o *booking.Order, cinema *catalog.Cinema) {
	for _, line := range o.Lines {
		if card := line.GiftCard; rules.IsFor(card, f.who) {
			f.GiftCards = append(f.GiftCards, booking.PersonalGiftCard{
				Cinema: cinema.Name, CreatedAt: o.CreatedAt, Amount: card.Amount, Currency: o.Currency, Recipient: card.Recipient,
			})
		}
	}
}

// eraseOrders passes over those that went with one of their bookings, since they no longer name the person.
func (s *Service) eraseOrders(ctx context.Context, f *personRecords) error {
	return eraseEach(ctx, s.Engine, f.orderIDs, func(id booking.ID) access.OrderCommand {
		return access.OnOrder(access.System(), access.Order(id), func(o *rules.Order) error { return o.Erase(f.who) })
	})
}
