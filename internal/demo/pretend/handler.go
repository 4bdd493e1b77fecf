package pretend

import (
	"embed"
	"errors"
	"html/template"
	"net/http"
	"path"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/payment"
)

//go:embed page.html style.css
var files embed.FS

var pageTemplate = template.Must(template.New("page.html").Funcs(wordFuncs(i18n.Source)).ParseFS(files, "page.html"))

func wordFuncs(l *i18n.Language) template.FuncMap {
	return template.FuncMap{"t": l.T, "language": func() *i18n.Language { return l }}
}

// The policy has no form-action, which would also block the redirect to a return URL on another origin.
const contentSecurityPolicy = "default-src 'none'; style-src 'self'; base-uri 'none'; frame-ancestors 'none'"

// ServeHTTP serves the payment pages and their stylesheet. It reads only the last
// element of the path, so it can be mounted with or without its prefix stripped.
func (p *Provider) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", contentSecurityPolicy)
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("Cache-Control", "no-store")
	name := path.Base(r.URL.Path)
	switch {
	case r.Method == http.MethodPost:
		p.submit(w, r, name)
	case r.Method != http.MethodGet && r.Method != http.MethodHead:
		w.Header().Set("Allow", "GET, HEAD, POST")
		http.Error(w, "Method not allowed.", http.StatusMethodNotAllowed)
	case name == "style.css":
		http.ServeFileFS(w, r, files, name)
	default:
		p.show(w, r, name)
	}
}

func (p *Provider) submit(w http.ResponseWriter, r *http.Request, id string) {
	r.Body = http.MaxBytesReader(w, r.Body, 1<<10)
	choice := r.PostFormValue("action")
	action := map[string]func(string) error{"pay": p.Pay, "decline": p.Decline, "fail": p.Fail, "late": p.PayLate}[choice]
	if action == nil {
		http.Error(w, "Choose one of the page's buttons.", http.StatusBadRequest)
		return
	}
	// After a decline, or an action that came too late, the page itself says how things stand.
	next := p.baseURL + id
	if action(id) == nil && choice != "decline" {
		next = p.view(id).ReturnURL
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
}

func (p *Provider) show(w http.ResponseWriter, r *http.Request, id string) {
	v := p.view(id)
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if v.Amount == "" {
		w.WriteHeader(http.StatusNotFound)
	}
	_ = template.Must(pageTemplate.Clone()).Funcs(wordFuncs(languageOf(r))).Execute(w, v) // it fails only when the buyer has gone
}

// languageOf follows the shop's switch, whose cookie reaches a page that is mounted beside it, and else the browser.
func languageOf(r *http.Request) *i18n.Language {
	for _, cookie := range r.Cookies() {
		if strings.HasSuffix(cookie.Name, "usher-language") {
			return i18n.Get(cookie.Value)
		}
	}
	return i18n.Get(r.Header.Get("Accept-Language"))
}

type view struct {
	Amount, Description, ReturnURL string
	Message                        i18n.Text
	Payable                        bool
}

func (p *Provider) view(id string) (v view) {
	err := p.with(id, func(pg *page) error {
		v = view{
			Amount:      catalog.FormatMoney(pg.attempt.Amount, pg.attempt.Currency, ""),
			Description: pg.attempt.Description,
			ReturnURL:   pg.attempt.ReturnURL,
			Message:     pg.message(),
			Payable:     pg.payable(),
		}
		return nil
	})
	if err != nil {
		return view{Message: i18n.Message("There is no such payment. The demo forgets its payments when it restarts.")}
	}
	return v
}

func (pg *page) message() i18n.Text {
	switch {
	case pg.paid:
		return i18n.Message("This has been paid.")
	case pg.status == payment.PageFailed:
		return i18n.Message("This payment has failed.")
	case pg.status == payment.PageClosed:
		return i18n.Message("This page has closed, and nothing was paid.")
	case pg.late:
		return i18n.Message("Your money is on its way. It will arrive as your hold ends.")
	case pg.declined:
		return i18n.Message("Your card was declined. You can try again.")
	default:
		return nil
	}
}

var errFinished = errors.New("pretend: the page takes no more payments")

// Pay pays a page in full. Like the buyer's other actions, it takes the page's id or its URL.
func (p *Provider) Pay(ref string) error {
	return p.act(ref, func(pg *page) { pg.status, pg.paid = payment.PageClosed, true })
}

// Decline declines a card, and the page stays open.
func (p *Provider) Decline(ref string) error {
	return p.act(ref, func(pg *page) { pg.declined = true })
}

// Fail makes the payment fail for good.
func (p *Provider) Fail(ref string) error {
	return p.act(ref, func(pg *page) { pg.status = payment.PageFailed })
}

// PayLate starts a payment whose money arrives only when the page is closed.
func (p *Provider) PayLate(ref string) error {
	return p.act(ref, func(pg *page) { pg.late = true })
}

func (p *Provider) act(ref string, action func(*page)) error {
	return p.with(path.Base(ref), func(pg *page) error {
		if !pg.payable() {
			return errFinished
		}
		action(pg)
		return nil
	})
}

func (pg *page) payable() bool { return pg.status == payment.PageOpen && !pg.late }
