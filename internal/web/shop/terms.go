package shop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
)

// cancellationTerms says what cancelling returns, by deadlines on the cinema's clock. Those that have passed are left out.
func cancellationTerms(show *catalog.Show, tiers []catalog.RefundTier, now time.Time) string {
	var chances []string
	for _, tier := range slices.SortedFunc(slices.Values(tiers), func(a, b catalog.RefundTier) int { return cmp.Compare(b.Before, a.Before) }) {
		deadline := show.Start.Add(-tier.Before)
		if tier.Percent == 0 || now.After(deadline) {
			continue
		}
		refund := fmt.Sprintf("%g%% back", tier.Percent)
		if tier.Percent == 100 {
			refund = "a full refund"
		}
		chances = append(chances, "by "+display.ShortWhen(show.Cinema, deadline)+" for "+refund)
	}
	if chances == nil {
		return "There is no refund if you cancel."
	}
	return "Cancel " + strings.Join(chances, ", or ") + ". After that there is no refund."
}
