package stripe

import (
	"fmt"
	"math"
	"strings"

	"github.com/bojanz/currency"
	sdk "github.com/stripe/stripe-go/v85"

	"github.com/usher-cinema/usher/payment"
)

// stripeDigits is the number of decimals that Stripe counts in. It differs from ISO 4217
// for ISK and UGX, which have two at Stripe, and for MGA, which has none.
func stripeDigits(code string) int {
	switch code {
	case "BIF", "CLP", "DJF", "GNF", "JPY", "KMF", "KRW", "MGA", "PYG", "RWF", "VND", "VUV", "XAF", "XOF", "XPF":
		return 0
	case "BHD", "JOD", "KWD", "OMR", "TND":
		return 3
	default:
		return 2
	}
}

// units says how many of Usher's minor units, and how many of Stripe's, make one of a currency.
func units(code string) (ours, theirs int64) {
	digits, _ := currency.GetDigits(code)
	return int64(math.Pow10(int(digits))), int64(math.Pow10(stripeDigits(code)))
}

// toStripe never rounds: an amount that Stripe cannot express is refused.
func toStripe(amount int64, code string) (int64, error) {
	ours, theirs := units(code)
	if code == "" || !currency.IsValid(code) || amount <= 0 || amount > math.MaxInt64/theirs || amount*theirs%ours != 0 {
		return 0, fmt.Errorf("stripe: %w: it cannot move %d minor units of %q", payment.ErrRefused, amount, code)
	}
	return amount * theirs / ours, nil
}

func fromStripe(amount int64, code sdk.Currency) int64 {
	ours, theirs := units(strings.ToUpper(string(code)))
	return amount * ours / theirs
}

// minimums are those of an account that settles in the currency, in Usher's minor units.
var minimums = map[string]int64{
	"AED": 2_00, "AUD": 50, "BRL": 50, "CAD": 50, "CHF": 50, "CZK": 15_00, "DKK": 2_50, "EUR": 50,
	"GBP": 30, "HKD": 4_00, "HUF": 175_00, "INR": 50, "JPY": 50, "MXN": 10_00, "MYR": 2_00, "NOK": 3_00,
	"NZD": 50, "PLN": 2_00, "RON": 2_00, "SEK": 3_00, "SGD": 50, "THB": 10_00, "USD": 50,
}

// Minimum implements [payment.Limited]. Any other currency's depends on the day's rate of exchange.
func (*Provider) Minimum(currency string) int64 { return minimums[currency] }
