package razorpay

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"net/http"
	"regexp"
	"strings"

	"github.com/usher-cinema/usher/payment"
)

// The keys of the notes in which Razorpay keeps Usher's ids.
const (
	attemptKey = "usher_attempt"
	orderKey   = "usher_refund"
)

// notes are key-value pairs. Razorpay writes none as an empty array.
type notes map[string]any

func (n *notes) UnmarshalJSON(data []byte) error {
	if !bytes.HasPrefix(data, []byte("{")) {
		return nil
	}
	return json.Unmarshal(data, (*map[string]any)(n))
}

func (n notes) text(key string) string {
	text, _ := n[key].(string)
	return text
}

func (p *Provider) get(ctx context.Context, path string, reply any) error {
	return p.call(ctx, http.MethodGet, path, nil, nil, reply)
}

func (p *Provider) post(ctx context.Context, path string, header http.Header, params map[string]any, reply any) error {
	var body []byte
	if params != nil {
		var err error
		body, err = json.Marshal(params)
		if err != nil {
			return err
		}
	}
	return p.call(ctx, http.MethodPost, path, header, body, reply)
}

func (p *Provider) call(ctx context.Context, method, path string, header http.Header, body []byte, reply any) error {
	request, err := http.NewRequestWithContext(ctx, method, p.baseURL+"/v1"+path, bytes.NewReader(body))
	if err != nil {
		return fmt.Errorf("razorpay: %w", err)
	}
	if header != nil {
		request.Header = header
	}
	request.Header.Set("Content-Type", "application/json")
	request.SetBasicAuth(p.keyID, p.keySecret)
	response, err := p.client.Do(request)
	if err != nil {
		return fmt.Errorf("razorpay: %w", err)
	}
	defer response.Body.Close()
	if response.StatusCode/100 == 2 {
		err = json.NewDecoder(response.Body).Decode(reply)
	} else {
		err = readError(response, p.keySecret)
	}
	if err != nil {
		return fmt.Errorf("razorpay: %s %s: %w", method, path, err)
	}
	return nil
}

// list walks a collection from its newest item. One that grows meanwhile repeats an item.
func list[Item any](ctx context.Context, p *Provider, path string) iter.Seq2[Item, error] {
	const pageSize = 100
	if strings.Contains(path, "?") {
		path += "&"
	} else {
		path += "?"
	}
	return func(yield func(Item, error) bool) {
		for skip := 0; ; skip += pageSize {
			var page collection[Item]
			if err := p.get(ctx, fmt.Sprintf("%scount=%d&skip=%d", path, pageSize, skip), &page); err != nil {
				yield(*new(Item), err)
				return
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
			if len(page.Items) < pageSize {
				return
			}
		}
	}
}

type collection[Item any] struct {
	Items []Item `json:"items"`
}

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

// transientPhrases are words in the rejections that time can cure, or that point to an earlier success.
// Razorpay gives them the same status and code as the final ones.
var transientPhrases = []string{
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
	for _, words := range transientPhrases {
		if strings.Contains(strings.ToLower(e.description), words) {
			return err
		}
	}
	return fmt.Errorf("%w: %w", payment.ErrRefused, err)
}
