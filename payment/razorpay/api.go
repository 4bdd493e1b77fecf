package razorpay

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"net/http"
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
		if body, err = json.Marshal(params); err != nil {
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
	return func(yield func(Item, error) bool) {
		for skip := 0; ; skip += pageSize {
			var page collection[Item]
			if err := p.get(ctx, fmt.Sprintf("%s?count=%d&skip=%d", path, pageSize, skip), &page); err != nil {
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
