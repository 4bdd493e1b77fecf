package staff_test

import (
	"errors"
	"path"
	"sync"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const password = "three unrelated words"

// world is two servers on one database, with cheap passwords and two cinemas.
type world struct {
	*testapp.App
	servers      [2]*staff.Service
	north, south catalog.ID
}

func each(t *testing.T, test func(*testing.T, *world)) {
	testdb.Each(t, func(t *testing.T, db string) {
		w := &world{App: testapp.Setup{NoCinema: true}.Open(t, db)}
		w.servers = [2]*staff.Service{w.Staff, w.Another().Staff}
		const rest = "city = 'Pune'\ntimezone = 'Asia/Kolkata'\ncurrency = 'INR'\nprices = { regular = '200' }\n"
		w.Import("[[cinema]]\nname = 'North'\n"+rest+"[[cinema]]\nname = 'South'\n"+rest, "")
		cinemas := testkit.Get(w.Search.Cinemas(t.Context(), "", "")).Items
		w.north, w.south = cinemas[0].ID, cinemas[1].ID
		test(t, w)
	})
}

func second[T any](_ T, err error) error { return err }

func (w *world) refused(code fault.Code, err error) {
	w.Helper()
	if !errors.Is(err, code) {
		w.Errorf("got %v, want %s", err, code)
	}
}

// hire adds a member who has chosen the password.
func (w *world) hire(name string, role staff.Role, cinemas ...catalog.ID) staff.Member {
	testkit.Get(w.Staff.Add(w.Context(), staff.Member{Name: name, Email: name, Role: role, Cinemas: cinemas}))
	session := testkit.Get(w.use(testkit.Get(w.Staff.Recover(w.Context(), name, staff.ResetPassword)), password))
	return testkit.Get(w.Staff.Authenticate(w.Context(), session.Token))
}

func (w *world) use(link staff.Link, password string) (staff.Session, error) {
	return w.Staff.UseLink(w.Context(), path.Base(link.URL), "The owner", staff.Credentials{Email: "owner@example.com", Password: password})
}

func (w *world) signIn(email, password, client string) (staff.Session, error) {
	return w.Staff.SignIn(w.Context(), staff.Credentials{Email: email, Password: password, Client: client})
}

// race makes n calls at once, at the servers in turn, and counts their outcomes.
func (w *world) race(n int, call func(i int, s *staff.Service) error) map[fault.Code]int {
	errs := make([]error, n)
	var calls sync.WaitGroup
	for i := range n {
		calls.Go(func() { errs[i] = call(i, w.servers[i%2]) })
	}
	calls.Wait()
	outcomes := map[fault.Code]int{}
	for _, err := range errs {
		if outcomes[fault.CodeOf(err)]++; err != nil && fault.CodeOf(err) == "" {
			w.Error(err)
		}
	}
	return outcomes
}
