package catalog_test

import (
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/catalog"
)

func TestMoreNoticeNeverPaysLess(t *testing.T) {
	tier := func(hours time.Duration, percent catalog.Percent) catalog.RefundTier {
		return catalog.RefundTier{Before: hours * time.Hour, Percent: percent}
	}
	for want, tiers := range map[string][]catalog.RefundTier{
		"":                  {tier(1, 50), tier(48, 100), tier(2, 50), tier(0, 0)},
		"refunds.1.percent": {tier(24, 50), tier(2, 100)},
		"refunds.3.percent": {tier(1, 20), tier(2, 100), tier(48, 0)},
	} {
		v := catalog.Venue{Name: "Rio", City: "London", Timezone: "Europe/London", Currency: "GBP", Policies: catalog.Policies{Refunds: tiers}}
		var got []string
		for _, problem := range v.Check() {
			got = append(got, problem.Field)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%v: got %q, want %q", tiers, got, want)
		}
	}
}
