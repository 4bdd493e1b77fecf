// Package webhook posts events to an HTTP endpoint, signed as Standard Webhooks.
package webhook

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"time"

	standardwebhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/notify"
)

const maxReplySize = 64 << 10

// Config is one endpoint.
type Config struct {
	URL string
	// Secret is "whsec_" and then at least 24 random bytes in base64.
	Secret string
	// OldSecrets also sign each request, while the receiver changes over to Secret.
	OldSecrets []OldSecret
	// Types are the events to send. Default: the usual ones of [Types].
	Types []booking.EventType
	// Channel limits the events to one channel's, as in [notify.Interest]. Default: all.
	Channel string
	// AllowPrivate lets the URL lead to a loopback, private or link-local address, and begin with http://.
	AllowPrivate bool
}

// Observer posts events to one endpoint. Its errors leave out the URL, which may hold a secret.
type Observer struct {
	url     string
	types   []booking.EventType
	channel string
	signers []signer
	client  *http.Client
}

var (
	_ notify.Selective = (*Observer)(nil)
	_ notify.Remote    = (*Observer)(nil)
)

// New checks the configuration. It does not contact the endpoint.
func New(c Config) (*Observer, error) {
	switch u, err := url.Parse(c.URL); {
	case err != nil || u.Hostname() == "" || (u.Scheme != "https" && u.Scheme != "http"):
		return nil, errors.New("a webhook's URL must look like https://host/path")
	case u.Scheme == "http" && !c.AllowPrivate:
		return nil, errors.New("a webhook's URL must begin with https://, as buyers' details are sent to it, " +
			"unless private addresses are allowed")
	}
	signers, err := newSigners(c)
	if err != nil {
		return nil, err
	}
	types, err := chooseTypes(c.Types)
	if err != nil {
		return nil, err
	}
	if c.Channel != "" {
		c.Channel, err = catalog.ParseChannel(c.Channel)
		if err != nil {
			return nil, err
		}
	}
	return &Observer{c.URL, types, c.Channel, signers, newClient(c.AllowPrivate)}, nil
}

// Interest implements [notify.Selective].
func (o *Observer) Interest() notify.Interest {
	return notify.Interest{Types: o.types, Orders: true, Channel: o.channel}
}

// Endpoint implements [notify.Remote] with a digest, since the URL may hold a secret.
func (o *Observer) Endpoint() string { return fmt.Sprintf("%.16x", sha256.Sum256([]byte(o.url))) }

// Observe posts the notice's event, booking and order. Where the endpoint asks
// for a wait, the error has a method RetryAfter() time.Duration.
func (o *Observer) Observe(ctx context.Context, n notify.Notice) error {
	return o.Post(ctx, n.ID(), Payload{n.Event.Type, n.Event.At, dataOf(n).knownTo(o.channel)})
}

// Post signs and posts any value as JSON. The id must be the same for every attempt at it.
func (o *Observer) Post(ctx context.Context, id string, value any) error {
	request, err := o.request(ctx, id, value)
	if err != nil {
		return err
	}
	response, err := o.client.Do(request)
	if err != nil {
		return fmt.Errorf("calling the endpoint: %w", errors.Unwrap(err)) // the outer error quotes the URL
	}
	defer response.Body.Close()
	_, _ = io.CopyN(io.Discard, response.Body, maxReplySize) // so that the connection is used again
	return outcome(response, time.Now())
}

// Payload is the body of a request about an event.
type Payload struct {
	Type      booking.EventType `json:"type"`
	Timestamp time.Time         `json:"timestamp"`
	Data      Data              `json:"data"`
}

// Data is an event with what it concerns.
type Data struct {
	Event   booking.Event    `json:"event"`
	Booking *booking.Booking `json:"booking,omitempty"`
	Order   *booking.Order   `json:"order,omitempty"`
}

// dataOf leaves out an order that is only its booking, and the codes of gift cards.
func dataOf(n notify.Notice) Data {
	d := Data{Event: n.Event, Booking: n.Booking}
	if n.Order != nil && !n.Order.Lone() {
		d.Order = n.Order.WithoutCodes()
		d.Order.Lines, d.Order.Payments, d.Order.Refunds = orEmpty(d.Order.Lines), orEmpty(d.Order.Payments), orEmpty(d.Order.Refunds)
	}
	return d
}

// knownTo names a partner's buyers as it does itself.
func (d Data) knownTo(channel string) Data {
	if d.Booking != nil {
		d.Booking = new(*d.Booking)
		d.Booking.Buyer = names.RefKnownTo(channel, d.Booking.Buyer)
	}
	if d.Order != nil { // a copy already
		d.Order.Buyer = names.RefKnownTo(channel, d.Order.Buyer)
		for _, b := range d.Order.Bookings {
			b.Buyer = names.RefKnownTo(channel, b.Buyer)
		}
	}
	return d
}

// orEmpty keeps a list from being null, which it never is in the API.
func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

func (o *Observer) request(ctx context.Context, id string, value any) (*http.Request, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	body = display.WithoutSeats(body)
	now := time.Now()
	signature, err := o.sign(id, now, body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, o.url, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("User-Agent", "Usher")
	request.Header.Set(standardwebhooks.HeaderWebhookID, id)
	request.Header.Set(standardwebhooks.HeaderWebhookTimestamp, strconv.FormatInt(now.Unix(), 10))
	request.Header.Set(standardwebhooks.HeaderWebhookSignature, signature)
	return request, nil
}
