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
		WHERE t.stream_id = %[1]s.stream_id AND t.order_number = %[1]s.order_number AND t.number = %[1]s.%[2]s)`, table, column)
}

// CinemaOfStream is the id of the cinema, in a query on a table of orders or their money.
const CinemaOfStream = "coalesce((SELECT cinema_id FROM shows WHERE id = stream_id), stream_id)"
