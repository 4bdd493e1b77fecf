package load

import (
	"errors"
	"net"
	"net/http"
	"time"
)

// Outside is the payment provider and the mail server of one Usher, on loopback.
type Outside struct {
	provider  *provider
	mail      *mailbox
	api       *http.Server
	web, smtp net.Listener
}

// OpenOutside serves both until Close.
func OpenOutside() (*Outside, error) {
	web, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	smtp, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, web.Close())
	}
	o := &Outside{provider: new(provider), mail: new(mailbox), web: web, smtp: smtp}
	o.api = &http.Server{Handler: o.provider.handler(), ReadHeaderTimeout: time.Minute}
	go o.api.Serve(web) //nolint:errcheck // it ends with Close, and a failure before that shows in the sale
	go o.mail.serve(smtp)
	return o, nil
}

// Flags point usher serve at them. They lift the pace that Usher keeps for Stripe's sake, which allows ten sales a second.
func (o *Outside) Flags() []string {
	return []string{
		"--stripe-base-url", "http://" + o.web.Addr().String(), "--stripe-rate", "1000000",
		"--stripe-key", "sk_live_bench", "--stripe-webhook-secret", webhookSecret,
		"--smtp-url", "smtp://" + o.smtp.Addr().String(), "--mail-from", "tickets@example.com",
	}
}

// Close fails if a mail came that no buyer was waiting for.
func (o *Outside) Close() error { return errors.Join(o.api.Close(), o.smtp.Close(), o.mail.check()) }
