package testbrowser

import (
	"bytes"
	"cmp"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

// Plain is a browser that has cookies, links and forms, and nothing else.
type Plain struct {
	t      testing.TB
	client *http.Client
}

// NewPlain returns a browser with no cookies.
func NewPlain(t testing.TB) Plain { return NewPlainVia(t, http.DefaultTransport) }

// NewPlainVia is NewPlain with a transport of the test's own.
func NewPlainVia(t testing.TB, transport http.RoundTripper) Plain {
	jar, _ := cookiejar.New(nil) // it cannot fail without options
	return Plain{t, &http.Client{Jar: jar, Transport: transport}}
}

// Page is an answer, after any redirects. It can be used again and again, like a tab that was left open.
type Page struct {
	Plain
	URL    *url.URL
	Status int
	Header http.Header
	Source string
	root   *html.Node
}

// Get opens an address.
func (b Plain) Get(address string) *Page {
	b.t.Helper()
	return b.Send(http.MethodGet, address, nil)
}

// Send makes any request, with headers given as pairs of a name and a value.
func (b Plain) Send(method, address string, form url.Values, headers ...string) *Page {
	b.t.Helper()
	return b.send(method, address, "application/x-www-form-urlencoded", strings.NewReader(form.Encode()), headers...)
}

func (b Plain) send(method, address, mediaType string, body io.Reader, headers ...string) *Page {
	b.t.Helper()
	request, err := http.NewRequestWithContext(b.t.Context(), method, address, body)
	b.must(err)
	request.Header.Set("Content-Type", mediaType)
	request.Header.Set("Sec-Fetch-Site", "same-origin")
	request.Header.Set("Accept-Language", "en")
	for pair := range slices.Chunk(headers, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := b.client.Do(request)
	b.must(err)
	defer response.Body.Close()
	source, err := io.ReadAll(response.Body)
	b.must(err)
	page := &Page{Plain: b, URL: response.Request.URL, Status: response.StatusCode, Header: response.Header, Source: string(source), root: &html.Node{}}
	if strings.HasPrefix(response.Header.Get("Content-Type"), "text/html") {
		page.root, err = html.Parse(strings.NewReader(page.Source))
		b.must(err)
	}
	return page
}

func (b Plain) must(err error) {
	b.t.Helper()
	if err != nil {
		b.t.Fatal(err)
	}
}

// Attribute returns an element's attribute, and whether it has it.
func Attribute(n *html.Node, name string) (string, bool) {
	if i := slices.IndexFunc(n.Attr, func(a html.Attribute) bool { return a.Key == name }); i >= 0 {
		return n.Attr[i].Val, true
	}
	return "", false
}

func value(n *html.Node, name string) string {
	text, _ := Attribute(n, name)
	return text
}

func has(n *html.Node, name string) bool {
	_, found := Attribute(n, name)
	return found
}

func text(n *html.Node) string {
	var words []string
	for d := range n.Descendants() {
		if d.Type == html.TextNode && d.Parent.Data != "script" {
			words = append(words, strings.Fields(d.Data)...)
		}
	}
	return strings.Join(words, " ")
}

func elements(within *html.Node, tags ...string) (found []*html.Node) {
	for n := range within.Descendants() {
		if n.Type == html.ElementNode && slices.Contains(tags, n.Data) {
			found = append(found, n)
		}
	}
	return found
}

// Elements returns the page's elements with any of these tags.
func (p *Page) Elements(tags ...string) []*html.Node { return elements(p.root, tags...) }

// Says fails the test unless the page has each phrase. One that begins with "!" must be absent.
func (p *Page) Says(phrases ...string) *Page {
	p.t.Helper()
	all := text(p.root)
	for _, phrase := range phrases {
		if wanted, absent := strings.CutPrefix(phrase, "!"); strings.Contains(all, wanted) == absent {
			p.t.Fatalf("want %q at %s (%d), which says:\n%s", phrase, p.URL, p.Status, all)
		}
	}
	return p
}

func (p *Page) find(tag, name string) *html.Node {
	p.t.Helper()
	for _, n := range p.Elements(tag) {
		if strings.Contains(cmp.Or(value(n, "aria-label"), text(n)), name) {
			return n
		}
	}
	p.t.Fatalf("there is no <%s> %q at %s (%d), which says:\n%s", tag, name, p.URL, p.Status, text(p.root))
	return nil
}

// Resolve makes an address in the page absolute.
func (p *Page) Resolve(reference string) string {
	p.t.Helper()
	address, err := p.URL.Parse(reference)
	p.must(err)
	return address.String()
}

// Follow follows the first link that has this text.
func (p *Page) Follow(name string) *Page {
	p.t.Helper()
	return p.Get(p.Resolve(value(p.find("a", name), "href")))
}

// Press presses the first button that has this text. Pairs of a name and a value replace
// those of the form's fields, all of which must exist. An empty value clears a checkbox.
func (p *Page) Press(name string, fields ...string) *Page {
	p.t.Helper()
	method, action, values := p.submission(name, fields)
	if method != "post" {
		return p.Get(action + "?" + values.Encode())
	}
	return p.Send(http.MethodPost, action, values)
}

// Upload is Press for a multipart form, with a file chosen in one of its fields unless that is "".
func (p *Page) Upload(name, field, filename string, content []byte, fields ...string) *Page {
	p.t.Helper()
	if field != "" {
		fields = append(fields, field, "")
	}
	_, action, values := p.submission(name, fields)
	var body bytes.Buffer
	form := multipart.NewWriter(&body)
	for name, texts := range values {
		for _, text := range texts {
			p.must(form.WriteField(name, text))
		}
	}
	if field != "" {
		file, err := form.CreateFormFile(field, filename)
		p.must(err)
		_, err = file.Write(content)
		p.must(err)
	}
	p.must(form.Close())
	return p.send(http.MethodPost, action, form.FormDataContentType(), &body)
}

func (p *Page) submission(name string, fields []string) (method, action string, values url.Values) {
	p.t.Helper()
	button := p.find("button", name)
	forms := p.Elements("form")
	form := forms[slices.IndexFunc(forms, func(f *html.Node) bool {
		if has(button, "form") {
			return value(f, "id") == value(button, "form")
		}
		return slices.Contains(elements(f, "button"), button)
	})]
	values, typed := filled(form), url.Values{}
	for pair := range slices.Chunk(fields, 2) {
		if !values.Has(pair[0]) {
			p.t.Fatalf("the form at %s has no field %q", p.URL, pair[0])
		}
		values[pair[0]] = nil
		if pair[1] != "" {
			typed.Add(pair[0], pair[1])
		}
		values[pair[0]] = typed[pair[0]]
	}
	if has(button, "name") {
		values.Add(value(button, "name"), value(button, "value"))
	}
	return value(form, "method"), p.Resolve(cmp.Or(value(button, "formaction"), value(form, "action"))), values
}

// filled has a key for each of a form's fields, with the values that a browser would send.
func filled(form *html.Node) url.Values {
	values := url.Values{}
	for _, area := range elements(form, "textarea") {
		var content string
		if area.FirstChild != nil {
			content = strings.ReplaceAll(area.FirstChild.Data, "\n", "\r\n")
		}
		values.Add(value(area, "name"), content)
	}
	for _, field := range elements(form, "input", "select") {
		name, kind := value(field, "name"), value(field, "type")
		if field.Data == "select" {
			options := elements(field, "option")
			field = options[max(0, slices.IndexFunc(options, func(o *html.Node) bool { return has(o, "selected") }))]
		}
		if !values.Has(name) {
			values[name] = nil
		}
		if kind != "checkbox" && kind != "radio" || has(field, "checked") {
			values.Add(name, value(field, "value"))
		}
	}
	return values
}
