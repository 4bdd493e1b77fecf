package stripe

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/usher-cinema/usher/internal/testkit"
)

func TestWhichDisputesHaveTakenMoney(t *testing.T) {
	card := func(caseType string) string {
		return fmt.Sprintf(`"status": "prevented", "payment_method_details": {"card": {"case_type": %q}}`, caseType)
	}
	for _, row := range []struct {
		dispute                  string
		refunded, disputed, lost int64
	}{
		{`"status": "warning_needs_response"`, 0, 0, 0},
		{`"status": "under_review"`, 0, 900, 0},
		{`"status": "lost"`, 0, 900, 900},
		{card("block"), 0, 0, 0},
		{card("resolution"), 0, 900, 900},
		{card("resolution"), 900, 0, 0},
		{`"status": "prevented", "balance_transactions": [{"amount": -900}]`, 0, 900, 900},
	} {
		p := connect(t, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/v1/disputes" {
				fmt.Fprintf(w, `{"data": [{"id": "du_1", "amount": 900, "currency": "gbp", %s}]}`, row.dispute)
				return
			}
			fmt.Fprintf(w, `{"payment_intent": {"status": "succeeded", "latest_charge": {"id": "ch_1", "currency": "gbp",
				"amount_captured": 900, "amount_refunded": %d, "disputed": true, "refunds": {"data": []}}}}`, row.refunded)
		})
		state, err := p.Check(t.Context(), "cs_1")
		testkit.Must(t, err)
		if got := state.Charges[0]; got.Disputed != row.disputed || got.Lost != row.lost {
			t.Errorf("%+v: got %+v", row, got)
		}
	}
}
