package integrations

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
	"github.com/usher-cinema/usher/notify/sms"
)

var textsPage = newPage("texts")

var kindLabels = map[sms.Kind]i18n.Text{
	sms.KindCode:        i18n.Message("A code to sign in with"),
	sms.KindTickets:     i18n.Message("Tickets"),
	sms.KindOrder:       i18n.Message("An order of several things, or an exchange"),
	sms.KindReservation: i18n.Message("A reservation"),
	sms.KindOffer:       i18n.Message("An offer from the waitlist"),
	sms.KindMoved:       i18n.Message("A new time, screen or seats"),
	sms.KindCancelled:   i18n.Message("Cancelled tickets"),
	sms.KindRefund:      i18n.Message("A refund"),
	sms.KindOther:       i18n.Message("Any other news"),
}

// textsView has the form's fields as they are stored, or as they were typed and refused. It holds no stored secret.
type textsView struct {
	Form                       url.Values
	Fixed, HasToken, HasSecret bool
	PublicURL                  string
	Defaults                   sms.Limits
	Kinds                      []sms.Kind
	Labels                     map[sms.Kind]i18n.Text
}

func (p pages) renderTexts(c *office.Call, refusal error) error {
	stored, err := p.Integrations.Stored(c.Context())
	if err != nil {
		return err
	}
	texts := cmp.Or(stored.Texts, &integrations.Texts{})
	view := textsView{
		Form: fieldsOf(texts), Fixed: p.Integrations.Fixed.SendsTexts(), HasToken: texts.Twilio.AuthToken != "", HasSecret: texts.Secret != "",
		PublicURL: p.PublicURL, Defaults: sms.Limits{}.WithDefaults(), Kinds: sms.Kinds(), Labels: kindLabels,
	}
	if refusal != nil {
		view.Form = c.PostForm
	}
	return c.Answer(refusal, textsPage, view)
}

// numbersOf has the settings that are whole numbers, by their fields.
func numbersOf(o *sms.Options) map[string]*int {
	return map[string]*int{
		"variable_length": &o.VariableLength, "per_number": &o.Limits.PerNumber, "per_address": &o.Limits.PerAddress,
		"per_country": &o.Limits.PerCountry, "total": &o.Limits.Total,
	}
}

func fieldsOf(t *integrations.Texts) url.Values {
	form := url.Values{
		"account_sid": {t.Twilio.AccountSID}, "sms_from": {t.Twilio.From}, "whatsapp_from": {t.Twilio.WhatsAppFrom},
		"url": {t.URL}, "countries": {strings.Join(t.Limits.Countries, ", ")},
	}
	if t.URL != "" {
		form.Set("gateway", "webhook")
	}
	if t.Secret == "" { // for the owner to give to the receiver before the trial
		form.Set("secret", integrations.NewWebhookSecret())
	}
	if t.Registered {
		form.Set("registered", "on")
	}
	for field, number := range numbersOf(&t.Options) {
		if *number != 0 {
			form.Set(field, strconv.Itoa(*number))
		}
	}
	for kind, template := range t.Templates {
		form.Set("text_"+string(kind), template.Text)
		form.Set("id_"+string(kind), template.ID)
		form.Set("whatsapp_"+string(kind), template.WhatsApp)
		form.Set("variables_"+string(kind), strings.Join(template.WhatsAppVariables, ", "))
	}
	return form
}

func typedTexts(c *office.Call) (t integrations.Texts, err error) {
	if c.PostFormValue("gateway") == "webhook" {
		t.URL, t.Secret = c.Typed("url"), c.Typed("secret")
	} else {
		t.Twilio = sms.Config{
			AccountSID: c.Typed("account_sid"), AuthToken: c.Typed("auth_token"), From: c.Typed("sms_from"), WhatsAppFrom: c.Typed("whatsapp_from"),
		}
	}
	t.Registered, t.Limits.Countries = c.PostForm.Has("registered"), typedList(c, "countries")
	for field, number := range numbersOf(&t.Options) {
		text := c.Typed(field)
		if text == "" {
			continue
		}
		*number, err = strconv.Atoi(text)
		if err != nil || *number < 1 {
			return t, fault.New(fault.Invalid, "%.20q is not a whole number above zero", text)
		}
	}
	t.Templates = map[sms.Kind]sms.Template{}
	for _, kind := range sms.Kinds() {
		t.Templates[kind] = sms.Template{
			Text: strings.ReplaceAll(c.Typed("text_"+string(kind)), "\r\n", "\n"), ID: c.Typed("id_" + string(kind)),
			WhatsApp: c.Typed("whatsapp_" + string(kind)), WhatsAppVariables: typedList(c, "variables_"+string(kind)),
		}
	}
	return t, nil
}

// typedList takes words with commas or spaces between them, and with or without a placeholder's braces.
func typedList(c *office.Call, field string) []string {
	return strings.FieldsFunc(c.Typed(field), func(r rune) bool { return strings.ContainsRune(" ,;{}", r) })
}

func (p pages) setTexts(c *office.Call) error {
	outcome, err := p.actOnTexts(c)
	if err != nil {
		return p.renderTexts(c, err)
	}
	return c.Done(textsPath, "%s", outcome)
}

func (p pages) actOnTexts(c *office.Call) (outcome i18n.Text, err error) {
	sent := i18n.Message("The gateway took a trial text with the code %s: see that it arrives", integrations.TrialCode)
	ctx, to := c.Context(), c.Typed("to")
	if c.PostFormValue("do") == "remove" {
		return i18n.Message("The gateway for texts is removed"), p.Integrations.RemoveTexts(ctx)
	}
	outcome = i18n.Message("Saved")
	if to != "" {
		outcome = i18n.Message("Saved. %s|a sentence", sent)
		to, err = p.Texts.Parse(ctx, to)
		if err != nil {
			return nil, err
		}
	}
	if c.PostFormValue("do") == "try" {
		return sent, p.Integrations.TryTexts(ctx, to)
	}
	texts, err := typedTexts(c)
	if err != nil {
		return nil, err
	}
	return outcome, p.Integrations.SetTexts(ctx, texts, to)
}
