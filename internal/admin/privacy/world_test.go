package privacy_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
)

var (
	// The address has what JSON escapes, what LIKE takes for a wildcard, and a capital that is not ASCII.
	patron    = booking.Contact{Name: "Forgotten Patron", Email: "Forgotten_Ö&@Example.com", Phone: "+919876543210"}
	bystander = booking.Contact{Name: "Bystander", Email: "bystander@example.com", Phone: "+919876500000"}
	byEmail   = booking.Person{Email: " forgotten_ö&@example.COM "}
)

// bouncer refuses every message, and repeats the contact as mail servers do.
type bouncer struct {
	before func(notify.Notice)
	// code is that of the latest sign-in.
	code string
}

func (b *bouncer) Observe(_ context.Context, n notify.Notice) error {
	if b.before != nil {
		b.before(n)
	}
	if n.Booking == nil || n.Booking.Contact == (booking.Contact{}) {
		return nil
	}
	return fmt.Errorf("%w: nobody here is %v", notify.ErrUndeliverable, n.Booking.Contact)
}

func (*bouncer) Interest() notify.Interest {
	return notify.Interest{Types: []booking.EventType{booking.EventConfirmed}}
}

func (b *bouncer) Send(_ context.Context, to string, m email.Message) error {
	b.code = m.Code
	return fmt.Errorf("%w: 550 <%s> is unknown", notify.ErrUndeliverable, to)
}

type world struct {
	*testapp.App
	mail *bouncer
}

func each(t *testing.T, test func(*testing.T, *world)) {
	testdb.Each(t, func(t *testing.T, db string) {
		mail := &bouncer{}
		config := app.Config{Observers: map[string]notify.Observer{"email": mail}, ReturnURLs: []string{"https://app.example.com/paid"}}
		w := &world{testapp.Setup{Settings: "loyalty = 10", Online: true, Config: config}.Open(t, db), mail}
		testkit.Get(w.Programme.Apply(t.Context(), catalog.Changes{Coupons: []catalog.Coupon{{Code: "ONCE", Amount: 100, Currency: "INR", Uses: 9, UsesPerBuyer: 1}}}, false))
		test(t, w)
	})
}

func (w *world) hold(show catalog.ID, buyer string, c booking.Contact, r booking.Request) *booking.Booking {
	r.Name, r.Email, r.Phone, r.Count, r.Class = &c.Name, &c.Email, &c.Phone, 1, "regular"
	return testkit.Get(w.Sales.Hold(w.Context(), access.Program().For(buyer), show, &r))
}

// buy pays at the provider, with a return URL that names the buyer.
func (w *world) buy(show catalog.ID, buyer string, c booking.Contact, r booking.Request) *booking.Booking {
	return w.PayOnline(w.hold(show, buyer, c, r), booking.Checkout{ReturnURL: "https://app.example.com/paid?for=" + c.Phone})
}

func (w *world) showsEnd() { w.Clock.Advance(4 * 24 * time.Hour) }

func (w *world) erase(who booking.Person, want booking.Erasure) {
	w.Helper()
	if got, err := w.Privacy.Erase(w.Context(), who); got != want || err != nil {
		w.Fatalf("erased %+v, %v; want %+v", got, err, want)
	}
}

// cells gives every value of every table, in lower case, by "table.column". It asks the database what there is.
func (w *world) cells() map[string][]string {
	ctx, db := w.Context(), w.Store.DB()
	list := func(sql string) []string {
		return testkit.Get(sqldb.List(ctx, db, func(row sqldb.Row, text *string) error { return row.Scan(text) }, sql))
	}
	columns := `SELECT table_name || '.' || column_name || '.' || data_type FROM information_schema.columns WHERE table_schema = current_schema()`
	if db.Dialect().Name == "sqlite" {
		columns = `SELECT t.name || '.' || c.name || '.' || c.type FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table'`
	}
	cells := map[string][]string{}
	for _, found := range list(columns) {
		parts := strings.Split(found, ".")
		value := fmt.Sprintf("CAST(%q AS TEXT)", parts[1])
		if parts[2] == "bytea" {
			value = fmt.Sprintf("encode(%q, 'escape')", parts[1])
		}
		for _, cell := range list("SELECT coalesce(" + value + ", '') FROM " + parts[0] + " ORDER BY 1") {
			cells[parts[0]+"."+parts[1]] = append(cells[parts[0]+"."+parts[1]], strings.ToLower(cell))
		}
	}
	return cells
}

// traces names the columns that have any of the patron's name, address, number or reference.
func (w *world) traces() (columns []string) {
	for column, cells := range w.cells() {
		if all := strings.Join(cells, " "); strings.Contains(all, "forgotten") || strings.Contains(all, "9876543210") {
			columns = append(columns, column)
		}
	}
	slices.Sort(columns)
	return columns
}

func (w *world) wantNoTrace() {
	w.Helper()
	if left := w.traces(); left != nil {
		w.Errorf("the patron is still in %v", left)
	}
	w.Audit()
}
