package giftcards

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// MaxImport is how many cards one import takes.
const MaxImport = 50_000

const (
	// A code needs about 40 bits to be safe online: so many characters, or so many if all are digits.
	safeLength, safeDigits = 8, 12
	// serialLength is how many last characters tell apart the cards of a numbered series, with a check digit.
	serialLength = 3
)

// Import adds an earlier system's cards, all or none. What is wrong with them comes back as [catalog.Problems], which name no code.
func (s *Service) Import(
	ctx context.Context, c access.Caller, cinema *catalog.Cinema, cards []booking.CardOpening, dryRun bool,
) (booking.CardImport, error) {
	if err := c.Cinemas.Check(cinema.ID); err != nil {
		return booking.CardImport{}, err
	}
	if len(cards) > MaxImport {
		return booking.CardImport{}, fault.New(fault.TooLarge, "there are more than %d gift cards; import them in parts", MaxImport)
	}
	keys := make([]string, len(cards))
	for i, card := range cards {
		keys[i] = rules.CardKey(card.Code)
	}
	stored, err := s.Store.Cards(ctx, s.Now(), keys...)
	if err != nil {
		return booking.CardImport{}, err
	}
	var report booking.CardImport
	var problems catalog.Problems
	var added []rules.Card
	sources, weak := map[string]string{}, guessable(cards)
	for i, card := range cards {
		card.Source = cmp.Or(card.Source, fmt.Sprintf("cards:%d", i+1))
		old := stored[keys[i]]
		earlier, repeated := sources[keys[i]]
		sources[keys[i]] = card.Source
		switch err := checkOpening(card, cinema); {
		case err != nil:
			problems.Add(card.Source, "%v", err)
		case repeated:
			problems.Add(card.Source, "this code is also at %s; case, spaces and punctuation do not count, O is 0, and I and L are 1", earlier)
		case old == nil && card.Balance == 0:
			report.Empty++
		case old == nil:
			counterOnly := weak[rules.PlainCode(card.Code)]
			added = append(added, rules.Card{Code: card.Code, Amount: card.Balance, Frozen: card.Frozen, CounterOnly: counterOnly})
			countAdded(&report, card.Balance, counterOnly)
		case old.Cinema != cinema.ID || old.Currency != cinema.Currency || old.Order.Number != 0:
			problems.Add(card.Source, "another gift card has this code already")
		case old.Amount != card.Balance:
			problems.Add(card.Source, "this card was imported with %s, which an import cannot change; take the row out",
				cinema.FormatMoney(old.Amount))
		case card.Frozen && !old.Frozen:
			problems.Add(card.Source, "this card was imported before, and an import cannot freeze it; look it up and freeze it")
		default:
			report.Known++
		}
	}
	if err := problems.Err(); err != nil {
		return booking.CardImport{}, err
	}
	if dryRun || added == nil {
		return report, nil
	}
	// In one order, two imports at once cannot deadlock.
	slices.SortFunc(added, func(a, b rules.Card) int { return strings.Compare(a.Code, b.Code) })
	err = s.Store.Add(ctx, cinema, money.CardsImported, s.Now(), added...)
	if errors.Is(err, sqldb.ErrConflict) {
		return booking.CardImport{}, fault.New(fault.Invalid,
			"somebody else has just imported some of these cards, so this added none; check the file again")
	}
	return report, err
}

func countAdded(r *booking.CardImport, balance int64, counterOnly bool) {
	r.Added++
	r.Total += balance
	if counterOnly {
		r.CounterOnly++
	}
}

func checkOpening(o booking.CardOpening, cinema *catalog.Cinema) error {
	if err := names.CheckText("the code", o.Code, maxCodeLength); err != nil {
		return err
	}
	switch {
	case rules.PlainCode(o.Code) == "":
		return i18n.Errorf("the code is missing")
	case o.Balance == 0:
		return nil
	}
	return rules.CheckGiftAmount(o.Balance, cinema, rules.Holder{})
}

// guessable has the plain codes that are short, or that are found by counting on from another.
func guessable(cards []booking.CardOpening) map[string]bool {
	weak := make(map[string]bool, len(cards))
	for _, card := range cards {
		code := rules.PlainCode(card.Code)
		weak[code] = len(code) < safeLength || len(code) < safeDigits && strings.Trim(code, "0123456789") == ""
	}
	series := func(code string) string { return code[:max(0, len(code)-serialLength)] }
	counts := map[string]int{}
	for code := range weak {
		counts[series(code)]++
	}
	for code := range weak {
		weak[code] = weak[code] || counts[series(code)] > 1
	}
	return weak
}
