package shop_test

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/testkit/testbrowser"
)

const inArabic = `
[translations.ar]
"Monsoon Café" = "مقهى المطر"
regular = "عادي"
child = "طفل"
`

func TestTheShopSpeaksTheBuyersLanguage(t *testing.T) {
	f := newRegal(t)
	f.Import(inArabic, "")
	f.Wait(time.Minute)

	for _, path := range []string{"/?", "/embed?"} {
		f.Visit(path+"lang=ar").Says("مقهى المطر", "!Monsoon")
		f.Visit(path).Says("Monsoon Café")
	}
	for path, root := range map[string]string{"/embed": "div", "/lobby/" + f.Cinema.String(): "html"} {
		direction, _ := testbrowser.Attribute(f.Visit(path + "?lang=ar").Elements(root)[0], "dir")
		f.Equal("the direction of "+path, direction, "rtl")
	}

	// The switch is used in another tab, so the forms are sent in Arabic from pages that are in English.
	buyer := testbrowser.NewPlain(t)
	checkout := buyer.Get(f.seatsURL()).Press("Continue", pick("A3")...)
	seats := buyer.Send(http.MethodGet, f.seatsURL()+"?lang=ar", nil)
	var named bool
	for _, input := range seats.Elements("input") {
		name, _ := testbrowser.Attribute(input, "aria-label")
		named = named || strings.HasPrefix(name, "A3") && strings.Contains(name, "عادي")
	}
	f.Equal("whether a seat is named with its class", named, true)
	checkout.Press("Apply", "email", "amal@example.com", "type:A3", "child").Says("طفل")
	f.Equal("the language of what they are sent", f.bookings(1)[0].Language, "ar")
}
