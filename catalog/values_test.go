package catalog_test

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
)

func TestMoneyIsShownAsItsLocaleWritesIt(t *testing.T) {
	for want, got := range map[string]string{
		"₹1,05,000.00": catalog.FormatMoney(10500000, "INR", "en-IN"),
		"¥1,800":       catalog.FormatMoney(1800, "JPY", ""),
		"9,50\u00a0€":  (&catalog.Cinema{Currency: "EUR", Locale: "de"}).FormatMoney(950),
	} {
		if got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestPercentRoundsHalvesAwayFromZero(t *testing.T) {
	if up, down := catalog.Percent(10).Of(105), catalog.Percent(-10).Of(105); up != 11 || down != -11 {
		t.Errorf("10%% of 105 = %d and %d", up, down)
	}
	if tax := catalog.Percent(7).Within(7007); tax != 458 {
		t.Errorf("7%% within 7007 = %d", tax)
	}
	if most := catalog.Percent(1000).Of(catalog.MaxAmount); most != 10*catalog.MaxAmount {
		t.Errorf("the largest surcharge on the largest price = %d", most)
	}
}

func TestIDsAreOpaqueTextInJSON(t *testing.T) {
	sent := catalog.Movie{ID: 1_900_000_000_000_000}
	var received catalog.Movie
	encoded, err := json.Marshal(sent)
	err = errors.Join(err, json.Unmarshal(encoded, &received))
	if err != nil || received != sent || !strings.Contains(string(encoded), `"`+sent.ID.String()+`"`) {
		t.Errorf("%s came back as %v, %v", encoded, received, err)
	}
	for _, text := range []string{"", "0", "-1", "+1", "a b", strings.Repeat("z", 20)} {
		if _, err := catalog.ParseID(text); !errors.Is(err, fault.NotFound) {
			t.Errorf("ParseID(%q): %v", text, err)
		}
	}
}

func TestSalesEndBeforeOrAfterTheStart(t *testing.T) {
	show := catalog.Show{Start: time.Unix(1000, 0), Cinema: &catalog.Cinema{Policies: catalog.Policies{SalesClose: -time.Minute}}}
	if got := show.SalesEnd().Unix(); got != 1060 {
		t.Errorf("sales end at %d", got)
	}
}

func TestReportSaysWhatChanged(t *testing.T) {
	report := catalog.Report{DryRun: true, Shows: catalog.Tally{Added: 2, Updated: 1}, Changes: []string{"one"}, Notes: []string{"two"}}
	want := "Shows:   2 added, 1 updated, 0 unchanged\nChanges:\n  one\nNotes:\n  two\nDry run: nothing was stored."
	if report.String() != want {
		t.Errorf("got\n%s", report)
	}
	if got := (catalog.Report{Shows: catalog.Tally{Unchanged: 3}}).String(); !strings.HasSuffix(got, "Nothing changed.") {
		t.Errorf("got\n%s", got)
	}
}
