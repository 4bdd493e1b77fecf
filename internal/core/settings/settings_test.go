package settings_test

import (
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/core/settings"
)

func TestEachFieldOfThePoliciesHasOneRow(t *testing.T) {
	rows := map[string]int{}
	for _, section := range settings.Table {
		for _, s := range section.Settings {
			rows[s.Key]++
		}
	}
	for field := range reflect.TypeFor[catalog.Policies]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if rows[key] != 1 {
			t.Errorf("catalog.Policies.%s has %d rows with the key %q in settings.Table, want 1", field.Name, rows[key], key)
		}
		delete(rows, key)
	}
	for key := range rows {
		t.Errorf("the row %q has no field of that JSON name in catalog.Policies", key)
	}
}

func TestEachRowHasALabelAndBounds(t *testing.T) {
	for s, field := range settings.Of(&catalog.Policies{}) {
		if s.Label == nil {
			t.Errorf("%s has no Label", s.Key)
		}
		switch field.(type) {
		case *int, *catalog.Percent, *time.Duration, **time.Duration:
			if s.Max == nil && !s.FitsBooking {
				t.Errorf("%s has no Max", s.Key)
			}
		}
	}
}

func TestTheDefaultsAreWithinTheBounds(t *testing.T) {
	venue := catalog.Venue{Name: "Rio", City: "London", Timezone: "Europe/London", Currency: "GBP"}
	if problems := venue.Check(); len(problems) > 0 {
		t.Error(problems)
	}
}
