package i18n

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/text/language"

	"github.com/usher-cinema/usher/fault"
)

func spoken(t *testing.T, tag, file string) *Language {
	t.Helper()
	read, err := parseCatalogue([]byte(file))
	if err != nil {
		t.Fatal(err)
	}
	return newLanguage(language.MustParse(tag), tag, func() catalogue { return read })
}

func TestMessagesAreWorded(t *testing.T) {
	german := spoken(t, "de", `
"%s for %s" = "für %[2]s: %[1]s"
"%d seats" = { one = "ein Platz", other = "%d Plätze" }
"Free|seat" = "Frei"
"seat %s is taken" = "Platz %s ist besetzt"
"%s and %s" = "%s und %s"
"Mon 2 Jan|time layout" = "Mon, 2. Jan"
"Thu" = "Do"
"May|short" = "Mai"
"child|ticket type" = "Kind"
"Later" = ""`)
	arabic := spoken(t, "ar", `
"%d seats" = { zero = "z", one = "o", two = "t", few = "%d f", many = "%d m", other = "%d x" }
"seat %s is taken" = "المقعد %s محجوز"`)
	seats := func(n int) Text { return Plural(n, "%d seat", "%d seats", n) }
	taken := fault.New(fault.SeatsTaken, "seat %s is taken", "A1")
	thursday := Time(time.Date(2031, 5, 1, 0, 0, 0, 0, time.UTC), "Mon 2 Jan")
	own := german.WithOwn(func(text string) string { return map[string]string{"Kites": "Drachen"}[text] })
	for _, c := range []struct {
		text          Text
		l             *Language
		want, english string
	}{
		{Message("%s for %s", seats(2), "100%"), german, "für 100%: 2 Plätze", "2 seats for 100%"},
		{seats(1), german, "ein Platz", "1 seat"},
		{Message("Free|seat"), german, "Frei", "Free"},
		{Message("Free|of charge"), german, "Free", "Free"},
		{Message("Later"), german, "Later", "Later"},
		{Message("%d%% off", 5), german, "5% off", "5% off"},
		{Message("%s!", taken), german, "Platz A1 ist besetzt!", "seat A1 is taken!"},
		{Of(&fault.Error{Message: "50% gone"}), german, "50% gone", "50% gone"},
		{Of(taken), arabic, "المقعد \u2068A1\u2069 محجوز", "seat A1 is taken"},
		{And([]string{"a", "b", "c"}), german, "a, b und c", "a, b and c"},
		{Or([]string{"a"}), german, "a", "a"},
		{thursday, german, "Do, 1. Mai", "Thu 1 May"},
		{Commas([]Text{seats(0), seats(2), seats(3), seats(11), seats(100)}), arabic, "z, t, 3 f, 11 m, 100 x", "0 seats, 2 seats, 3 seats, 11 seats, 100 seats"},
		{Commas([]Text{Own("Kites"), Own("child"), Own("100%")}), own, "Drachen, Kind, 100%", "Kites, child, 100%"},
		{nil, german, "", ""},
	} {
		if got := c.text.In(c.l); got != c.want || c.text.String() != c.english {
			t.Errorf("got %q and %q, want %q and %q", got, c.text, c.want, c.english)
		}
	}
}

func TestAFaultyCatalogueIsRefusedWithItsCause(t *testing.T) {
	for file, cause := range map[string]string{
		`"Seat %s" = "Stoel"`:                           "leaves out argument 1",
		`"Seat %s" = "Stoel %d"`:                        "the English has not",
		`"Seat" = "100% stoel"`:                         "write %% for the sign",
		`"%s at %s" = "%[1]s om %[3]s"`:                 "the English has not",
		`"%d seats" = { one = "stoel" }`:                "plural forms such as",
		`"%d seats" = { many2 = "x", other = "%d" }`:    "many2 is not",
		`"%d seats" = { other = "stoelen" }`:            "leaves out argument 1",
		`"<b>%s</b> left" = "<b onclick=x>%s</b> over"`: "same HTML tags",
		`"Seat" = "<script>"`:                           "same HTML tags",
		"\n\"Seat\" = Stoel":                            "line 2",
		"\"Seat\" = \"\xe9\"":                           "UTF-8",
	} {
		if _, err := parseCatalogue([]byte(file)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%s gives %v, want %q", file, err, cause)
		}
	}
}

func TestTheClosestLanguageIsMatched(t *testing.T) {
	for wishes, want := range map[string]string{
		"de-AT":                            "de",
		"nl, fr;q=0.5, en;q=0.8":           "en",
		"nl-BE,ta;q=0.1":                   "ta",
		"de;q=0,fr":                        "fr",
		"AR":                               "ar",
		"nl":                               "",
		"not a tag":                        "",
		"es" + strings.Repeat(",nl", 9999): "es",
	} {
		got := ""
		if l := Match(All(), wishes); l != nil {
			got = l.Tag
		}
		if got != want {
			t.Errorf("%.40q matches %q, want %q", wishes, got, want)
		}
	}
}

func TestAnOperatorAddsAndRewordsLanguages(t *testing.T) {
	shipped := All()
	t.Cleanup(func() { installed.Store(&shipped) })
	folder := fstest.MapFS{
		"NL.toml":    {Data: []byte("\uFEFF\"Basket\" = \"Mandje\"\r\n\"English|this language's own name for itself\" = \"Nederlands\"")},
		"de_CH.toml": {Data: []byte(`"Calendar" = "Agenda"`)},
		"de.toml":    {Data: []byte(`"Basket" = "Korb"`)},
		"en.toml":    {Data: []byte(`"Basket" = "Cart"`)},
		"notes.txt":  {Data: []byte("not a catalogue")},
		"fr.toml":    {Data: []byte(`"Basket" = "%s"`)},
	}
	if err := Install(folder); err == nil || !strings.Contains(err.Error(), "fr.toml") || !slices.Equal(All(), shipped) {
		t.Fatalf("a faulty file gives %v and %d languages", err, len(All()))
	}
	delete(folder, "fr.toml")
	if err := Install(folder); err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, tag := range []string{"nl", "de", "de-CH", "en-US"} {
		got = append(got, Get(tag).Name+": "+Get(tag).T("Basket")+" "+Get(tag).T("Calendar"))
	}
	want := []string{"Nederlands: Mandje Calendar", "Deutsch: Korb Kalender", "de-CH: Korb Agenda", "English: Cart Calendar"}
	if !slices.Equal(got, want) || Message("Basket").String() != "Basket" || Get("nl").Office || !Get("de-CH").Office {
		t.Errorf("got %q, want %q, the source's English unchanged, and the office in Swiss German alone", got, want)
	}
}

func TestAnExportedCatalogueCanBeInstalled(t *testing.T) {
	for tag, line := range map[string]string{"de": `"Calendar" = "Kalender"`, "pl": `"%d tickets" = { one = "", few = "", many = "", other = "" }`} {
		file, err := Export(tag)
		if _, unreadable := parseCatalogue([]byte(file)); err != nil || unreadable != nil || !strings.Contains(file, line) {
			t.Errorf("%s gives %v and %v, or lacks %s", tag, err, unreadable, line)
		}
	}
}

func TestTheShippedCataloguesHaveNoFault(t *testing.T) {
	for _, name := range []string{"de", "office/de", "es", "fr", "hi", "ta", "ar"} {
		file, missing := shipped.ReadFile("catalogues/" + name + ".toml")
		if _, err := parseCatalogue(file); err != nil || missing != nil {
			t.Errorf("%s: %v %v", name, err, missing)
		}
	}
}
