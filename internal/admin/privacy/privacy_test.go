package privacy_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/backup"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/sell/customers"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/allowancestore"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify"
)

func TestAnErasureLeavesNoTraceInAnyColumnAndTheBooksWhole(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx, member := t.Context(), names.EmailRef(patron.Email)
		w.buy(w.Matinee, "", patron, booking.Request{Coupon: new("ONCE")})
		w.buy(w.Matinee, "forgotten-customer", patron, booking.Request{})
		w.buy(w.Matinee, "", bystander, booking.Request{Coupon: new("ONCE")})
		w.Work()
		spender := w.buy(w.Evening, member, booking.Contact{Name: patron.Name}, booking.Request{Points: new(int64(500))})
		refunded := w.buy(w.Evening, member, patron, booking.Request{})
		testkit.Get(w.Sales.Cancel(ctx, access.Program(), refunded.ID, booking.Cancellation{}))
		testkit.Get(w.Sales.Join(ctx, access.Program().For("forgotten-customer"), w.Evening, booking.Wish{Count: 1, Contact: patron})) // and is offered a seat
		w.hold(w.Evening, member, patron, booking.Request{Points: new(int64(100))})
		testkit.Get(w.WaitingRoom.Switch(ctx, access.Program(), w.Evening, catalog.RoomOn))
		testkit.Get(w.WaitingRoom.Join(ctx, access.Program().For(member), w.Evening))
		w.Must(w.Customers.RequestSignIn(ctx, customers.SignInRequest{Email: patron.Email}))
		w.Work()
		w.showsEnd()

		want := []string{
			"allowances.key", "bookings.account", "bookings.buyer", "bookings.contact", "bookings.details", "earnings.key", "jobs.last_error",
			"payments.details", "reservations.key", "sign_ins.email", "waitlist.buyer", "waitlist.wish",
		}
		before := w.cells()
		if got := w.traces(); slices.ContainsFunc(want, func(column string) bool { return !slices.Contains(got, column) }) || before["queue_places.buyer"] == nil {
			t.Fatalf("the patron is only in %v", got)
		}
		data := testkit.Get(w.Privacy.Export(ctx, byEmail))
		text := string(testkit.Get(json.Marshal(data)))
		if len(data.Bookings) != 6 || len(data.Waitlist) != 1 || len(data.Accounts) != 3 || len(data.SignIns) != 1 ||
			!strings.Contains(text, `"movie":"Monsoon Café"`) || !strings.Contains(text, `"refunds":[`) || strings.Contains(text, "bystander") {
			t.Errorf("the export is %s", text)
		}

		w.erase(byEmail, booking.Erasure{Bookings: 6, Waitlist: 1})
		w.wantNoTrace()
		after := w.cells()
		for column := range before {
			table, _, _ := strings.Cut(column, ".")
			books := table == "ledger" || table == "refunds" || table == "payments" && column != "payments.details" || column == "bookings.total"
			if books && !slices.Equal(before[column], after[column]) {
				t.Errorf("%s went from %v to %v", column, before[column], after[column])
			}
		}
		if after["queue_places.buyer"] != nil {
			t.Error("the place in the queue is still there")
		}
		other := testkit.Get(w.Privacy.Export(ctx, booking.Person{Phone: "+91 98765 00000"}))
		if len(other.Bookings) != 1 || other.Bookings[0].Booking.Contact != bystander || len(other.Accounts) != 2 || other.Accounts[1].Earned != 1990 {
			t.Errorf("of the bystander there is %+v", other)
		}
		w.erase(byEmail, booking.Erasure{})

		// An observer that read the booking earlier earns nothing back, and money can still go back without a name.
		w.Must(allowancestore.New(w.Store).SetEarnings(ctx, spender, 1950))
		testkit.Get(w.Sales.CancelShow(ctx, access.Program(), w.Evening))
		w.Work()
		if b, _, err := w.Sales.Booking(ctx, access.Program(), spender.ID); err != nil || b.RefundTotal != 19500 || b.RefundDue != 0 {
			t.Errorf("after a call-off the booking is %+v, %v", b, err)
		}
		w.wantNoTrace()
	})
}

