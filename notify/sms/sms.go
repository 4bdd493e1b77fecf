// Package sms sends buyers their sign-in codes and short news of a booking: by SMS or
// WhatsApp through Twilio, or through any other [Gateway].
package sms

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/messages"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/notify"
)

// Channel is how a text reaches a phone.
type Channel string

// The channels.
const (
	SMS      Channel = "sms"
	WhatsApp Channel = "whatsapp"
)

// Text is one message to one number.
type Text struct {
	// ID is the same for every attempt at it.
	ID string
	// To is in E.164.
	To      string
	Kind    Kind
	Channel Channel
	// Body is the whole text. It is empty where only WhatsApp has a template.
	Body string
	// Variables has the value of each of the kind's placeholders.
	Variables map[string]string
	// Template is the one in use, and zero for Usher's own words.
	Template Template
	// Lasts is how long the text is of use, if not for good.
	Lasts time.Duration
}

// Gateway delivers texts. Its errors are logged and shown to staff, so they must hold neither the number nor the text.
// One that wraps [notify.ErrUndeliverable] is final.
type Gateway interface {
	Channels() []Channel
	Send(context.Context, Text) error
}

// Observer texts the buyers who gave a phone number. With one among its observers, Usher lets buyers sign in by phone.
type Observer struct {
	gateway Gateway
	options Options
}

var _ notify.Selective = (*Observer)(nil)

// New is [NewWith] for Twilio and the default options.
func New(c Config) (*Observer, error) {
	gateway, err := Twilio(c)
	if err != nil {
		return nil, err
	}
	return NewWith(gateway, Options{})
}

// NewWith checks the options. It does not contact the gateway.
func NewWith(gateway Gateway, options Options) (*Observer, error) {
	if len(gateway.Channels()) == 0 {
		return nil, errors.New("the gateway has no channel")
	}
	options, err := options.checked(gateway.Channels())
	if err != nil {
		return nil, err
	}
	return &Observer{gateway, options}, nil
}

// Limits are those of the options, with their defaults.
func (o *Observer) Limits() Limits { return o.options.Limits }

// Channels lists those by which a kind of text can go. The first is used unless the buyer chooses.
func (o *Observer) Channels(kind Kind) (channels []Channel) {
	for _, channel := range []Channel{WhatsApp, SMS} {
		if o.has(channel) && (channel == SMS || o.whatsAppTemplate(kind).WhatsApp != "") {
			channels = append(channels, channel)
		}
	}
	return channels
}

func (o *Observer) has(channel Channel) bool { return slices.Contains(o.gateway.Channels(), channel) }

// Interest implements [notify.Selective].
func (o *Observer) Interest() notify.Interest {
	return notify.Interest{Types: messages.Types(), With: notify.WithPhone, Orders: true}
}

// Observe sends the message that the notice deserves, if any. Called by itself, it keeps to the countries of the [Limits] but counts nothing.
func (o *Observer) Observe(ctx context.Context, n notify.Notice) error {
	text, deserved := o.Compose(n)
	if !deserved {
		return nil
	}
	return o.Send(ctx, text)
}

// Compose returns the text that a notice deserves, in Usher's own words, and whether it deserves one.
func (o *Observer) Compose(n notify.Notice) (text Text, deserved bool) {
	m, to := messages.ForSMS(n), n.Contact().Phone
	if m == nil || to == "" || messages.IsUnpaid(n) && !o.Limits().Allows(to, messages.CinemaOf(n)) {
		return Text{}, false
	}
	variables := messages.Variables(n, i18n.Get(o.TemplateLanguage(messages.CinemaOf(n))))
	return Text{ID: n.ID(), To: to, Kind: kindOf(n), Body: m.Short, Variables: variables, Lasts: m.Lasts}, true
}

// TemplateLanguage is the tag of the language for a text's Variables. A template has one wording for all buyers, so it is
// the cinema's. For registered ones it is English, since a carrier may refuse letters that the template has not.
func (o *Observer) TemplateLanguage(cinema *catalog.Cinema) string {
	if o.options.Registered {
		return i18n.Source.Tag
	}
	return i18n.Get(cinema.Locale).Tag
}

// Send gives a text the words of its template, and hands it to the gateway. One without a Channel
// goes by the first of its kind's, and by the next if that is refused for good.
func (o *Observer) Send(ctx context.Context, t Text) (err error) {
	channels := o.Channels(t.Kind)
	if slices.Contains(channels, t.Channel) {
		channels = []Channel{t.Channel}
	}
	for _, channel := range channels {
		err = o.gateway.Send(ctx, o.word(t, channel))
		if !errors.Is(err, notify.ErrUndeliverable) {
			break
		}
	}
	return err
}
