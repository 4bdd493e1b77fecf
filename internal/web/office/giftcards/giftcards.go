// Package giftcards is the office's pages for gift cards. The counter sells them, and takes them in payment.
//
// A code is money, so it is in no address and no log. A card's page goes by a digest of it.
package giftcards

import (
	"embed"
	"errors"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/sell/giftcards"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const path = "/office/cinemas/{cinema}/gift-cards"

//go:embed pages
var templates embed.FS

var (
	newPage             = office.Pages(templates)
	indexPage, cardPage = newPage("index"), newPage("card")
)

type pages struct{ *app.App }

// Routes lists the pages.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	return slices.Concat(office.ForRole(staff.Cashier, []office.Route{
		{Pattern: "GET " + path, Menu: "Gift cards", Handle: office.Fresh(p.index)},
		{Pattern: "POST " + path, Action: "Look up a gift card", Handle: p.find},
		{Pattern: "GET " + path + "/{card}", Handle: office.View(cardPage, p.card)},
		{Pattern: "POST " + path + "/{card}/freeze", Action: "Freeze a gift card", Handle: p.setFrozen(true)},
	}), office.ForRole(staff.Manager, []office.Route{
		{Pattern: "POST " + path + "/{card}/unfreeze", Action: "Unfreeze a gift card", Handle: p.setFrozen(false)},
		{Pattern: "POST " + path + "/{card}/print", Action: "Print a gift card", Handle: p.print},
		{Pattern: "POST " + path + "/issue", Action: "Issue a gift card", Handle: p.issue},
		{Pattern: "GET " + path + "/import", Handle: func(c *office.Call) error { return c.Page(importPage, importView{frame: newFrame(c)}) }},
		{Pattern: "POST " + path + "/import/preview", Unlogged: true, Handle: p.previewImport},
		{Pattern: "POST " + path + "/import", Action: "Import gift cards", Handle: p.runImport},
		{Pattern: "GET " + path + "/owed", Handle: office.View(owedPage, p.owed)},
		{Pattern: "GET " + path + "/owed/download", Action: "Download a report", Handle: web.Load(p.owed, downloadOwed)},
	}))
}

// frame is what every page has.
type frame struct {
	Cinema  *catalog.Cinema
	Path    string
	Manager bool
}

func newFrame(c *office.Call) frame {
	return frame{c.Cinema, office.CinemaPath(c.Cinema.ID) + "/gift-cards", c.Member.Is(staff.Manager)}
}

// Money is for amounts that may be in another cinema's currency.
func (f frame) Money(amount int64, currency string) string {
	return catalog.FormatMoney(amount, currency, f.Cinema.Locale)
}

// CardPath is the address of a card's page.
func (f frame) CardPath(card *giftcards.Card) string {
	return f.Path + "/" + strings.TrimPrefix(card.Key(), rules.CardPrefix)
}

// endingOf is as much of a card as the log may have.
func endingOf(card *giftcards.Card) string {
	if card.Ending() == "" {
		return ""
	}
	return " …" + card.Ending()
}

type indexView struct {
	frame
	Latest []giftcards.Card
	// Code and Amount are as they were typed.
	Code, Amount string
}

func (p pages) index(c *office.Call, refusal error) (err error) {
	v := indexView{frame: newFrame(c), Code: c.PostFormValue("code"), Amount: c.PostFormValue("amount")}
	if v.Manager {
		v.Latest, err = p.GiftCards.Latest(c.Context(), c.Caller(), c.Cinema.ID)
		if err != nil {
			return err
		}
	}
	return c.Answer(refusal, indexPage, v)
}

func (p pages) find(c *office.Call) error {
	found, err := p.GiftCards.Find(c.Context(), c.Caller(), c.PostFormValue("code"))
	if err != nil {
		return p.index(c, err)
	}
	c.SetOutcome("Found the gift card%s", endingOf(found.Card))
	return c.Redirect(newFrame(c).CardPath(found.Card))
}

func (p pages) issue(c *office.Call) error {
	amount, err := amounts.Parse(c.PostFormValue("amount"), c.Cinema.Currency, c.Cinema.Locale)
	if err != nil {
		return p.index(c, fault.New(fault.Invalid, "%v", err))
	}
	card, err := p.GiftCards.Issue(c.Context(), c.Caller(), c.Cinema, amount)
	if err != nil {
		return p.index(c, err)
	}
	return c.Done(newFrame(c).CardPath(card), "Issued the gift card%s, for %s", endingOf(card), c.Cinema.FormatMoney(amount))
}

type cardView struct {
	frame
	Card *giftcards.Card
	Uses []booking.CardUse
	// From is the cinema that sold, issued or imported it, and Own is set if the member works there.
	From *catalog.Cinema
	Own  bool
}

// Cut reports whether there may be earlier payments than those that are listed.
func (v cardView) Cut() bool { return len(v.Uses) == giftcards.MaxUses }

// OrderPath is the address of an order's page.
func (cardView) OrderPath(id booking.ID) string { return office.OrderPath(id) }

func (p pages) card(c *office.Call) (cardView, error) {
	found, err := p.GiftCards.Get(c.Context(), c.Caller(), rules.CardPrefix+c.PathValue("card"))
	if errors.Is(err, rules.ErrNoCard) {
		err = fault.New(fault.NotFound, "there is no such gift card")
	}
	if err != nil {
		return cardView{}, err
	}
	from, err := p.Programme.Cinema(c.Context(), found.Cinema)
	return cardView{newFrame(c), found.Card, found.Uses, from, c.Member.WorksAt(found.Cinema)}, err
}

func (p pages) setFrozen(frozen bool) func(*office.Call) error {
	return func(c *office.Call) error {
		card, err := p.GiftCards.SetFrozen(c.Context(), c.Caller(), rules.CardPrefix+c.PathValue("card"), frozen)
		if err != nil {
			return err
		}
		if frozen {
			return c.Done(newFrame(c).CardPath(card), "Froze the gift card%s", endingOf(card))
		}
		return c.Done(newFrame(c).CardPath(card), "Unfroze the gift card%s", endingOf(card))
	}
}

// print gives the card with what it has left. The name and the message are not stored.
func (p pages) print(c *office.Call) error {
	v, err := p.card(c)
	if err != nil {
		return err
	}
	pdf, err := p.PrintGiftCard(c.Context(), c.Caller(), v.Card, c.PostFormValue("name"), c.PostFormValue("message"))
	if errors.Is(err, fault.Invalid) {
		return c.Refuse(err, cardPage, v)
	}
	if err != nil {
		return err
	}
	c.SetOutcome("Printed the gift card%s", endingOf(v.Card))
	return c.SendFile("gift-card.pdf", "application/pdf", pdf)
}

// Printable reports whether the card is worth the paper.
func (v cardView) Printable() bool { return app.PrintableCard(v.Card) }
