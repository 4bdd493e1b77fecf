package team_test

import (
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store/showstore"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

func TestAStaffFormThatWasOpenedEarlierUndoesNoDemotion(t *testing.T) {
	t.Parallel()
	o := testsite.Open(t, testdb.SQLite(t), app.Config{})
	evening, _ := o.Regal("")
	show, err := showstore.New(o.Store).Show(t.Context(), evening)
	if err != nil {
		t.Fatal(err)
	}
	owner, id := o.Hire(staff.Owner), o.Hire(staff.Manager).ID
	want := func(name string, role staff.Role, cinema catalog.ID) {
		t.Helper()
		if m, err := o.Staff.Find(t.Context(), owner.Access(), id); err != nil || m.Name != name || m.Role != role || m.Everywhere() || !m.WorksAt(cinema) {
			t.Errorf("got %+v, %v", m, err)
		}
	}
	earlier := o.Browser(owner).Get(o.URL + "/office/staff/" + id.String())
	earlier.Press("Save", "role", "door", "reach", "", "cinema", show.Cinema.ID.String())

	earlier.Press("Save", "name", "Renamed")
	want("Renamed", staff.Door, show.Cinema.ID)
	refused := earlier.Press("Save", "role", "cashier").Says("“Role” was changed by somebody else meanwhile, to “door”")
	want("Renamed", staff.Door, show.Cinema.ID)
	refused.Press("Save")
	want("Renamed", staff.Cashier, show.Cinema.ID)
}
