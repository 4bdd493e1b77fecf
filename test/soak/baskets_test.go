//go:build linux

package soak

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

// cardAmount is less than one basket costs.
const cardAmount = 3 * seatPrice / 2

var errCardWrong = errors.New("a gift card has paid more than it had, or its balance is wrong")

// sharedCard is a gift card, and the baskets that it was offered for, each as it was last acknowledged.
type sharedCard struct {
	code    string
	baskets [2]booking.Order
}

func (s *site) isBasket(id booking.ID) bool {
	return slices.ContainsFunc(s.cards, func(c *sharedCard) bool { return c.baskets[0].ID == id || c.baskets[1].ID == id })
}

func (s *site) placeOrder(r booking.OrderRequest, o *booking.Order) bool {
	return s.post("/v1/orders", struct {
		Cinema catalog.ID `json:"cinema"`
		booking.OrderRequest
	}{s.palace, r}, o)
}

// shareCard buys a gift card, which two buyers then spend at once on baskets over the same shows in opposite order.
func (s *site) shareCard(here, there catalog.ID) {
	var sold booking.Order
	paid := map[string]booking.Report{"payment": {ID: rand.Text(), Status: booking.PaymentSuccess, Amount: cardAmount}}
	if !s.placeOrder(booking.OrderRequest{GiftCards: []int64{cardAmount}}, &sold) || !s.post("/v1/orders/"+sold.ID.String()+"/confirm", paid, &sold) {
		return
	}
	card := &sharedCard{code: sold.GiftCards[0].Code}
	s.cards = append(s.cards, card)
	var buyers sync.WaitGroup
	buyers.Go(func() { s.buyBasket(card.code, &card.baskets[0], here, there) })
	s.buyBasket(card.code, &card.baskets[1], there, here)
	buyers.Wait()
}

// buyBasket pays by the card as far as it goes, and the rest through the provider. It then exchanges one seat, and cancels the other.
func (s *site) buyBasket(code string, o *booking.Order, shows ...catalog.ID) {
	var holds []booking.ID
	for _, show := range shows {
		var hold struct{ ID booking.ID }
		if !s.post(fmt.Sprintf("/v1/shows/%s/bookings", show), &booking.Request{Count: 1}, &hold) {
			return
		}
		holds = append(holds, hold.ID)
	}
	if !s.placeOrder(booking.OrderRequest{Bookings: holds}, o) {
		return
	}
	path := "/v1/orders/" + o.ID.String() + "/payments"
	var byCard, started booking.Started
	if s.post(path, booking.Checkout{GiftCard: code}, &byCard, fault.GiftCardRefused) {
		*o = *byCard.Order
	}
	if !s.post(path, nil, &started, fault.ProviderFailed) {
		return
	}
	if err := s.provider.Pay(started.URL); err != nil {
		s.t.Errorf("the page of %s: %v", o.ID, err)
	}
	var checked booking.Order
	if s.post(path+"/check", nil, &checked) {
		*o = checked
	}
	// If Usher has yet to hear of the money, the exchange is refused and the cancellation takes a hold out of the basket.
	s.post("/v1/bookings/"+holds[0].String()+"/exchange", booking.Swap{Show: shows[1]}, new(any), fault.NotPaid)
	s.post("/v1/bookings/"+holds[1].String()+"/cancel", nil, new(any))
}

// basketAgrees reports whether an attempt is as the provider has it, and the order keeps just what its tickets cost.
func basketAgrees(o *booking.Order, attempt booking.EntryID, books fakepay.Books) bool {
	var worth int64
	for _, b := range o.Bookings {
		if b.Status == booking.Confirmed {
			worth += seatPrice
		}
	}
	var ours fakepay.Books
	if p := o.Payment(attempt); p != nil && p.Status == booking.PaymentSuccess {
		ours.Received, ours.Refunded = p.Amount, p.Amount-o.Refundable(p)
	}
	return books.Received == ours.Received && books.Refunded == ours.Refunded && o.RefundDue == 0 && o.Kept() == worth
}

// checkCards reads every basket and gift card again, and counts what came of them. The money must be settled.
func (s *site) checkCards(seen traffic) error {
	for _, card := range s.cards {
		var spent int64
		for _, was := range card.baskets {
			var now booking.Order
			if s.insist(request{method: "GET", path: "/v1/orders/" + was.ID.String()}, &now) != done || !follows(&now, &was) {
				return fmt.Errorf("%w: the basket %+v is now %+v", errSaleLost, was, now)
			}
			for _, p := range now.Payments {
				if p.Provider == booking.Gift {
					spent += now.Refundable(&p)
					seen[cardPayments]++
				}
			}
			if now.WasConfirmed() {
				seen[baskets]++
			}
			if slices.ContainsFunc(now.Bookings, (*booking.Booking).Exchanged) {
				seen[exchanges]++
			}
		}
		var left struct{ Balance int64 }
		outcome := s.insist(request{method: "POST", path: "/v1/gift-cards/check", body: map[string]string{"code": card.code}}, &left)
		if outcome != done || spent > cardAmount || left.Balance != cardAmount-spent {
			return fmt.Errorf("%w: %d is spent of %d, and %d is left (%w)", errCardWrong, spent, cardAmount, left.Balance, outcome)
		}
	}
	return nil
}

// follows reports whether an order still has the money and the confirmation that it had.
func follows(now, was *booking.Order) bool {
	lost := func(p booking.Payment) bool {
		kept := now.Payment(p.ID)
		return p.Status == booking.PaymentSuccess && (kept == nil || kept.Status != p.Status || kept.Amount != p.Amount)
	}
	return !slices.ContainsFunc(was.Payments, lost) && (now.WasConfirmed() || !was.WasConfirmed())
}