func TestANumberOrAReferenceErasesTheAddressBesideIt(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.buy(w.Matinee, "", patron, booking.Request{Coupon: new("ONCE")})
		w.buy(w.Evening, "forgotten-customer", booking.Contact{Email: patron.Email}, booking.Request{})
		w.Work()
		w.showsEnd()
		w.erase(booking.Person{Phone: "+91 98765-43210"}, booking.Erasure{Bookings: 1})
		w.erase(booking.Person{Buyer: "forgotten-customer"}, booking.Erasure{Bookings: 1})
		w.wantNoTrace()
		for _, who := range []booking.Person{{}, {Email: " "}, {Email: "%"}, {Phone: "98765"}, {Buyer: "\x00"}} {
			if _, err := w.Privacy.Erase(t.Context(), who); !errors.Is(err, fault.Invalid) {
				t.Errorf("%+v gave %v", who, err)
			}
		}
	})
}

func TestAFileRestoredFromALaterBackupHasNoneOfTheBytes(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.buy(w.Matinee, "", patron, booking.Request{})
		w.buy(w.Matinee, "", bystander, booking.Request{})
		w.Work()
		w.showsEnd()
		w.erase(byEmail, booking.Erasure{Bookings: 1})
		var copied bytes.Buffer
		file := testdb.EmptySQLite(t)
		testkit.Get(backup.Write(t.Context(), w.Store.DB(), &copied, w.Clock.Now(), nil))
		testkit.Get(backup.Restore(t.Context(), file, bytes.NewReader(copied.Bytes()), w.Clock.Now(), nil))
		if all := bytes.ToLower(testkit.Get(os.ReadFile(file))); bytes.Contains(all, []byte("forgotten")) || !bytes.Contains(all, []byte("bystander")) {
			t.Error("the file has the patron, or lacks the bystander")
		}
	})
}

func TestAnErasureLeavesNoneOfTheBytesInSQLitesFiles(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		if store.IsPostgres(w.Location) {
			return
		}
		has := func(text string) bool {
			return bytes.Contains(bytes.ToLower(append(testkit.Get(os.ReadFile(w.Location)), testkit.Get(os.ReadFile(w.Location+"-wal"))...)), []byte(text))
		}
		w.buy(w.Matinee, "", patron, booking.Request{})
		w.buy(w.Matinee, "", bystander, booking.Request{})
		w.Work()
		w.Must(w.Store.Scrub(t.Context())) // so that both are in the main file
		w.buy(w.Evening, "", patron, booking.Request{})
		w.Work()
		w.showsEnd()
		w.erase(byEmail, booking.Erasure{Bookings: 2})
		if has("forgotten") || has("9876543210") || !has("bystander") {
			t.Error("the files have the patron, or lack the bystander")
		}

		// A long read, such as a backup, holds up no erasure, and pruning makes up for it.
		reading := testkit.Get(w.Store.DB().Begin(t.Context(), sqldb.Report))
		defer reading.Rollback()
		testkit.Get(sqldb.Get(t.Context(), reading, []any{new(int64)}, "SELECT count(*) FROM bookings"))
		w.erase(booking.Person{Email: bystander.Email}, booking.Erasure{Bookings: 1})
		reading.Rollback()
		if w.Must(w.Prune(t.Context())); has("bystander") {
			t.Error("the files have the bystander after pruning")
		}
	})
}

func TestAnErasureSignsTheBuyerOut(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.Must(w.Customers.RequestSignIn(t.Context(), customers.SignInRequest{Email: patron.Email}))
		w.Work()
		token := testkit.Get(w.Customers.SignInByCode(t.Context(), "", patron.Email, w.mail.code)).Token
		testkit.Get(w.Customers.Authenticate(t.Context(), token))
		w.erase(byEmail, booking.Erasure{})
		if _, err := w.Customers.Authenticate(t.Context(), token); !errors.Is(err, fault.Unauthorized) {
			t.Errorf("the token gives %v", err)
		}
	})
}

func TestOtherPeoplesAccountsAreLeftAlone(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx, giver := t.Context(), names.EmailRef(bystander.Email)
		gift := w.buy(w.Matinee, giver, patron, booking.Request{})
		lookalike := w.buy(w.Matinee, "", booking.Contact{Email: "a" + patron.Email}, booking.Request{})
		w.Work()
		w.showsEnd()
		if text := string(testkit.Get(json.Marshal(testkit.Get(w.Privacy.Export(ctx, byEmail))))); strings.Contains(text, "bystander") {
			t.Errorf("the export is %s", text)
		}
		w.erase(byEmail, booking.Erasure{Bookings: 1})
		b, _, err := w.Sales.Booking(ctx, access.Program().For(giver), gift.ID)
		if points := testkit.Get(w.Payments.Points(ctx, giver, "INR")); err != nil || b.Contact != (booking.Contact{}) || points != 2000 {
			t.Errorf("the giver has %+v, %v, and %d points", b, err, points)
		}
		w.erase(booking.Person{Email: lookalike.Email}, booking.Erasure{Bookings: 1})
		w.wantNoTrace()
	})
}

