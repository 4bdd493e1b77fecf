package demo_test

import (
	"database/sql"
	"fmt"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/net/html"

	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// madeUp is a language with no Latin letter, so that any on its pages has bypassed the catalogues or is a cinema's own.
const madeUp = "qaa"

var (
	// A wording keeps its verbs, tags and entities, and a layout the parts that package time reads.
	wordOrSyntax = regexp.MustCompile(`%[^a-z%]*[a-z%]|<[^>]*>|&\w+;|[a-zA-Z]+`)
	layoutParts  = []string{"Monday", "Mon", "January", "Jan", "pm"}
)

func installMadeUp(t *testing.T) {
	var messages map[string]any
	testkit.Must(t, toml.Unmarshal([]byte(testkit.Get(i18n.Export(madeUp))), &messages))
	for id := range messages {
		english, _, _ := strings.Cut(id, "|")
		messages[id] = wordOrSyntax.ReplaceAllStringFunc(english, func(word string) string {
			if strings.ContainsAny(word[:1], "%<&") || strings.HasSuffix(id, i18n.LayoutHint) && slices.Contains(layoutParts, word) {
				return word
			}
			return strings.Repeat("ж", len(word))
		})
	}
	testkit.Must(t, i18n.Install(fstest.MapFS{madeUp + ".toml": {Data: testkit.Get(toml.Marshal(messages))}}))
}

var (
	phrase  = regexp.MustCompile(`[a-z]{3,}( [a-z]+)*`)
	jsonKey = regexp.MustCompile(`"[a-z_]+":`)
	// codes are tokens, addresses, ids and the names of products, none of which is in any language.
	codes = regexp.MustCompile(`\S*[0-9@/_=]\S*|\S+\.\S+|\b[A-Z]{3,}\b|Stripe|Razorpay|Excel|^api$`)
)

// storedPhrases has all the text in the demo's database, between spaces.
func storedPhrases(t *testing.T, folder string) string {
	db := testkit.Get(sql.Open("sqlite", testkit.Get(filepath.Glob(folder + "/*/usher.db"))[0]))
	defer db.Close()
	list := func(query string) (values []string) {
		rows := testkit.Get(db.QueryContext(t.Context(), query))
		defer rows.Close()
		for rows.Next() {
			values = append(values, "")
			testkit.Must(t, rows.Scan(&values[len(values)-1]))
		}
		return values
	}
	found := map[string]bool{}
	for _, query := range list(`SELECT printf('SELECT DISTINCT "%s" FROM %s WHERE "%s" IS NOT NULL LIMIT 200', c.name, t.name, c.name)
		FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.type LIKE 'TEXT%'`) {
		for _, value := range list(query) {
			for _, text := range phrase.FindAllString(strings.ToLower(jsonKey.ReplaceAllString(value, "")), -1) {
				found[text] = true
			}
		}
	}
	var all strings.Builder
	for text := range found {
		fmt.Fprintf(&all, " %s |", text)
	}
	return all.String()
}

// readable lists what a page says, also to a screen reader. It leaves out code, and what is marked as another language.
func readable(n *html.Node) (texts []string) {
	language, marked := testbrowser.Attribute(n, "lang")
	if slices.Contains([]string{"script", "style", "code", "pre", "textarea"}, n.Data) && n.Type == html.ElementNode || marked && language != madeUp {
		return nil
	}
	if n.Type == html.TextNode {
		return []string{n.Data}
	}
	for _, name := range []string{"aria-label", "aria-description", "placeholder", "title", "alt"} {
		text, _ := testbrowser.Attribute(n, name)
		texts = append(texts, text)
	}
	for child := range n.ChildNodes() {
		texts = append(texts, readable(child)...)
	}
	return texts
}

var (
	// particulars are the parts in which the addresses of one kind of page differ.
	particulars = regexp.MustCompile(`\?.*|[^/]*[0-9A-Z][^/]*`)
	notAPage    = regexp.MustCompile(`\.(pdf|csv|xlsx|ics|ledger|json|toml)|/download|lang=|^/(docs|v1|pretend)`)
)

// findTextOutsideCatalogues reads one page of each kind that links lead to from these.
func findTextOutsideCatalogues(t *testing.T, folder string, browser testbrowser.Plain, site string, paths ...string) {
	installMadeUp(t)
	stored, seen := storedPhrases(t, folder), map[string]bool{}
	for i := 0; i < len(paths); i++ {
		page := browser.Send(http.MethodGet, site+paths[i], nil, "Accept-Language", madeUp)
		if page.Status != http.StatusOK || strings.Contains(page.Source, "%!") {
			t.Errorf("%s has the status %d or a broken message", paths[i], page.Status)
		}
		for _, root := range page.Elements("html") {
			for _, text := range readable(root) {
				for _, latin := range phrase.FindAllString(strings.ToLower(codes.ReplaceAllString(text, "|")), -1) {
					if !seen[latin] && !strings.Contains(stored, " "+latin+" ") {
						t.Errorf("%s says %q, which is in no catalogue: %.100q", paths[i], latin, text)
					}
					seen[latin] = true
				}
			}
		}
		for _, link := range page.Elements("a") {
			address, _ := testbrowser.Attribute(link, "href")
			path, local := strings.CutPrefix(page.Resolve(address), site)
			path, _, _ = strings.Cut(path, "#")
			if kind := particulars.ReplaceAllString(path, ""); local && !seen[kind] && !notAPage.MatchString(path) {
				seen[kind], paths = true, append(paths, path)
			}
		}
	}
	if len(paths) < 80 {
		t.Errorf("only %d pages were found", len(paths))
	}
}
