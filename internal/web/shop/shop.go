// Package shop is the public site, on which buyers go from what is on to a ticket.
//
// Every page works as plain HTML and forms. Scripts only keep it up to date.
package shop

import (
	"cmp"
	"embed"

	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/web"
)

//go:embed pages
var templates embed.FS

func newPage(name string) *web.Page {
	return web.NewPage(templates, "pages/parts.html", "pages/"+name+".html")
}

// newShowPage has a screening above it. Its template may define the "heading" there.
func newShowPage(name string) *web.Page {
	return web.NewPage(templates, "pages/parts.html", "pages/screening.html", "pages/"+name+".html")
}

type shop struct{ *app.App }

// Register adds the shop's pages to a site.
func Register(site *web.Site, a *app.App) {
	s := shop{a}
	site.Coalesced("GET /{$}", s.home)
	site.Coalesced("GET /cities/{city}", s.city)
	site.Coalesced("GET /cities/{city}/films/{film}", s.film)
	site.Coalesced("GET /cities/{city}/coming-soon", s.comingSoon)
	site.Coalesced("GET /cities/{city}/seasons/{season}", s.season)
	site.Public("GET /cinemas/{cinema}", s.cinema)
	site.Private("POST /cities/{city}/films/{film}/alert", s.askForAlert)
	site.Private("GET /alerts/{token}", web.Load(s.loadAlert, s.alert))
	site.Private("POST /alerts/{token}", web.Load(s.loadAlert, s.answerAlert))
	s.addElsewhere(site)
	site.Public("GET /robots.txt", s.robots)
	site.Coalesced("GET /sitemap.xml", s.sitemap)
	for _, text := range brand.Texts {
		site.Public("GET /"+text.Name, s.text(text))
	}

	site.Public("GET /shows/{show}", unlinked(s.seats))
	site.Public("GET /shows/{show}/plan.css", web.Load(s.loadPlan, s.planStyle))
	site.Private("POST /shows/{show}", unlinked(s.hold))
	site.Private("GET /shows/{show}/checkout", s.withOwnHold(s.unlessPaying(s.checkout)))
	site.Private("POST /shows/{show}/checkout", s.withOwnHold(s.unlessPaying(s.submitCheckout)))

	site.Public("GET /shows/{show}/countdown", web.Load(s.loadSeats, s.countdownState))
	site.Public("GET /shows/{show}/queue", web.Load(s.loadQueue, s.queue))
	site.Unlimited("GET /shows/{show}/queue/state", web.Load(s.loadQueue, s.queueState))
	site.Private("POST /shows/{show}/queue", web.Load(s.loadSeats, s.joinQueue))

	site.Private("GET /shows/{show}/waitlist", s.waitlist)
	site.Private("POST /shows/{show}/waitlist", web.Load(s.loadScreening, s.joinWaitlist))
	site.Private("GET /waitlist/{token}", web.Load(s.loadParty, s.party))
	site.Private("GET /waitlist/{token}/state", web.Load(s.loadParty, s.partyState))
	site.Private("POST /waitlist/{token}/leave", web.Load(s.loadParty, s.leaveWaitlist))
	site.Private("GET /tickets/{token}/checkout", s.withOffer(s.unlessPaying(s.checkout)))
	site.Private("POST /tickets/{token}/checkout", s.withOffer(s.unlessPaying(s.submitCheckout)))

	site.Private("GET /return/{token}", s.returned)
	site.Private("GET "+tickets.KeyPath, s.followKey)
	site.Private("GET /tickets/{token}", s.withBooking(s.tickets))
	site.Private("GET /tickets/{token}/state", s.withBooking(s.state))
	site.Private("GET /tickets/{token}/tickets.pdf", s.withBooking(s.pdf))
	site.Private("GET /tickets/{token}/documents/{number}/pdf", s.withBooking(bookingDocument))
	site.Private("GET /tickets/{token}/show.ics", s.withBooking(s.calendar))
	site.Private("GET /tickets/{token}/cancel", s.withBooking(s.quote))
	site.Private("POST /tickets/{token}/cancel", s.withBooking(s.cancel))
	site.Private("POST /tickets/{token}/stop-payment", s.withBooking(s.stopPayment))
	site.Private("POST /tickets/{token}/release", s.withBooking(s.release))
	site.Private("POST /tickets/{token}/again", s.linked(s.holdAgain))
	site.Private("GET /tickets/{token}/seats", s.linked(s.seats))
	site.Private("POST /tickets/{token}/seats", s.linked(s.hold))

	site.Private("GET /tickets/{token}/snacks", s.withTickets(s.snacks))
	site.Private("POST /tickets/{token}/snacks", s.withTickets(s.addSnacks))
	site.Private("GET /tickets/{token}/exchange", s.withTickets(s.chooseShow))
	site.Private("GET /tickets/{token}/exchange/{show}", s.withExchange(s.chooseSeats))
	site.Private("POST /tickets/{token}/exchange/{show}", once(s.withExchange(s.exchange)))
	site.Private("GET /tickets/{token}/pay", web.Load(s.loadChange, s.bill))
	site.Private("POST /tickets/{token}/pay", web.Load(s.loadChange, s.submitBill))
	site.Private("GET /tickets/{token}/pay/state", web.Load(s.loadChange, s.billState))

	site.Private("GET /basket", s.openBasket)
	site.Private("GET /orders/{token}", web.Load(s.loadOrder, s.orderPage))
	site.Private("GET /orders/{token}/gift-cards.pdf", web.Load(s.loadOrder, s.giftCardPDF))
	site.Private("GET /orders/{token}/documents/{number}/pdf", web.Load(s.loadOrder, orderDocument))
	site.Private("GET /orders/{token}/pay", web.Load(s.loadBill, s.bill))
	site.Private("POST /orders/{token}/pay", web.Load(s.loadBill, s.submitBill))
	site.Private("GET /orders/{token}/pay/state", web.Load(s.loadBill, s.billState))

	site.Public("GET /gift-cards", s.giftCards)
	site.Private("POST /gift-cards", s.checkGiftCard)
	site.Private("GET /gift-cards/{cinema}", web.Load(s.loadGiftForm, s.giftCardForm))
	site.Private("POST /gift-cards/{cinema}", once(web.Load(s.loadGiftForm, s.addGiftCard)))

	site.Private("GET /newsletter/{token}", s.withdrawal)
	site.Private("POST /newsletter/{token}", s.withdrawal)
	site.Private("POST /account/newsletter", s.chooseNewsletter)

	site.Private("GET /memberships/{cinema}", web.Load(s.cinemaOfPath, s.memberships))
	site.Private("POST /memberships/{cinema}", once(web.Load(s.cinemaOfPath, s.addMembership)))
	site.Private("GET /account/memberships/{id}/card.pdf", s.memberCard)

	site.Private("GET /account", s.account)
	site.Private("POST /sign-in", s.requestSignIn)
	site.Private("POST /sign-in/code", s.signInByCode)
	site.Private("GET /sign-in/{token}", s.confirmSignIn)
	site.Private("POST /sign-in/{token}", s.signInByLink)
	site.Private("POST /sign-out", s.signOut)
}

// once gives a double click the answer to the first.
func once(handle web.Handler) web.Handler {
	return func(c *web.Call) error {
		return c.Once(cmp.Or(c.Cookie(guestCookie), c.Cookie(customerCookie)), func() error { return handle(c) })
	}
}
