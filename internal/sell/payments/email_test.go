package payments_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/fakepay"
	"github.com/usher-cinema/usher/internal/testkit/testmail"
	"github.com/usher-cinema/usher/notify/email"
)

func (c *cinema) mailingTo(inbox *testmail.Inbox) *cinema {
	observer, err := email.New(email.Config{URL: inbox.URL, From: "tickets@example.com"})
	c.Must(err)
	return c.server(func(config *app.Config) { config.Observers["email"] = observer })
}

// mailed does the work that is due, and checks the headings of all the mail that has come.
func (c *cinema) mailed(inbox *testmail.Inbox, want ...string) (messages []testmail.Message) {
	c.Helper()
	c.wait(0)
	var headings []string
	for len(inbox.Messages) > 0 {
		m := <-inbox.Messages
		heading, _, _ := strings.Cut(m.Subject, ":")
		messages, headings = append(messages, m), append(headings, heading)
	}
	c.Equal("the mail", strings.Join(headings, "; "), strings.Join(want, "; "))
	return messages
}

func (c *cinema) says(m testmail.Message, words string) {
	c.Helper()
	if !strings.Contains(m.Text, words) || !strings.Contains(m.HTML, words) {
		c.Fatalf("both parts should say %q:\n%s", words, m.Text)
	}
}

func TestRacingConfirmationsSendOneSetOfTickets(t *testing.T) {
	atEach(t, "", func(c *cinema) {
		inbox := testmail.Start(c.TB)
		one, two := c.mailingTo(inbox), c.mailingTo(inbox)
		one.listen()
		c.SetFaults(fakepay.Faults{DuplicateWebhook: 1})
		b := one.Hold("A1", "A2")
		page := one.checkout(b)
		b = c.Reload(b)
		c.Must(c.Pay(page))

		var errs [2]error
		testkit.Race(func() { one.Payments.RefreshBooking(c.Context(), b) }, func() { errs[0] = one.Outbox.Drain(c.Context()) },
			func() { two.Payments.RefreshBooking(c.Context(), b) }, func() { errs[1] = two.Outbox.Drain(c.Context()) })
		c.Must(errors.Join(errs[:]...))
		restarted := c.mailingTo(inbox)
		restarted.Payments.RefreshBooking(c.Context(), b)
		restarted.wait(time.Hour)

		m := restarted.mailed(inbox, "Your tickets")[0]
		c.Equal("the recipient, QR codes and attachments", []any{m.To, len(m.Inline), len(m.Attachments)}, []any{b.Email, 2, 2})
		c.says(m, "₹400.00")
	})
}

func TestOnlyABuyerWhoBeganToPayHearsOfReleasedSeats(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		inbox := testmail.Start(c.TB)
		c = c.mailingTo(inbox)
		c.Hold("A1")
		c.Cancel(c.Hold("A2"))
		c.wait(window)
		c.mailed(inbox)

		c.Must(c.Decline(c.checkout(c.Hold("A1"))))
		c.mailed(inbox)
		c.wait(window)
		c.mailed(inbox, "Your seats have been released")

		c.Must(c.accounts[stripe].Fail(c.checkout(c.Hold("A1"))))
		c.mailed(inbox, "Your payment did not go through")
	})
}

func TestALatePayerIsToldAndLinkedToTheSameSeats(t *testing.T) {
	at(t, razorpay, "", func(c *cinema) {
		inbox := testmail.Start(c.TB)
		c = c.mailingTo(inbox)
		b := c.Hold("A1")
		page := c.checkout(b)
		c.wait(window)
		c.mailed(inbox, "Your seats have been released")
		c.Must(c.PayLate(page))
		c.wait(time.Hour)
		m := c.mailed(inbox, "We could not use your payment", "Your refund is paid")[0]
		c.says(m, "Book these seats again")
		c.says(m, c.Tickets.Link(b.ID))
	})
}

func TestABuyerHearsOfANewBookingAndOfTicketsWhoseMoneyWentBack(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		inbox := testmail.Start(c.TB)
		c = c.mailingTo(inbox)
		b := c.Hold("A1")
		page := c.checkout(b)
		c.Must(c.Pay(page))
		c.SetFaults(fakepay.Faults{ServerError: 1})
		c.wait(window + grace)
		c.says(c.mailed(inbox, "Your seats have been released")[0], "we will still send your tickets")
		c.SetFaults(fakepay.Faults{})
		c.wait(time.Minute)
		c.says(c.mailed(inbox, "Your ticket")[0], c.Tickets.Link(c.rebooked(b).ID))

		c.Must(c.Dispute(page))
		c.Must(c.LoseDispute(page))
		c.wait(time.Hour)
		c.says(c.mailed(inbox, "Your ticket is cancelled")[0], "Your bank has taken the payment back")
	})
}

func TestTicketsWaitForTheMailServer(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		inbox := testmail.Start(c.TB)
		c = c.mailingTo(inbox)
		inbox.Refuse(testmail.AtMessage, 451)
		c.buy("A1")
		c.mailed(inbox)
		c.wait(2 * time.Second)
		c.mailed(inbox, "Your ticket")
	})
}

func TestNoTicketsAreSentForAShowThatHasBeenCalledOff(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		inbox := testmail.Start(c.TB)
		c = c.mailingTo(inbox)
		c.Confirm(c.Hold("A1"))
		c.callOff()
		// Another server has the job of cancelling the bookings, and is slow about it.
		_, err := jobstore.New(c.Store).ClaimJobs(c.Context(), rules.CancellationWorker, c.Now(), c.Now().Add(time.Minute), 1)
		c.Must(err)
		c.mailed(inbox)
		c.wait(time.Minute)
		c.mailed(inbox, "Your show is cancelled")
	})
}

func TestADisputingBuyerIsPromisedNoSecondRefund(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		b, page := c.buy("A1")
		c.Must(c.Dispute(page))
		c.wait(time.Hour)
		inbox := testmail.Start(c.TB)
		c = c.mailingTo(inbox)
		c.Equal("the refund", c.Cancel(b).Refunds[0].Status, booking.RefundWithheld)
		c.says(c.mailed(inbox, "Your ticket is cancelled")[0], "only what it does not return")
	})
}
