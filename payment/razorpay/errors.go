package razorpay

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/usher-cinema/usher/payment"
)

// apiError is a reply with a status other than 2xx.
type apiError struct {
	status            int
	code, description string
}

func (e *apiError) Error() string {
	return fmt.Sprintf("%.300s (status %d, code %.40q)", e.description, e.status, e.code)
}

func readError(response *http.Response, secret string) error {
	var reply struct {
		Error struct {
			Code        string `json:"code"`
			Description string `json:"description"`
		} `json:"error"`
	}
	if json.NewDecoder(response.Body).Decode(&reply) != nil {
		return &apiError{status: response.StatusCode, description: "the reply cannot be read"}
	}
	return &apiError{response.StatusCode, reply.Error.Code, strings.ReplaceAll(reply.Error.Description, secret, "[key]")}
}

func isBadRequest(err error) bool {
	e, ok := errors.AsType[*apiError](err)
	return ok && e.status == http.StatusBadRequest && e.code == "BAD_REQUEST_ERROR"
}

// passing are words in the rejections that time can cure, or that point to an earlier success.
// Razorpay gives them the same status and code as the final ones.
var passing = []string{
	"api key", "api secret", "authentication", "balance", "duplicate", "idempotency",
	"in progress", "reference", "too many", "try again",
}

// belowMinimum matches the ways in which Razorpay words an amount that is too small. It has no code for that.
var belowMinimum = regexp.MustCompile(`(?i)amount.*(at ?least|minimum)`)

func isTooSmall(err error) bool {
	e, ok := errors.AsType[*apiError](err)
	return ok && belowMinimum.MatchString(e.description)
}

// markIfFinal marks an error as a refusal if Razorpay understood the request and will never carry it out.
func markIfFinal(err error) error {
	e, ok := errors.AsType[*apiError](err)
	if !ok || !isBadRequest(e) {
		return err
	}
	for _, words := range passing {
		if strings.Contains(strings.ToLower(e.description), words) {
			return err
		}
	}
	return fmt.Errorf("%w: %w", payment.ErrRefused, err)
}
