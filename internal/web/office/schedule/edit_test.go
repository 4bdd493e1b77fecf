package schedule_test

import "testing"

func TestAnEditShowFormThatWasOpenedEarlierUndoesNothing(t *testing.T) {
	f := one(t, "")
	id := f.schedule("1,Persona,2031-01-24 18:00,85")[0]
	earlier := f.showPage(id, "/edit")
	f.showPage(id, "/edit").Press("Save", "price:regular", "200", "on_sale", "2031-01-22T10:00")

	earlier.Press("Save", "rating", "15")
	if got := f.shows()[0]; got.Rating != "15" || got.Prices["regular"] != 20000 || got.SalesStartAt.IsZero() {
		t.Errorf("got %+v", got)
	}
	refused := earlier.Press("Save", "price:regular", "90", "tags", "relaxed").Says("changed by somebody else meanwhile, to “200")
	if got := f.shows()[0]; got.Prices["regular"] != 20000 || len(got.Tags) > 0 {
		t.Errorf("after the conflict: %+v", got)
	}
	refused.Press("Save")
	if got := f.shows()[0]; got.Rating != "15" || got.Prices["regular"] != 9000 || len(got.Tags) != 1 {
		t.Errorf("after saving again: %+v", got)
	}
}
