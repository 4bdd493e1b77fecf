package store

import "fmt"

// RefundViews are the ways of listing refunds, by name, with the condition of each.
var RefundViews = map[string]string{
	"due":      "status IN ('due', 'failed') AND by_hand = 1 AND " + NotTest("refunds", "payment"),
	"sending":  "status = 'due' AND by_hand = 0",
	"failed":   "status = 'failed' AND " + NotTest("refunds", "payment"),
	"paid":     "status = 'paid'",
	"withheld": "status = 'withheld'",
}

// NotTest is the condition that a table's row is about real money. The column has the number of its payment.
func NotTest(table, column string) string {
	return fmt.Sprintf(`NOT EXISTS (SELECT 1 FROM test_payments AS t
		WHERE t.show_id = %[1]s.show_id AND t.booking = %[1]s.booking AND t.number = %[1]s.%[2]s)`, table, column)
}
