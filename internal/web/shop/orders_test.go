package shop_test

import (
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const giftTerms = "gift_cards = [\"300\", \"1000\"]\n" + terms

func giftShop(t *testing.T, database string) *fixture {
	t.Helper()
	f := emptyShop(t, database)
	f.Regal(giftTerms)
	return f
}

func newGiftShop(t *testing.T) *fixture {
	t.Helper()
	t.Parallel()
	return giftShop(t, testdb.SQLite(t))
}

var cardCode = regexp.MustCompile(`[0-9A-Z]{4}(-[0-9A-Z]{4}){3}`)

// giftCard buys one in another browser, and returns its code.
func (f *fixture) giftCard(amount string) string {
	f.Helper()
	order := f.Visit("/gift-cards").Follow("Buy one").Press("Continue", "other", amount).
		Press("Pay", "email", "giver@example.com").Press("Pay").Says("Your order is confirmed")
	return cardCode.FindString(order.Source)
}

func (f *fixture) hasBalance(code, amount string) {
	f.Helper()
	f.Visit("/gift-cards").Press("Check", "code", code).Says("This card has " + amount + " left")
}

// twoShows returns a basket with A3 in the evening and B3 at the matinee.
func (f *fixture) twoShows() *testbrowser.Page {
	f.Helper()
	return f.checkout("A3").Press("Add another show", "add:Popcorn", "1").Says("Basket").Follow("2:00 pm").
		Press("Continue", pick("B3")...).Says("In your basket", "!Your details").Press("Go to the basket").Says("Total ₹650.00")
}

func TestABasketIsPaidForAtOnce(t *testing.T) {
	testdb.Each(t, func(t *testing.T, database string) {
		f := giftShop(t, database)
		stale := f.twoShows()
		form := stale.Follow("Add a gift card")
		form.Press("Continue", "other", "5").Says("A gift card can be for ₹300.00 up to ₹1,000.00")
		form.Press("Continue", "name", "Asha", "message", "<b>Enjoy</b>")
		basket := form.Press("Continue", "name", "Asha", "message", "<b>Enjoy</b>").Says("For Asha", "<b>Enjoy</b>", "Total ₹950.00")
		stale.Press("Pay", "email", "patron@example.com").Says("Your total is now ₹950.00")
		basket.Press("Pay").Says("Give an email address")
		basket.Press("Pay", "email", "patron@example.com")
		basket.Follow("Basket").Says("A payment is under way").Press("Cancel this payment").Says("Pay ₹950.00")
		f.Clock.Advance(time.Second)
		order := basket.Press("Pay", "email", "patron@example.com").Press("Pay ₹950.00").
			Says("Your order is confirmed", "Seat A3", "Seat B3", "Paid online ₹950.00", "!Basket")
		code := cardCode.FindString(order.Source)
		f.hasBalance(code, "₹300.00")
		if !strings.HasPrefix(order.Follow("Print the gift card").Source, "%PDF") {
			t.Error("the gift card has no PDF")
		}
		basket.Press("Pay", "email", "patron@example.com").Says("Your order is confirmed")
		order.Follow("My tickets").Follow("Monsoon Café, Gift card").Says(code)

		// The first booking has the order's id, and its link must give nothing else.
		own := f.Tickets.Path(f.bookings(1)[0].ID)
		for _, path := range []string{own, own + "/pay"} {
			page := f.Visit(path).Says("Seat A3", "Paid with the rest of its order ₹300.00", "!B3", "!"+code)
			if strings.Contains(page.Source, "/orders/") {
				t.Errorf("%s leads to the order", path)
			}
		}
		f.Visit(strings.Replace(own, "/tickets/", "/orders/", 1)).Says("This page does not exist")
		order.Follow("Cancel the show").Says("You get ₹350.00 back").Press("Cancel 1 ticket").
			Follow("See the whole order").Says("Seat A3", "!Seat B3", "Paid after refunds ₹600.00")
		f.Audit()
	})
}

func TestABasketCanLoseItemsAndLapse(t *testing.T) {
	f := newGiftShop(t)
	code := f.giftCard("300")
	basket := f.twoShows()
	for range 2 {
		basket = basket.Follow("Add a gift card").Press("Continue")
	}
	basket.Says("Total ₹1,250.00").Press("Remove the gift card")
	basket = basket.Press("Remove the gift card").Says("Total ₹950.00").Press("Remove Monsoon Café").Says("Total ₹650.00", "!A3")
	basket = basket.Press("Use card", "email", "patron@example.com", "gift_card", code).Says("Left to pay ₹350.00")
	f.Clock.Advance(time.Hour)
	basket.Press("Pay").Says("Your basket has lapsed", "₹300.00 has gone back onto the gift card", "!Basket")
	f.hasBalance(code, "₹300.00")
	f.twoShows().Press("Empty the basket").Says("Your basket is empty")
	f.Audit()
}

func TestABasketSurvivesSigningIn(t *testing.T) {
	f := newGiftShop(t)
	page := f.checkout("A3").Press("Add another show", "coupon", "TEN")
	page.Follow("My tickets").Press("Email me a link", "email", "patron@example.com")
	page.Get(f.mailed(`http\S+/sign-in/\S+`)).Press("Show my tickets")
	page.Follow("2:00 pm").Press("Continue", pick("B3")...).Press("Go to the basket").Says("Discount TEN", "Total ₹530.00").
		Press("Pay").Press("Pay").Says("Seat A3", "Seat B3", "patron@example.com")
	f.Audit()
}

func TestAGiftCardPaysAtTheCheckout(t *testing.T) {
	f := newGiftShop(t)
	code := f.giftCard("300")
	checkout := f.checkout("B3")
	checkout.Press("Use card", "email", "patron@example.com", "gift_card", "NOPE").Says("There is no gift card with this code")
	part := checkout.Press("Use card", "email", "patron@example.com", "gift_card", strings.ToLower(code)).Says("Pay ₹50.00", "!Reserve")
	part.Press("Take off").Says("Pay ₹350.00")
	f.hasBalance(code, "₹300.00")
	checkout.Press("Pay", "email", "patron@example.com", "gift_card", code).Press("Pay ₹50.00").Press("Pay ₹50.00").
		Says("You’re booked", "Paid by gift card …"+code[15:]+" ₹300.00", "Paid online ₹50.00", "!bought nothing").
		Follow("Cancel this booking").Press("Cancel 1 ticket").Says("₹300.00 has gone back onto the gift card")
	f.checkout("A3").Press("Use card", "email", "patron@example.com", "gift_card", code).Says("You’re booked")
	f.hasBalance(code, "₹100.00")
	f.Audit()
}

func TestOnlyACinemaWithAmountsSellsGiftCards(t *testing.T) {
	f := newRegal(t)
	f.Visit("/gift-cards").Says("!Buy one").Press("Check", "code", "NOPE").Says("no gift card with this code")
	f.Visit("/gift-cards/" + f.Cinema.String()).Says("does not sell gift cards online")
}

func TestSnacksAreAddedAtTheTicketsLink(t *testing.T) {
	f := newGiftShop(t)
	snacks := f.Visit(f.buy("patron@example.com", "A3").URL.Path).Follow("Add snacks")
	snacks.Press("Continue").Says("Say how many")
	snacks.Press("Continue", "add:Popcorn", "1").Press("Do without").Says("You’re booked", "!Popcorn")
	f.Clock.Advance(time.Second)
	snacks.Press("Continue", "add:Popcorn", "2").Says("!patron@example.com").Press("Pay ₹200.00").Press("Pay").
		Says("You’re booked", "2 × Popcorn ₹200.00", "Total ₹400.00", "!whole order")
	f.Audit()
}

func TestABuyerExchangesTickets(t *testing.T) {
	f := newGiftShop(t)
	old := f.buy("patron@example.com", "A3", "A4")
	seats := old.Follow("Exchange tickets").Follow("2:00 pm")
	seats.Press("Continue", pick("B3")...).Says("as many new seats as there are tickets")
	quote := func() *testbrowser.Page {
		return seats.Press("Continue", pick("B3", "B4")...).Says("You pay ₹300.00 more")
	}
	quote().Press("Continue to payment")
	old.Get(old.URL.String()).Says("Seat A3").Follow("Finish the change").Press("Keep my earlier tickets").Says("Seat A3", "!Finish the change")

	f.Clock.Advance(time.Second)
	bill := quote().Press("Continue to payment")
	old.Get(f.PublicURL+"/shows/"+f.Matinee.String()).Press("Continue", pick("A1")...).Says("Pay ₹200.00").Press("Give up")
	dearer := bill.Press("Pay ₹300.00").Press("Pay").Says("Seat B3", "Credit for the earlier tickets ₹400.00", "Paid online ₹300.00")
	old.Get(old.URL.String()).Says("Tickets exchanged", "Carried over to other tickets −₹400.00", "Paid after refunds ₹0.00")

	f.Clock.Advance(time.Second)
	cheaper := dearer.Follow("Exchange tickets").Follow("Other seats").Press("Continue", "give", "B4", "seat", "A5").Says("You get ₹150.00 back")
	cheaper.Press("Exchange 1 ticket")
	last := cheaper.Press("Exchange 1 ticket").Says("Seat A5", "₹150.00 is on its way back")
	last.Follow("See the whole order").Says("Seat A5", "Seat B3", "Total ₹700.00", "Paid after refunds ₹550.00")

	f.Clock.Set(f.Show(f.Matinee).Start.Add(-time.Hour))
	last.Get(last.URL.String()).Says("!Exchange tickets")
	last.Follow("Exchange tickets").Follow("7:00 pm").Press("best seats").Says("cannot be exchanged")
	f.Audit()
}
