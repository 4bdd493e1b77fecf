package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/usher-cinema/usher"
	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/email"
	"github.com/usher-cinema/usher/notify/webhook"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/payment/razorpay"
	"github.com/usher-cinema/usher/payment/stripe"
)

// services are the flags of the outside services. Secrets are best given by
// their variables, since other users of a machine can read a command line.
type services struct {
	Stripe   stripeFlags   `embed:"" prefix:"stripe-" group:"Payments"`
	Razorpay razorpayFlags `embed:"" prefix:"razorpay-" group:"Payments"`

	SMTPURL         string       `name:"smtp-url" placeholder:"URL" group:"Notifications" help:"Such as smtp://user:password@host:587."`
	SMTPConnections int          `name:"smtp-connections" placeholder:"N" group:"Notifications" help:"How many this server opens at once. Default: 3."`
	SMTPOAuth       oauthFlags   `embed:"" prefix:"smtp-oauth-" group:"Notifications"`
	MailFrom        string       `placeholder:"ADDRESS" group:"Notifications" help:"The sender of email."`
	Twilio          twilioFlags  `embed:"" prefix:"twilio-" group:"Notifications"`
	Text            textFlags    `embed:"" prefix:"text-" group:"Notifications"`
	Webhook         webhookFlags `embed:"" prefix:"webhook-" group:"Notifications"`
}

type oauthFlags struct {
	TokenURL     string `placeholder:"URL" help:"Sign in to the mail server with a token from here, in place of a password."`
	ClientID     string `placeholder:"ID" help:"The OAuth client's id."`
	ClientSecret string `placeholder:"SECRET" help:"Its secret."`
	RefreshToken string `placeholder:"TOKEN" help:"For access that a person has granted, as at Gmail."`
	Scope        string `placeholder:"SCOPE" help:"What to ask for without a refresh token. Default: Microsoft 365's."`
}

type stripeFlags struct {
	Key           string `placeholder:"KEY" help:"A secret or restricted key."`
	WebhookSecret string `placeholder:"SECRET" help:"The endpoint's signing secret."`
	providerFlags
}

type razorpayFlags struct {
	KeyID         string `placeholder:"ID" help:"The API key's id."`
	KeySecret     string `placeholder:"SECRET" help:"The API key's secret."`
	WebhookSecret string `placeholder:"SECRET" help:"The secret entered with the webhook."`
	providerFlags
}

type providerFlags struct {
	Rate    int    `placeholder:"N" help:"The account's requests a second, for all servers together."`
	BaseURL string `placeholder:"URL" help:"Replaces the provider's address, for a proxy or a test. It holds for keys from the office too."`
}

type webhookFlags struct {
	URL            string              `placeholder:"URL" help:"Where to send signed webhooks."`
	Secret         string              `placeholder:"SECRET" help:"whsec_ and at least 24 bytes in base64."`
	PreviousSecret string              `placeholder:"SECRET" help:"Signs as well, while the receiver changes over to a new secret."`
	Types          []booking.EventType `placeholder:"TYPE" help:"Only these events."`
	AllowPrivate   bool                `help:"Let the URL lead to this machine or its network."`
}

func (f stripeFlags) open() (payment.Provider, error) {
	if f == (stripeFlags{providerFlags: providerFlags{BaseURL: f.BaseURL}}) {
		return nil, nil
	}
	return stripe.New(stripe.Config{Key: f.Key, WebhookSecret: f.WebhookSecret, BaseURL: f.BaseURL, RequestsPerSecond: f.Rate})
}

func (f razorpayFlags) open() (payment.Provider, error) {
	if f == (razorpayFlags{providerFlags: providerFlags{BaseURL: f.BaseURL}}) {
		return nil, nil
	}
	return razorpay.New(razorpay.Config{
		KeyID: f.KeyID, KeySecret: f.KeySecret, WebhookSecret: f.WebhookSecret, BaseURL: f.BaseURL, RequestsPerSecond: f.Rate,
	})
}

func (f webhookFlags) open() (notify.Observer, error) {
	if f.URL == "" && f.Secret == "" {
		return nil, nil
	}
	config := webhook.Config{URL: f.URL, Secret: f.Secret, Types: f.Types, AllowPrivate: f.AllowPrivate}
	if f.PreviousSecret != "" {
		config.OldSecrets = []webhook.OldSecret{{Secret: f.PreviousSecret}}
	}
	return webhook.New(config)
}

// configure gives the options every service that is set up. One that is half set up is an error.
func (s services) configure(o *usher.Options, environment []string) (err error) {
	o.Providers, o.Observers = map[string]payment.Provider{}, map[string]notify.Observer{}
	o.ProviderURLs = map[string]string{"stripe": s.Stripe.BaseURL, "razorpay": s.Razorpay.BaseURL, "twilio": s.Twilio.BaseURL}
	if s.SMTPURL != "" {
		mail := email.Config{URL: s.SMTPURL, From: s.MailFrom, Connections: s.SMTPConnections, OAuth: email.OAuth(s.SMTPOAuth)}
		o.Observers["email"], err = email.New(mail)
		if err != nil {
			return fmt.Errorf("USHER_SMTP_URL and USHER_MAIL_FROM: %w", err)
		}
	}
	texter, err := s.Text.open(s.Twilio)
	if err != nil {
		return err
	}
	if texter != nil {
		o.Observers["sms"] = texter
	}
	if err := openAll(o.Providers, "stripe", "KEY", s.Stripe, environment); err != nil {
		return err
	}
	if err := openAll(o.Providers, "razorpay", "KEY_ID", s.Razorpay, environment); err != nil {
		return err
	}
	return openAll(o.Observers, "webhook", "URL", s.Webhook, environment)
}

// openAll opens the main service of a kind, and each further one that the environment has:
// USHER_STRIPE_NORTH_KEY makes "stripe-north", with the rest of its flags under the same prefix.
func openAll[Service any, Flags interface{ open() (Service, error) }](
	into map[string]Service, kind, leadFlag string, main Flags, environment []string,
) error {
	all := map[string]Flags{kind: main}
	lead := regexp.MustCompile(`^(USHER_(` + strings.ToUpper(kind) + `_[A-Z0-9_]+))_` + leadFlag + `=.`)
	for _, variable := range environment {
		if match := lead.FindStringSubmatch(variable); match != nil {
			var flags Flags
			if _, err := kong.Must(&flags, kong.DefaultEnvars(match[1])).Parse(nil); err != nil {
				return err
			}
			all[strings.ToLower(strings.ReplaceAll(match[2], "_", "-"))] = flags
		}
	}
	for name, flags := range all {
		service, err := flags.open()
		if err != nil {
			variables := "USHER_" + strings.ToUpper(strings.ReplaceAll(name, "-", "_")) + "_…"
			return fmt.Errorf("%s: %s (see the variables %s)", name, strings.TrimPrefix(err.Error(), kind+": "), variables)
		}
		if any(service) != nil {
			into[name] = service
		}
	}
	return nil
}
