package amounts_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/bojanz/currency"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/amounts"
)

func TestMoneyConvertsExactlyByTheCurrencysDigits(t *testing.T) {
	for _, c := range []struct {
		text, currency, locale string
		want                   int64
	}{
		{"9.50", "GBP", "", 950}, {"9.5", "GBP", "", 950}, {"0.07", "EUR", "", 7}, {"8,5", "EUR", "", 850}, {"200", "INR", "", 20000},
		{"1800", "JPY", "", 1800}, {"3.250", "KWD", "", 3250}, {"£9.50", "GBP", "", 950}, {"9,50 €", "EUR", "", 950},
		{"$12", "CAD", "", 1200}, {"CHF 19", "CHF", "", 1900}, {"-1", "GBP", "", -100}, {".5", "GBP", "", 50}, {"eur 9", "EUR", "", 900},
		{"1,200.00", "EUR", "de-DE", 120000}, {"1.200,00", "EUR", "", 120000}, {"1 200,00", "EUR", "", 120000}, {"1’200.50", "CHF", "", 120050},
		{"2,000", "INR", "en-IN", 200000}, {"1,23,456.50", "INR", "", 12345650}, {"1.000.000", "EUR", "", 100000000},
		{"1.200", "EUR", "de-DE", 120000}, {"5.000", "CLP", "en-CL", 5000}, {"$5.000", "CLP", "en-CL", 5000}, {"5,000", "CLP", "es-CL", 5000},
		{"R$ 1.200", "BRL", "en-BR", 120000}, {"120 kr", "DKK", "", 12000}, {"9,– €", "EUR", "", 900}, {"250/-", "INR", "", 25000},
		{"￥１，８００", "JPY", "", 1800}, {"800.00", "JPY", "", 800}, {"12,500", "TND", "fr-TN", 12500}, {"12.500", "TND", "ar-TN", 12500},
		{"Rs. 200", "INR", "", 20000}, {"Fr. 18.–", "CHF", "", 1800}, {"1,800円", "JPY", "", 1800}, {"9000원", "KRW", "", 9000},
		{amounts.Exact(3.125), "KWD", "de-DE", 3125},
	} {
		if got, err := amounts.Parse(c.text, c.currency, c.locale); err != nil || got != c.want {
			t.Errorf("%v: got %d, %v", c, got, err)
		}
	}
}

func TestMoneyThatCouldBeMisreadIsRefused(t *testing.T) {
	for _, c := range [][4]string{
		{"9.505", "GBP", "", "too many decimals"}, {"1.200", "EUR", "", "if it means thousands, write 1200"},
		{"1,200", "EUR", "de-DE", "if it means thousands"}, {"0.500", "CLP", "", "too many decimals"}, {"5.00", "CLP", "", "too many decimals"},
		{amounts.Exact(9.375), "EUR", "de-DE", "too many decimals"}, {"1,000", "KWD", "", "write 1.000 or 1000"},
		{"1,20,0.50", "INR", "", "out of place"}, {"9 50", "EUR", "", "out of place"}, {"1.200 000,00", "EUR", "", "out of place"},
		{"$9", "GBP", "", "not an amount in GBP"}, {"£.50", "GBP", "", "not an amount"}, {"9-12", "GBP", "", "not an amount"},
		{"", "GBP", "", "not an amount"}, {"99999999999999999999", "GBP", "", "too large"}, {"1", "XYZ", "", "unknown currency"},
	} {
		if _, err := amounts.Parse(c[0], c[1], c[2]); !errors.Is(err, fault.Invalid) || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("%q: got %v", c, err)
		}
	}
}

func TestWhateverIsPrintedReadsBack(t *testing.T) {
	locales := strings.Fields("en en-IN en-ZA en-CH de de-CH de-AT fr fr-CH es es-CL pt-BR nl sv da hu ar-EG ar-KW ar-TN fa he bn mr my ja")
	for _, code := range currency.GetCurrencyCodes() {
		for _, locale := range locales {
			for _, minor := range []int64{5, 3250, -200000, 123456789} {
				for _, text := range []string{catalog.FormatMoney(minor, code, locale), amounts.Write(minor, code)} {
					if got, err := amounts.Parse(text, code, locale); err != nil || got != minor {
						t.Fatalf("%q, %d of %s in %s, reads as %d, %v", text, minor, code, locale, got, err)
					}
				}
			}
		}
	}
}

func TestAPercentageIsReadAsItIsTypedOrNotAtAll(t *testing.T) {
	for typed, want := range map[string]float64{"20": 20, "7,5\u00a0%": 7.5, "−30%": -30, "8.875": 8.875} {
		if got, err := amounts.ParsePercent(typed); err != nil || got != want {
			t.Errorf("%q = %v, %v", typed, got, err)
		}
	}
	for _, typed := range []string{"%", "1,000", "NaN", "Inf", "half"} {
		if got, err := amounts.ParsePercent(typed); err == nil {
			t.Errorf("%q = %v", typed, got)
		}
	}
}
