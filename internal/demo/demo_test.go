package demo_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/demo"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
)

type mailbox chan string

func (m mailbox) Write(text []byte) (int, error) {
	m <- string(text)
	return len(text), nil
}

func (m mailbox) await(t *testing.T, want string) {
	t.Helper()
	for {
		select {
		case text := <-m:
			if strings.Contains(text, want) {
				return
			}
		case <-time.After(time.Minute):
			t.Fatalf("no email with %s was printed", want)
		}
	}
}

func TestTheDemoSellsATicketAndLeavesNothingBehind(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("TMPDIR", folder)
	var d *demo.Demo
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { d.Handler.ServeHTTP(w, r) }))
	defer server.Close()
	mail := make(mailbox, 10)
	// It is midday in Bristol, and the clocks go forward tonight.
	now := time.Date(2031, time.March, 29, 12, 0, 0, 0, time.UTC)
	var later atomic.Int64
	clock := func() time.Time { return now.Add(time.Duration(later.Load())) }
	d, err := demo.Open(t.Context(), demo.Config{PublicURL: "http://" + server.Listener.Addr().String(), Mail: mail, Clock: clock})
	if err != nil {
		t.Fatal(err)
	}
	server.Start()

	home := testbrowser.NewPlain(t).Get(server.URL)
	home.Follow("Pune").Says("Saturday 29 March 2031")
	tickets := home.Follow("Bristol").Says("Saturday 29 March 2031").Follow("4 Apr").Follow("Saturn").Follow("Plenty free").
		Press("Best seats for 2").Press("Continue").Press("Apply", "coupon", d.Coupon, "email", "patron@example.com").Says("Discount " + d.Coupon).
		Press("Pay").Press("Pay").Says("You’re booked")
	mail.await(t, tickets.URL.String())
	if page := home.Send("GET", server.URL+"/v1/bookings", nil, "Authorization", "Bearer "+d.Key); page.Status != http.StatusOK {
		t.Errorf("the key got %d: %s", page.Status, page.Source)
	}

	home.Get(server.URL+"/office/account").Press("Sign in", "email", "cashier", "password", d.Password).Says("Demo cashier")

	home.Get(server.URL + "/shows/" + d.Premiere.String()).Says("Tickets go on sale").Press("Join the queue").Says("You are in the draw")
	party := home.Get(server.URL+"/shows/"+d.SoldOut.String()).Says("sold out").Follow("Join the waitlist").Press("Join", "email", "patron@example.com")
	later.Store(int64(10 * time.Minute))
	party.Follow("Check again").Says("Seats have come free")

	card, err := d.GiftCards.Check(t.Context(), access.Program(), d.Cards[0].Code)
	if err != nil || card.Balance != 2500 {
		t.Errorf("the sample gift card is %+v, %v", card, err)
	}
	owner := testbrowser.NewPlain(t)
	owner.Get(server.URL+"/office/account").Press("Sign in", "email", "owner", "password", d.Password).
		Get(server.URL+"/office/reports?from=2031-03-26&to=2031-03-29").
		Says("Wed 26 Mar", "Sat 29 Mar", "UPI", "Paper voucher", "Less gift cards sold, which are owed £130.00", "Plus paid by gift card £80.00")

	cinema := testkit.Get(d.GiftCards.Find(t.Context(), access.Program(), d.Cards[0].Code)).Cinema
	gift := &booking.OrderRequest{GiftCards: []int64{2500}, Recipients: []booking.Recipient{{Email: "friend@example.com"}}}
	cash := sales.Tendered{Method: booking.Cash, Amount: 2500, Balance: 2500}
	mail.await(t, testkit.Get(d.Sales.Sell(t.Context(), access.Program(), cinema, gift, cash)).GiftCards[0].Code)

	findTextOutsideCatalogues(t, folder, owner, server.URL, "/", "/office", tickets.URL.Path, party.URL.Path,
		"/shows/"+d.Premiere.String(), "/embed", "/lobby/"+cinema.String())

	shows, err := d.SearchShows(t.Context(), catalog.Query{})
	seats, free := 0, 0
	for _, show := range shows.Items {
		seats, free = seats+show.Seats, free+show.SeatsAvailable
	}
	if err != nil || free < seats/4 || free > seats*3/4 {
		t.Errorf("%d of the next shows' %d seats are free, %v; want them partly sold", free, seats, err)
	}
	if breaches, err := d.Audit(t.Context()); err != nil || len(breaches) > 0 {
		t.Fatal(breaches, err)
	}

	if err := d.Close(); err != nil {
		t.Error(err)
	}
	if left, err := os.ReadDir(folder); err != nil || len(left) > 0 {
		t.Errorf("left behind: %v, %v", left, err)
	}
}
