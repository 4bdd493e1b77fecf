package importer_test

import (
	"fmt"
	"testing"
)

func TestAVenueFilesAmountsAreReadInItsLocale(t *testing.T) {
	const venue = `[[cinema]]
name = "Normandie"
city = "Santiago"
timezone = "America/Santiago"
currency = %[1]q
locale = %[2]q
prices = { regular = %[3]s }
fee.amount = %[3]s
add_ons = [{ name = "Popcorn", price = %[3]s }]

[[coupon]]
code = "OFF"
currency = %[1]q
amount = %[3]s
`
	for _, c := range []struct {
		currency, locale, written string
		want                      int64
	}{
		{"CLP", "", "5.000", 5000}, {"CLP", "es-CL", "5.500", 5500}, {"CLP", "", `"5.000"`, 5000}, {"CLP", "", "5000.0", 5000},
		{"EUR", "", `"1,200.00"`, 120000}, {"EUR", "", `"1.200,00"`, 120000}, {"EUR", "", `"1 200,00"`, 120000},
		{"EUR", "de-DE", `"1.200"`, 120000}, {"EUR", "de-DE", "9.50", 950}, {"KWD", "", "3.250", 3250},
	} {
		changes, err := read(file("v.toml", fmt.Sprintf(venue, c.currency, c.locale, c.written)))
		if err != nil {
			t.Errorf("%v: %v", c, err)
			continue
		}
		v := changes.Venues[0]
		got := [...]int64{v.Prices["regular"], v.Fee.Amount, v.AddOns[0].Price, changes.Coupons[0].Amount}
		if got != [...]int64{c.want, c.want, c.want, c.want} {
			t.Errorf("%v: got %d", c, got)
		}
	}
	_, err := read(file("v.toml", "[[coupon]]\ncode = \"OFF\"\npercent = 10\nuses = 1.000\n"))
	wantProblems(t, err, "v.toml:4: uses must be a whole number")
}

func TestAWorkbooksTextKeepsItsZerosAndItsNumbersKeepTheirPoint(t *testing.T) {
	for cell, want := range map[any]string{"5.000": "5.000", "5.500": "5.500", 5000: "5000", 9.375: "9.3750", "9.375E+00": "9.3750"} {
		changes := mustRead(t, workbook(t, nil, headings("Start", "Price regular"), amelieAt("2031-01-23 19:30", cell)))
		if got := changes.Screenings[0].WrittenPrices["regular"]; got != want {
			t.Errorf("%#v is read as %q", cell, got)
		}
	}
}
