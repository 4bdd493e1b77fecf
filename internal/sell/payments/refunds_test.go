package payments_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
)

func (c *cinema) markPaid(b *booking.Booking) error {
	_, err := c.Payments.MarkPaid(c.Context(), staff, c.Reload(b).Refunds[0].ID, booking.External)
	return err
}

// failedRefund is a cancelled booking whose 400 rupees the provider first paid and then took back.
func (c *cinema) failedRefund() (b *booking.Booking, page string) {
	c.Helper()
	b, page = c.buy("A1", "A2")
	c.Cancel(b)
	c.wait(0)
	c.wait(9 * day)
	c.expect(b, "cancelled | success | paid 400")
	c.Must(c.FailRefund(page))
	c.wait(14 * day)
	c.expect(b, "cancelled | success | failed 400")
	return b, page
}

func TestAPartialRefundAndItsWebhookAreOneEntry(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c.listen()
		c.SetFaults(fakepay.Faults{DuplicateWebhook: 1})
		b, _ := c.buy("A1", "B1")
		c.Cancel(b, "B1")
		c.wait(0)
		c.wait(0)
		c.expect(b, "confirmed | success | paid 350")
		c.heard(booking.EventRefundPaid, 1)
	})
}

func TestARefundWhoseReplyIsLostIsNotSentAgain(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b, _ := c.buy("A1", "A2")
		c.SetFaults(fakepay.Faults{LoseReply: 1, SpareReads: true})
		c.Cancel(b, "A1")
		c.wait(0)
		c.expect(b, "confirmed | success | due 200")

		c.wait(2 * day) // the provider has forgotten the idempotency key
		c.expect(b, "confirmed | success | paid 200")
		c.Equal("refunded", c.Totals().Refunded, 200_00)
	})
}

func TestARefundOnItsWayCannotBePaidByHand(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b, _ := c.buy("A1")
		c.SetFaults(fakepay.Faults{DelayRefund: 1})
		c.Cancel(b)
		c.wait(0)
		c.Refused(c.markPaid(b), fault.RefundUnderWay)
		c.Equal("sending, and due by hand", [][]int64{c.listed("sending"), c.listed("due")}, [][]int64{{200_00}, {}})

		c.SettleRefunds()
		c.wait(poll)
		c.expect(b, "cancelled | success | paid 200")
	})
}

func TestARefundThatFailsDaysLaterComesBeforeStaff(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b, _ := c.failedRefund()
		c.heard(booking.EventRefundFailed, 1)
		c.Equal("due by hand", c.listed("due"), []int64{400_00})
		c.Equal("refund_due", c.Reload(b).RefundDue, 400_00)

		c.Must(c.markPaid(b))
		c.wait(14 * day)
		c.expect(b, "cancelled | success | paid 400")
	})
}

func TestARefundThatTheProviderRefusesComesBeforeStaff(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b, page := c.buy("A1")
		c.Must(c.RefuseRefunds(page))
		c.Cancel(b)
		c.wait(0)
		c.Equal("due by hand", c.listed("due"), []int64{200_00})
	})
}

func TestCashStaysDueUntilItIsMarkedPaid(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b := c.Cancel(c.Confirm(c.Hold("A1")))
		c.wait(30 * day)
		c.heard(booking.EventRefundDue, 1)
		c.Equal("due by hand", c.listed("due"), []int64{200_00})

		elsewhere := access.APIKey("local", access.Only(1))
		page, err := c.Payments.Refunds(c.Context(), elsewhere, "due", "")
		c.Must(err)
		c.Equal("due at another cinema", len(page.Items), 0)
		_, err = c.Payments.MarkPaid(c.Context(), elsewhere, b.Refunds[0].ID, booking.External)
		c.Refused(err, fault.NotFound)

		c.Must(c.markPaid(b))
		c.Must(c.markPaid(b))
		c.wait(0)
		c.heard(booking.EventRefundPaid, 1)
		c.Equal("due by hand, and paid", [][]int64{c.listed("due"), c.listed("paid")}, [][]int64{{}, {200_00}})
	})
}

func TestARefundMadeAtTheProviderEntersTheBooks(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c.listen()
		b, page := c.buy("A1", "A2")
		c.Must(c.DashboardRefund(page, 150_00))
		c.wait(0)
		c.expect(b, "confirmed | success | paid 150")
		c.Equal("its reason", c.Reload(b).Refunds[0].Reason, booking.MadeAtProvider)

		c.Cancel(b)
		c.wait(0)
		c.expect(b, "cancelled | success | paid 150, paid 250")
	})
}

func TestAnUnnoticedRefundAtTheProviderIsNotSentAgain(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b, page := c.buy("A1", "A2")
		c.Must(c.DashboardRefund(page, 150_00))
		c.Cancel(b)
		c.wait(0)
		c.expect(b, "cancelled | success | void 400, paid 150, paid 250")
	})
}

func TestARefundAtTheProviderThatCrossesOursNeverReachesStaff(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b, page := c.buy("A1")
		c.Cancel(b)
		c.through(meddler{refunding: func() { _ = c.DashboardRefund(page, 200_00) }}.around).wait(0)
		c.expect(b, "cancelled | success | void 200, paid 200")
		c.heard(booking.EventRefundFailed, 0)
	})
}

func TestAFailedRefundPaidAtTheProviderIsNotCountedTwice(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		b, page := c.failedRefund()
		c.Must(c.DashboardRefund(page, 300_00))
		c.Refused(c.markPaid(b), fault.NotFound)
		c.wait(0)
		c.expect(b, "cancelled | success | void 400, failed 100, paid 300")
		c.Equal("due by hand", c.listed("due"), []int64{100_00})
	})
}

func TestADisputeEntersTheBooksAndLeavesThemWhenWon(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		c.listen()
		b, page := c.buy("A1")
		c.Must(c.Dispute(page))
		c.wait(0)
		c.Equal("disputed", c.Reload(b).Payments[0].Disputed, 200_00)
		c.Audit()

		c.Must(c.WinDispute(page))
		c.wait(0)
		c.Equal("disputed", c.Reload(b).Payments[0].Disputed, 0)
		c.heard(booking.EventPaymentDisputed, 2)
	})
}

func TestADisputedPaymentIsRefundedOnlyIfTheCinemaWins(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		won, wonPage := c.buy("A1")
		lost, lostPage := c.buy("A2")
		c.Must(c.Dispute(wonPage))
		c.wait(time.Hour)
		c.Must(c.Dispute(lostPage)) // not noticed before the cancellation
		c.Cancel(won)
		c.Cancel(lost)
		c.wait(0)
		c.Equal("withheld, and due by hand", [][]int64{c.listed("withheld"), c.listed("due")}, [][]int64{{200_00, 200_00}, {}})
		c.Equal("refund_due", c.Reload(lost).RefundDue, 0)

		c.Must(c.WinDispute(wonPage))
		c.Must(c.LoseDispute(lostPage))
		c.wait(14 * day)
		c.expect(won, "cancelled | success | paid 200")
		c.expect(lost, "cancelled | success | withheld 200")
	})
}

func TestADisputeTakesAFailedRefundOffStaffsList(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b, page := c.failedRefund()
		c.Must(c.Dispute(page))
		c.wait(14 * day)
		c.expect(b, "cancelled | success | withheld 400")
		_, err := c.Payments.MarkPaid(c.Context(), staff, c.Reload(b).Refunds[0].ID, booking.Cash)
		c.Refused(err, fault.RefundUnderWay)

		c.Must(c.WinDispute(page))
		c.wait(14 * day)
		c.Equal("due by hand", c.listed("due"), []int64{400_00})
	})
}
