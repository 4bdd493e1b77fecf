package shop

import (
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/web"
)

var giftCardsPage, giftCardPage = newPage("giftcards"), newPage("giftcard")

type giftCardsView struct {
	// Sellers are the cinemas that sell gift cards online.
	Sellers []*catalog.Cinema
	// Code was typed. Balance is its card's, or else there is a Problem.
	Code, Balance, Problem string
	Frozen, Test           bool
}

func (s shop) giftCards(c *web.Call) error { return s.renderGiftCards(c, giftCardsView{}, nil) }

// checkGiftCard takes a POST, so that no code gets into a log or a browser's history.
func (s shop) checkGiftCard(c *web.Call) error {
	view := giftCardsView{Code: strings.TrimSpace(c.PostForm.Get("code"))}
	card, err := s.GiftCards.Check(c.Context(), access.Public(c.Client()), view.Code)
	if web.Refused(err) {
		return s.renderGiftCards(c, view, err)
	}
	if err != nil {
		return err
	}
	cinemas, err := s.Search.RecentCinemas(c.Context(), "")
	if err != nil {
		return err
	}
	var locale string
	if i := slices.IndexFunc(cinemas, func(c *catalog.Cinema) bool { return c.Currency == card.Currency }); i >= 0 {
		locale = cinemas[i].Locale
	}
	view.Balance, view.Frozen, view.Test = catalog.FormatMoney(card.Balance, card.Currency, locale), card.Frozen, card.Test
	return s.renderGiftCards(c, view, nil)
}

func (s shop) renderGiftCards(c *web.Call, view giftCardsView, problem error) error {
	cinemas, err := s.Search.RecentCinemas(c.Context(), "")
	if err != nil {
		return err
	}
	view.Sellers = slices.DeleteFunc(cinemas, func(cinema *catalog.Cinema) bool {
		return len(cinema.GiftCards) == 0 || !s.paysOnline(c, cinema)
	})
	status, message := c.Explain(problem)
	view.Problem = message
	return c.Render(status, giftCardsPage, view)
}

// paysOnline reports whether the visitor has a way to pay a cinema now.
func (s shop) paysOnline(c *web.Call, cinema *catalog.Cinema) bool {
	payer := access.Public(c.Client())
	payer.Staff, _ = s.tester(c, cinema) // one who cannot be checked is the public
	return s.onlineMethods(payer, cinema) != nil
}

// giftForm buys a gift card. What was typed stays in it.
type giftForm struct {
	Cinema *catalog.Cinema
	// Amount is the suggestion that was chosen, unless an Other was typed.
	Amount int64
	Other  string
	booking.Recipient
	CanMail bool
	Problem string
}

// Least and Most bound the amount.
func (f *giftForm) Least() int64 { return slices.Min(f.Cinema.GiftCards) }
func (f *giftForm) Most() int64  { return slices.Max(f.Cinema.GiftCards) }

func (s shop) loadGiftForm(c *web.Call) (*giftForm, error) {
	cinema, err := s.cinemaOfPath(c)
	if err != nil {
		return nil, err
	}
	c.AtCinema(cinema)
	if len(cinema.GiftCards) == 0 || !s.paysOnline(c, cinema) {
		return nil, fault.New(fault.Invalid, "%s does not sell gift cards online", cinema.Name)
	}
	return &giftForm{Cinema: cinema, Amount: cinema.GiftCards[0], CanMail: s.Channels().Email}, nil
}

func (s shop) giftCardForm(c *web.Call, f *giftForm) error { return s.renderGiftForm(c, f, nil) }

func (s shop) renderGiftForm(c *web.Call, f *giftForm, problem error) error {
	if _, err := s.visitorOrNewGuest(c); err != nil {
		return err
	}
	status, message := c.Explain(problem)
	f.Problem = message
	return c.Render(status, giftCardPage, f)
}

func (s shop) addGiftCard(c *web.Call, f *giftForm) error {
	form := c.PostForm
	f.Amount, f.Other = shownAmount(c, "amount"), strings.TrimSpace(form.Get("other"))
	f.Recipient = booking.Recipient{Name: form.Get("name"), Email: strings.TrimSpace(form.Get("email")), Message: form.Get("message")}
	basket, err := s.putGiftCardInBasket(c, f)
	if web.Refused(err) {
		return s.renderGiftForm(c, f, err)
	}
	if err != nil {
		return err
	}
	s.keepBasket(c, basket)
	return c.Redirect(s.billPath(basket.ID))
}

func (s shop) putGiftCardInBasket(c *web.Call, f *giftForm) (_ *sales.Order, err error) {
	card := booking.GiftCard{Amount: f.Amount, Recipient: f.Recipient}
	if f.Other != "" {
		card.Amount, err = amounts.Parse(f.Other, f.Cinema.Currency, f.Cinema.Locale)
		if err != nil {
			return nil, fault.New(fault.Invalid, "%.40q is not an amount in %s", f.Other, f.Cinema.Currency)
		}
	}
	v, err := s.visitor(c)
	if err != nil {
		return nil, err
	}
	if v.buyer() == "" {
		return nil, fault.New(fault.Invalid, "we need a cookie to know that the basket is yours: allow cookies for this site, and try again")
	}
	basket, err := s.basket(c, v)
	if err != nil {
		return nil, err
	}
	if basket == nil {
		return s.Sales.Place(c.Context(), v.caller(v.buyer()), f.Cinema.ID, sales.GiftCardRequest(card))
	}
	if err := checkOpen(basket, f.Cinema); err != nil {
		return nil, err
	}
	return s.Sales.AddGiftCard(c.Context(), v.caller(basket.Buyer), basket.ID, card)
}
