package api

import (
	"fmt"
	"net/http"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/sell/giftcards"
)

// cardCode comes in a body, since addresses get logged.
type cardCode struct {
	Code string `json:"code" doc:"Case, spaces and punctuation do not count"`
}

type cardPrint struct {
	cardCode
	Name    string `json:"name,omitempty" doc:"Whom it is for. Like the message, it is not stored"`
	Message string `json:"message,omitempty"`
}

const mediaPDF = "application/pdf"

type newCard struct {
	Amount int64 `json:"amount"`
}

type cardUpload struct {
	Cards  []booking.CardOpening `json:"cards"`
	DryRun bool                  `json:"dry_run,omitempty"`
}

var cardRefusals = []fault.Code{fault.GiftCardRefused}

func (s server) giftCardRoutes() []route {
	return group("Gift cards",
		handle(route{
			Method: "POST", Path: "/v1/gift-cards/check", ID: "checkGiftCard", Summary: "Get a gift card's balance",
			Description: "A buyer token's wrong codes are limited, together with those of payments and coupons.",
			Right:       keys.Book, ForBuyers: true, Refusals: []fault.Code{fault.GiftCardRefused, fault.RateLimited},
		}, func(c *call, r cardCode) (booking.CardBalance, error) {
			return s.GiftCards.Check(c.Context(), c.caller, r.Code)
		}),
		handle(route{
			Method: "POST", Path: "/v1/gift-cards/find", ID: "findGiftCard", Summary: "Get a gift card with its payments",
			Right: keys.Manage, Refusals: cardRefusals,
		}, func(c *call, r cardCode) (booking.CardAccount, error) {
			return s.GiftCards.Account(c.Context(), c.caller, r.Code)
		}),
		handleRaw[cardPrint, document](route{
			Method: "POST", Path: "/v1/gift-cards/print", ID: "printGiftCard", Summary: "Get a gift card as a PDF, with what it has left",
			Right: keys.Manage, Media: mediaPDF, Refusals: cardRefusals,
		}, s.printGiftCard),
		s.freezing(route{Path: "/v1/gift-cards/freeze", ID: "freezeGiftCard", Summary: "Stop a gift card from paying"}, true),
		s.freezing(route{Path: "/v1/gift-cards/unfreeze", ID: "unfreezeGiftCard", Summary: "Let a gift card pay again"}, false),
		handle(route{
			Method: "GET", Path: "/v1/gift-cards/liability", ID: "getGiftCardLiability", Summary: "See what is owed on gift cards",
			Description: "A card counts at the cinema that it is from, wherever it is spent.", Right: keys.Read,
		}, func(c *call, _ none) (catalog.Page[booking.CardLiability], error) {
			owed, err := s.GiftCards.Liability(c.Context(), c.caller)
			return catalog.Page[booking.CardLiability]{Items: append([]booking.CardLiability{}, owed...)}, err
		}),
		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/gift-cards", ID: "issueGiftCard", Summary: "Issue a gift card that nobody pays for",
			Description: "To sell one, make an order. A retry with the same Idempotency-Key gives the same card.",
			Right:       keys.Manage, Status: http.StatusCreated,
		}, parsing(s.cinemaOf, func(c *call, cinema *catalog.Cinema, r newCard) (booking.CardAccount, error) {
			c.w.Header()["Cache-Control"] = noStore
			return s.GiftCards.IssueAccount(c.Context(), c.caller, cinema, r.Amount)
		})),
		handle(route{
			Method: "POST", Path: "/v1/cinemas/{id}/gift-cards/import", ID: "importGiftCards", Summary: "Import an earlier system's gift cards",
			Description: fmt.Sprintf("It takes at most %d, is all or nothing, and is safe to repeat.", giftcards.MaxImport),
			Right:       keys.Manage, MaxBody: 8 << 20,
		}, parsing(s.cinemaOf, func(c *call, cinema *catalog.Cinema, r cardUpload) (booking.CardImport, error) {
			if len(r.Cards) == 0 {
				return booking.CardImport{}, fault.New(fault.Invalid, "there are no gift cards to import")
			}
			if err := s.recordKey(c, r); err != nil {
				return booking.CardImport{}, err
			}
			return s.GiftCards.Import(c.Context(), c.caller, cinema, r.Cards, r.DryRun)
		})),
	)
}

func (s server) printGiftCard(c *call) error {
	var r cardPrint
	if err := decode(c.Body, &r); err != nil {
		return err
	}
	found, err := s.GiftCards.Find(c.Context(), c.caller, r.Code)
	if err != nil {
		return err
	}
	pdf, err := s.PrintGiftCard(c.Context(), c.caller, found.Card, r.Name, r.Message)
	if err == nil {
		c.w.Header()["Cache-Control"] = noStore
		write(c.w, http.StatusOK, []string{mediaPDF}, pdf)
	}
	return err
}

func (s server) freezing(r route, frozen bool) route {
	r.Method, r.Right, r.Refusals = http.MethodPost, keys.Manage, cardRefusals
	r.Description = "The key must reach the cinema that the card is from."
	return handle(r, func(c *call, r cardCode) (booking.CardAccount, error) {
		return s.GiftCards.FreezeAccount(c.Context(), c.caller, r.Code, frozen)
	})
}

// cinemaOf is the cinema in the path, which the caller must reach.
func (s server) cinemaOf(c *call) (*catalog.Cinema, error) {
	id, err := c.id()
	if err != nil {
		return nil, err
	}
	return s.catalogOf(c).Cinema(c.Context(), id)
}
