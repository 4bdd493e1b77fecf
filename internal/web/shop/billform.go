package shop

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/web"
)

func (s shop) submitBill(c *web.Call, b *bill) error {
	if !b.open() {
		return c.Redirect(b.Done)
	}
	if err := s.prepareBill(c, b); err != nil {
		return err
	}
	next, refusal := s.actOnBill(c, b)
	switch {
	case refusal == nil:
		return c.Redirect(cmp.Or(next, b.Action))
	case !web.Refused(refusal):
		return refusal
	}
	var err error
	b.Order, err = s.Sales.Order(c.Context(), linkHolder, access.TargetOf(b.Order))
	if err != nil {
		return err
	}
	if !b.open() {
		return c.Redirect(b.Done)
	}
	return s.renderBill(c, b, refusal)
}

// actOnBill does what the button that was pressed says. It returns where the buyer goes next, or "" for the bill again.
func (s shop) actOnBill(c *web.Call, b *bill) (next string, err error) {
	ctx, form := c.Context(), c.PostForm
	switch {
	case form.Has("stop"):
		_, err = s.Payments.Stop(ctx, linkHolder, access.Order(b.ID))
		return "", err
	case form.Has("give-up"):
		return s.giveUp(ctx, b)
	case b.Paying():
		if page := b.OpenPage(); page != nil && form.Has("pay") && shownAmount(c, "total") == page.Amount { // a double click
			return page.URL, nil
		}
		return "", nil
	case form.Has("remove") && b.Basket():
		return s.removeItem(ctx, b, form.Get("remove"))
	case form.Has("take-off"):
		return "", s.takeOffCard(c, b.payer, b.ID)
	}
	b.Method, b.Card.Code = form.Get("method"), strings.TrimSpace(form.Get("gift_card"))
	if b.Basket() {
		if err := s.saveContact(c, b); err != nil {
			return "", err
		}
	}
	if b.Method == "" && len(b.Methods) > 0 {
		b.Method = b.Methods[0].Name
	}
	if b.Via != nil {
		s.rememberPayer(c, b.Via)
	}
	return s.pay(c, b.payer, access.Order(b.ID), b.Method, &b.Card)
}

// pay uses the gift card in a form or, if there is none, starts a payment. It returns the provider's page, if there is one.
func (s shop) pay(c *web.Call, payer access.Caller, target access.Target, provider string, card *giftField) (string, error) {
	checkout := booking.Checkout{Provider: provider, Total: new(shownAmount(c, "total"))}
	if card.Code != "" {
		checkout.Provider, checkout.GiftCard = "", card.Code
	} else if c.PostForm.Has("gift") {
		err := fault.New(fault.Invalid, "give the gift card's code")
		card.Problem = c.Message(err)
		return "", err
	}
	started, err := s.Payments.Start(c.Context(), payer, target, checkout)
	if e, ok := errors.AsType[*fault.Error](err); ok && e.Code == fault.AmountChanged {
		_, total := e.Parts()
		return "", fault.New(e.Code, "your total is now %s: check it, and pay if it is right", total...)
	}
	if card.Code != "" && isFieldError(err) {
		card.Problem = c.Message(err)
	}
	return started.URL, err
}

// shownAmount is what a form's page showed, or else one that no page shows.
func shownAmount(c *web.Call, field string) int64 {
	shown, err := strconv.ParseInt(c.PostForm.Get(field), 10, 64)
	if err != nil {
		return math.MinInt64
	}
	return shown
}

func (s shop) takeOffCard(c *web.Call, payer access.Caller, order booking.ID) error {
	id, err := booking.ParseEntryID(c.PostForm.Get("take-off"))
	if err == nil {
		_, err = s.Sales.ReturnPart(c.Context(), payer, booking.EntryID{Booking: order, Number: id.Number})
	}
	return err
}

func (s shop) saveContact(c *web.Call, b *bill) error {
	typed := booking.Contact{Name: c.PostForm.Get("name"), Email: strings.TrimSpace(c.PostForm.Get("email")), Phone: c.PostForm.Get("phone")}
	b.Typed, b.Newsletter, b.TypedBusiness = typed, c.PostForm.Has("newsletter"), web.BusinessIn(c.PostForm, b.Business)
	if typed.Email == "" && strings.TrimSpace(typed.Phone) == "" {
		return errNoContact
	}
	o, err := s.Sales.ChangeOrder(c.Context(), b.payer, access.Order(b.ID), &booking.OrderRequest{
		Name: &typed.Name, Email: &typed.Email, Phone: &typed.Phone, Language: &c.Language.Tag, Business: b.TypedBusiness,
	})
	if err != nil {
		return err
	}
	return s.remember(c, o.Contact)
}

// giveUp releases all that is not paid for. If it was paid for a moment ago, the buyer sees what they have bought instead.
func (s shop) giveUp(ctx context.Context, b *bill) (string, error) {
	if b.AwaitsProvider() {
		s.Payments.Refresh(ctx, b.Order)
	}
	if _, err := s.Sales.CancelOrder(ctx, linkHolder, b.ID, booking.OrderCancellation{HoldOnly: true}); err != nil {
		return "", err
	}
	switch hold := b.Exchange(); {
	case b.Basket():
		return "/basket", nil
	case hold != nil:
		return s.Tickets.Path(hold.Replaces), nil
	}
	return b.Done, nil
}

// CardMark names a gift card by its place and its content, so that a second click or an old tab removes no other.
func (b *bill) CardMark(i int) string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, i, b.Cards())))
}

// removeItem takes a hold, a gift card or a membership out of a basket.
func (s shop) removeItem(ctx context.Context, b *bill, item string) (_ string, err error) {
	if name, found := strings.CutPrefix(item, "membership "); found && slices.Contains(b.Memberships(), name) {
		if len(b.Bookings)+len(b.Lines) == 1 {
			return s.giveUp(ctx, b)
		}
		_, err = s.Sales.SetMembership(ctx, b.payer, b.ID, name, false)
	}
	for i, card := range b.Cards() {
		if b.CardMark(i) != item {
			continue
		}
		if len(b.Bookings)+len(b.Lines) == 1 {
			return s.giveUp(ctx, b)
		}
		_, err = s.Sales.RemoveGiftCard(ctx, b.payer, b.ID, card)
	}
	for _, hold := range b.Bookings {
		if hold.ID.String() != item {
			continue
		}
		if len(b.Bookings)+len(b.Lines) == 1 {
			return s.giveUp(ctx, b)
		}
		_, err = s.Sales.Cancel(ctx, linkHolder, hold.ID, booking.Cancellation{HoldOnly: true})
	}
	return "", err
}
