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
