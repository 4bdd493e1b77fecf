package integrations

import (
	"cmp"
	"maps"
	"slices"

	"github.com/usher-cinema/usher/internal/admin/brand"
	"github.com/usher-cinema/usher/internal/admin/integrations"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/web/office"
)

var livePage = newPage("live")

type liveView struct {
	Paused bool
	app.Checklist
	// Refused is set beside a form's refusal.
	Refused  bool
	Accounts []account
	// Mail is stored, or is what was typed and refused.
	Mail                  integrations.Mail
	MailStored, MailFixed bool
	To                    string
	SendsTexts            bool
	Texts                 office.Form
}

// Heading sums the checklist up.
func (v liveView) Heading() i18n.Text {
	switch {
	case !v.Ready():
		return i18n.Message("Before the first online sale")
	case v.Refused:
		return i18n.Message("Nothing has changed")
	case v.CounterOnly:
		return i18n.Message("You can sell online, for payment at the counter")
	}
	return i18n.Message("You can sell online")
}

// account holds no secret, so that none can reach the page.
type account struct {
	Name, KeyID, WebhookURL                            string
	Stored, Fixed, TestMode, HasWebhook, Tried, Broken bool
}

// TextNames lists the fields of Texts.
func (liveView) TextNames() []brand.Text { return brand.Texts[:] }

func textsForm(stored brand.Settings) office.Form {
	var fields []office.Field
	for i, t := range brand.Texts {
		fields = append(fields, office.Input(t.Name, t.Title, stored.Texts[i]))
	}
	return office.NewForm(fields...)
}

func (p pages) renderLive(c *office.Call, refusal error) error {
	stored, unread := p.Integrations.Stored(c.Context())
	checklist, unchecked := p.Checklist(c.Request)
	settings, err := p.Brand.Get(c.Context())
	if err := cmp.Or(unread, unchecked, err); err != nil {
		return err
	}
	view := liveView{
		Paused: p.Integrations.InUse().Paused, Checklist: checklist, Refused: refusal != nil,
		Mail: integrations.Mail{Port: "587"}, To: c.PostFormValue("to"), SendsTexts: p.Integrations.InUse().SendsTexts(),
		MailStored: stored.Mail != nil, MailFixed: p.Integrations.Fixed.Observers[integrations.Email] != nil,
	}
	names := append(slices.Collect(maps.Keys(p.Integrations.Fixed.Providers)), integrations.Stripe, integrations.Razorpay)
	for _, name := range slices.Compact(slices.Sorted(slices.Values(names))) {
		a, isStored := stored.Accounts[name]
		view.Accounts = append(view.Accounts, account{
			Name: name, KeyID: cmp.Or(c.Typed("key_id"), a.KeyID), WebhookURL: p.PublicURL + "/v1/providers/" + name + "/webhook",
			Stored: isStored, Fixed: p.Integrations.Fixed.Providers[name] != nil,
			TestMode: slices.Contains(p.Integrations.InUse().InTestMode(), name), HasWebhook: a.WebhookSecret != "",
			Tried: c.PathValue("account") == name, Broken: checklist.Broken[name] != nil,
		})
	}
	if c.PostForm.Has("host") {
		view.Mail = typedMail(c)
	} else if stored.Mail != nil {
		view.Mail = *stored.Mail
	}
	view.Mail.Password = ""
	view.Texts = textsForm(settings)
	_ = view.Texts.Merge(c.PostForm) // a conflict is in the refusal
	return c.Answer(refusal, livePage, view)
}

// onLivePage runs one of the page's forms, which returns what to say if it works.
func (p pages) onLivePage(run func(*office.Call) (i18n.Text, error)) func(*office.Call) error {
	return func(c *office.Call) error {
		outcome, err := run(c)
		if err != nil {
			return p.renderLive(c, err)
		}
		return c.Done(livePath, "%s", outcome)
	}
}

func (p pages) account(c *office.Call) (i18n.Text, error) {
	name := c.PathValue("account")
	trial := integrations.Trial{Cinema: c.MenuCinema(), ReturnURL: p.PublicURL + livePath, At: p.Now()}
	switch label := display.Label(name); c.PostFormValue("do") {
	case "try":
		worked := i18n.Message("%s works: it made a trial payment page, and closed it again", label)
		return worked, p.Integrations.TryAccount(c.Context(), name, trial)
	case "remove":
		return i18n.Message("%s is removed", label), p.Integrations.RemoveAccount(c.Context(), name)
	default:
		account := integrations.Account{KeyID: c.Typed("key_id"), Key: c.Typed("secret"), WebhookSecret: c.Typed("webhook_secret")}
		return i18n.Message("%s works, and is saved", label), p.Integrations.SetAccount(c.Context(), name, account, trial)
	}
}

func typedMail(c *office.Call) integrations.Mail {
	return integrations.Mail{
		Host: c.Typed("host"), Port: c.Typed("port"), User: c.Typed("user"), Password: c.PostFormValue("password"), From: c.Typed("from"),
		Tenant: c.Typed("tenant"), Client: c.Typed("client"),
	}
}

func (p pages) mail(c *office.Call) (i18n.Text, error) {
	sent := i18n.Message("The mail server took a trial message: see that it arrives")
	switch c.PostFormValue("do") {
	case "try":
		return sent, p.Integrations.TryMail(c.Context(), c.Typed("to"))
	case "remove":
		return i18n.Message("The mail server is removed"), p.Integrations.RemoveMail(c.Context())
	default:
		return i18n.Message("Saved. %s|a sentence", sent), p.Integrations.SetMail(c.Context(), typedMail(c), c.Typed("to"))
	}
}

func (p pages) resume(c *office.Call) (i18n.Text, error) {
	return i18n.Message("Payments, email, SMS and webhooks are in use again"), p.Integrations.Resume(c.Context())
}

func (p pages) texts(c *office.Call) (i18n.Text, error) {
	stored, err := p.Brand.Get(c.Context())
	if err != nil {
		return nil, err
	}
	form := textsForm(stored)
	if err := form.Merge(c.PostForm); err != nil {
		return nil, err
	}
	var texts [len(brand.Texts)]string
	for i, t := range brand.Texts {
		texts[i] = form.Get(t.Name)
	}
	return i18n.Message("The texts are saved"), p.Brand.SetTexts(c.Context(), texts)
}
