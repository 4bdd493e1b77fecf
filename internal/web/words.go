package web

import (
	"fmt"
	"html/template"
	"reflect"
	"strings"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/sell/tickets"
	"github.com/usher-cinema/usher/internal/text/display"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// wordFuncs are the functions of templates that depend on the reader's language.
func wordFuncs(l *i18n.Language) template.FuncMap {
	at := func(word func(*catalog.Cinema, time.Time) i18n.Text) any {
		return func(c *catalog.Cinema, t time.Time) string { return word(c, t).In(l) }
	}
	return template.FuncMap{
		"language": func() *i18n.Language { return l },
		"t": func(message any, args ...any) string {
			if id, literal := message.(string); literal {
				return l.T(id, args...)
			}
			return fmt.Sprint(l.Word(message))
		},
		"plural": func(n any, one, other string, args ...any) string {
			return l.N(int(reflect.Indirect(reflect.ValueOf(n)).Int()), one, other, args...)
		},
		"markup":    func(id string, args ...any) template.HTML { return markup(l, id, args) },
		"links":     func(links []Link, current string) template.HTML { return listOfLinks(l, links, current) },
		"time":      l.Time,
		"own":       l.Own,
		"clock":     at(display.Clock),
		"date":      at(display.Date),
		"when":      at(display.When),
		"shortWhen": at(display.ShortWhen),
		"where":     func(show *catalog.Show) string { return display.Where(show).In(l) },
		"title":     func(title string) string { return display.Isolate(l.Own(title)) },
		"bdi": func(text any) template.HTML {
			return template.HTML("<bdi>" + template.HTMLEscaper(l.Word(text)) + "</bdi>")
		},
		"name":  func(name string) string { return display.Name(name).In(l) },
		"price": func(c *catalog.Cinema, minor int64) string { return l.T("%s", display.Price(c, minor)) },
		"money": func(c *catalog.Cinema, minor int64) string { return l.T("%s", c.FormatMoney(minor)) },
		"qr": func(code string) (template.HTML, error) {
			svg, err := tickets.SVG(l, code)
			return template.HTML(svg), err
		},
		"people":   func(tickets map[string]int) string { return display.People(tickets).In(l) },
		"screen":   func(name string) string { return display.Screen(name).In(l) },
		"seat":     func(show *catalog.Show, seat string) string { return display.Seat(show, seat).In(l) },
		"seats":    func(show *catalog.Show, seats []string) string { return display.Seats(show, seats).In(l) },
		"seatKind": func(show *catalog.Show, seat string) string { return display.SeatKind(show, seat).In(l) },
		"seatName": func(seat string) string { return display.SeatName(seat).In(l) },
		"place":    func(seat string) string { return display.Place(seat).In(l) },
		"age":      func(minimum int) string { return display.Age(minimum).In(l) },
		"list":     func(items []string) string { return display.List(items).In(l) },
		"brief":    func(items []string) string { return display.Brief(items).In(l) },
	}
}

// markup words a message that has HTML tags. A catalogue cannot change those, and the arguments are escaped.
func markup(l *i18n.Language, id string, args []any) template.HTML {
	escaped := make([]any, len(args))
	for i, arg := range args {
		switch arg := l.Word(arg).(type) {
		case template.HTML, int, int64:
			escaped[i] = arg
		default:
			escaped[i] = template.HTMLEscaper(arg)
			if l.RightToLeft && !inTag(id, i) {
				escaped[i] = fmt.Sprint("<bdi>", escaped[i], "</bdi>")
			}
		}
	}
	return template.HTML(i18n.Fill(l.Translation(id), escaped))
}

// inTag reports whether a message has one of its arguments within a tag, as a link's address is.
func inTag(id string, argument int) bool {
	parts := strings.Split(strings.ReplaceAll(id, "%%", ""), "%")
	before := strings.Join(parts[:min(argument+1, len(parts))], "")
	return strings.LastIndex(before, "<") > strings.LastIndex(before, ">")
}
