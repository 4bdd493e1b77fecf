// Package sms sends buyers short news of a booking through Twilio.
//
// Twilio takes no idempotency key, so a message whose answer is lost is sent again.
package sms

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/core/apiclient"
	"github.com/usher-cinema/usher/internal/sell/messages"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/phones"
	"github.com/usher-cinema/usher/notify"
)

const (
	timeout      = 20 * time.Second
	maxValidity  = 10 * time.Hour
	maxReplySize = 64 << 10
)

var messagingService = regexp.MustCompile(`^MG[0-9a-fA-F]{32}$`)

// unreachable are Twilio's codes for a number that is invalid, a short code, the sender's
// own, in a country that is not enabled, opted out, not a mobile, or a landline.
var unreachable = []int{21211, 21265, 21266, 21408, 21610, 21614, 21635}

// Config is a Twilio account.
type Config struct {
	AccountSID string
	AuthToken  string
	// From is a number in E.164, a sender name, or the SID of a messaging service.
	From string
	// BaseURL is for tests and regional endpoints. Default: https://api.twilio.com.
	BaseURL string
}

// Observer texts the buyers who gave a phone number. Its errors hold neither secrets nor numbers.
type Observer struct {
	config   Config
	endpoint string
	client   *http.Client
}

var _ notify.Selective = (*Observer)(nil)

// New checks the configuration. It does not contact Twilio.
func New(c Config) (*Observer, error) {
	if c.AccountSID == "" || c.AuthToken == "" || c.From == "" {
		return nil, errors.New("SMS needs a Twilio account SID, an auth token and a sender")
	}
	base, err := apiclient.BaseURL(cmp.Or(c.BaseURL, "https://api.twilio.com"))
	if err != nil {
		return nil, fmt.Errorf("twilio: %w", err)
	}
	return &Observer{
		config:   c,
		endpoint: base + "/2010-04-01/Accounts/" + url.PathEscape(c.AccountSID) + "/Messages.json",
		client: &http.Client{
			Timeout:       timeout,
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}, nil
}

// Interest implements [notify.Selective].
func (o *Observer) Interest() notify.Interest {
	return notify.Interest{Types: messages.Types(), With: notify.WithPhone, Orders: true}
}

// Observe sends the message that the notice deserves, if any.
func (o *Observer) Observe(ctx context.Context, n notify.Notice) error {
	m := messages.ForSMS(n)
	if m == nil || !mayText(n) {
		return nil
	}
	sender := "From"
	if messagingService.MatchString(o.config.From) {
		sender = "MessagingServiceSid"
	}
	form := url.Values{"To": {n.Contact().Phone}, sender: {o.config.From}, "Body": {m.Short}}
	if m.Lasts > 0 {
		// Twilio would otherwise keep trying for ten hours.
		form.Set("ValidityPeriod", strconv.Itoa(int(min(m.Lasts, maxValidity).Seconds())))
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, o.endpoint, strings.NewReader(form.Encode()))
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	request.SetBasicAuth(o.config.AccountSID, o.config.AuthToken)
	response, err := o.client.Do(request)
	if err != nil {
		return fmt.Errorf("calling Twilio: %w", err)
	}
	defer response.Body.Close()
	return outcome(response)
}

// outcome keeps a refusal's code and drops its words, which repeat the number.
func outcome(response *http.Response) error {
	var reply struct{ Code int }
	readErr := json.NewDecoder(io.LimitReader(response.Body, maxReplySize)).Decode(&reply)
	switch status := response.StatusCode; {
	case status/100 == 2:
		return nil
	case readErr != nil || reply.Code == 0:
		return fmt.Errorf("the SMS was refused with HTTP status %d", status)
	case slices.Contains(unreachable, reply.Code):
		return fmt.Errorf("%w: the number was refused with Twilio error %d", notify.ErrUndeliverable, reply.Code)
	default:
		return fmt.Errorf("the SMS was refused with HTTP status %d and Twilio error %d", status, reply.Code)
	}
}

// mayText prevents SMS pumping, in which strangers have premium numbers texted at the cinema's cost.
// Until money has come, the public is texted only in the cinema's own country.
func mayText(n notify.Notice) bool {
	phone := n.Contact().Phone
	cinema := n.Cinema
	if n.Show != nil {
		cinema = n.Show.Cinema
	}
	return phone != "" && (isTrusted(n) || phones.IsDomesticMobile(phone, cinema))
}

// isTrusted reports whether a notice's buyer has paid, or was served by staff or a trusted caller.
func isTrusted(n notify.Notice) bool {
	// A gift card's part payment does not count, as it can be made and taken back for nothing.
	paid := func(p booking.Payment) bool {
		return p.Status == booking.PaymentSuccess && (p.Provider != booking.Gift || p.Bought())
	}
	if b := n.Booking; b != nil {
		return slices.ContainsFunc(b.Payments, paid) || b.AtCounter || !isPublic(b.Buyer)
	}
	if o := n.Order; o != nil {
		return slices.ContainsFunc(o.Payments, paid) || o.AtCounter || !isPublic(o.Buyer)
	}
	return !isPublic(n.Party.Buyer)
}

func isPublic(buyer string) bool { return strings.HasPrefix(buyer, names.ReservedRefPrefix) }