func TestAnAddressThatWasCorrectedOrGivenUpIsStillFound(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		b := w.buy(w.Matinee, "", booking.Contact{Email: patron.Email}, booking.Request{Coupon: new("ONCE")})
		w.Work()
		testkit.Get(w.Sales.Resend(ctx, access.Staff(1, access.AllCinemas()), access.OrderOf(b.ID), &booking.Request{Email: new("corrected@example.com")}))
		w.Work()
		w.showsEnd()
		w.erase(byEmail, booking.Erasure{Bookings: 1})
		w.wantNoTrace()
	})
}

func TestNothingIsErasedWhileABookingIsInUse(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx := t.Context()
		ended := w.hold(w.Matinee, "", patron, booking.Request{})
		testkit.Get(w.Sales.Cancel(ctx, access.Program(), ended.ID, booking.Cancellation{}))
		refused := func(why string) {
			t.Helper()
			_, err := w.Privacy.Erase(ctx, byEmail)
			if b, _, _ := w.Sales.Booking(ctx, access.Program(), ended.ID); !errors.Is(err, fault.StillInUse) || !strings.Contains(err.Error(), why) || b.Contact != patron {
				t.Errorf("got %v, and the ended booking has %+v", err, b.Contact)
			}
		}
		b := w.hold(w.Evening, "", patron, booking.Request{})
		refused("holds seats")
		testkit.Get(w.Sales.Confirm(ctx, access.Program(), b.ID, booking.Report{ID: "till 1", Status: booking.PaymentSuccess, Amount: b.Total}))
		refused("has valid tickets")
		b = testkit.Get(w.Sales.Cancel(ctx, access.Program(), b.ID, booking.Cancellation{}))
		w.showsEnd()
		refused("not yet paid")
		testkit.Get(w.Payments.MarkPaid(ctx, access.Program(), b.Refunds[0].ID, booking.Cash))
		w.erase(byEmail, booking.Erasure{Bookings: 2})
		w.Work() // the jobs from before
		w.wantNoTrace()
	})
}

func TestAnotherServerOffersNoSeatsToAnErasedParty(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		ctx, other := t.Context(), w.AnotherWith(app.Config{})
		var seats []string
		for _, seat := range testkit.Get(showstore.New(w.Store).Show(ctx, w.Evening)).Plan.Seats() {
			seats = append(seats, seat.ID)
		}
		w.Must(other.Sales.Block(ctx, access.Program(), w.Evening, seats[1:], true))
		last := testkit.Get(other.Sales.Hold(ctx, access.Program(), w.Evening, &booking.Request{Seats: seats[:1]}))
		testkit.Get(other.Sales.Join(ctx, access.Program(), w.Evening, booking.Wish{Count: 1, Contact: patron}))
		next := testkit.Get(other.Sales.Join(ctx, access.Program(), w.Evening, booking.Wish{Count: 1, Contact: bystander}))

		w.erase(byEmail, booking.Erasure{Waitlist: 1})
		testkit.Get(other.Sales.Cancel(ctx, access.Program(), last.ID, booking.Cancellation{}))
		next = testkit.Get(other.Sales.Party(ctx, access.Program(), next.ID))
		if next.Status != booking.PartyOffered {
			t.Errorf("the next party is %s", next.Status)
		}
		w.wantNoTrace()
	})
}

func TestADeliveryUnderWayStoresNothingOfWhatItRead(t *testing.T) {
	each(t, func(t *testing.T, w *world) {
		w.buy(w.Matinee, "", patron, booking.Request{})
		w.showsEnd()
		var once sync.Once
		w.mail.before = func(notify.Notice) {
			once.Do(func() {
				if _, err := w.Privacy.Erase(t.Context(), byEmail); err != nil {
					t.Error(err)
				}
			})
		}
		w.Work()
		w.wantNoTrace()
		w.Clock.Advance(time.Minute)
		w.Work()
		if slices.Contains(w.cells()["jobs.receiver"], "email") {
			t.Error("the delivery never ended")
		}
	})
}
