package integrations_test

import (
	"testing"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

func TestABrandFormThatWasOpenedEarlierUndoesNothing(t *testing.T) {
	t.Parallel()
	o := testsite.Open(t, testdb.SQLite(t), app.Config{})
	want := func(name, colour string) {
		t.Helper()
		if got, err := o.Brand.Get(t.Context()); err != nil || got.Name != name || got.Colour != colour {
			t.Errorf("got %+v, %v", got, err)
		}
	}
	earlier := o.Browser(o.Hire(staff.Owner)).Get(o.URL + "/office/brand")
	earlier.Upload("Save", "logo", "", nil, "name", "Bijou")
	earlier.Upload("Save", "logo", "", nil, "colour", "#112233")
	want("Bijou", "#112233")
	refused := earlier.Upload("Save", "logo", "", nil, "name", "Rex").Says("changed by somebody else meanwhile, to “Bijou”")
	want("Bijou", "#112233")
	refused.Upload("Save", "logo", "", nil)
	want("Rex", "#112233")
}

func TestATextsFormThatWasOpenedEarlierUndoesNothing(t *testing.T) {
	t.Parallel()
	o := testsite.Open(t, testdb.SQLite(t), app.Config{})
	earlier := o.Browser(o.Hire(staff.Owner)).Get(o.URL + "/office/going-live")
	earlier.Press("Save the texts", "terms", "One.\r\n\r\nTwo.")
	earlier.Press("Save the texts", "privacy", "We keep little.")
	earlier.Get(o.URL + "/terms").Says("Two.")
	earlier.Press("Save the texts", "terms", "Three.").Says("changed by somebody else meanwhile").Press("Save the texts")
	earlier.Get(o.URL+"/terms").Says("Three.", "!Two.").Follow("Privacy").Says("We keep little.")
}
