package stripe

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"

	sdk "github.com/stripe/stripe-go/v85"

	"github.com/usher-cinema/usher/payment"
)

// echoedKey matches a key in one of Stripe's messages, which show its first and last characters.
var echoedKey = regexp.MustCompile(`\b[sr]k_[\w*.]+`)

// transientCodes are the codes of rejections that time can cure.
var transientCodes = []sdk.ErrorCode{
	sdk.ErrorCodeBalanceInsufficient,
	sdk.ErrorCodeIdempotencyKeyInUse,
	sdk.ErrorCodeLockTimeout,
	sdk.ErrorCodeRateLimit,
	sdk.ErrorCodeResourceMissing, // what the key of another account or mode is told
}

// isFinal says whether Stripe understood a request and will never carry it out.
func isFinal(err error) bool {
	e, ok := errors.AsType[*sdk.Error](err)
	return ok &&
		(e.HTTPStatusCode == http.StatusBadRequest || e.HTTPStatusCode == http.StatusPaymentRequired) &&
		(e.Type == sdk.ErrorTypeInvalidRequest || e.Type == sdk.ErrorTypeCard) &&
		!slices.Contains(transientCodes, e.Code)
}

func failureOrRefusal(action string, err error) error {
	if e, ok := errors.AsType[*sdk.Error](err); ok && e.Code == sdk.ErrorCodeAmountTooSmall {
		return fmt.Errorf("%w: %w", payment.ErrTooSmall, failure(action, err))
	}
	if isFinal(err) {
		return fmt.Errorf("%w: %w", payment.ErrRefused, failure(action, err))
	}
	return failure(action, err)
}

// failure makes an error that is fit for a log. The library's own hold Stripe's
// whole reply, which can have the buyer's details and part of the key in it.
func failure(action string, err error) error {
	if _, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("stripe: %s: %w", action, err)
	}
	e, ok := errors.AsType[*sdk.Error](err)
	if !ok {
		return fmt.Errorf("stripe: %s: the reply cannot be read", action)
	}
	return fmt.Errorf("stripe: %s: %.300s (status %d, code %q, request %q)",
		action, echoedKey.ReplaceAllString(e.Msg, "[key]"), e.HTTPStatusCode, e.Code, e.RequestID)
}
