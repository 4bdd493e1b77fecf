package api

import (
	"net/http"
)

// idempotencyKey takes the header bare or, as its draft standard has it, in quotes.
func idempotencyKey(request *http.Request) string {
	key := request.Header.Get("Idempotency-Key")
	if len(key) > 2 && key[0] == '"' && key[len(key)-1] == '"' {
		return key[1 : len(key)-1]
	}
	return key
}

// noteKey ties the idempotency key to a request that concerns no show. Such requests are safe to repeat anyway.
func (s server) noteKey(c *call, body any) error {
	request, err := c.caller.Request(c.Method, c.URL.Path, body)
	if err != nil || c.caller.Key == "" {
		return err
	}
	return s.Idempotency.RecordKey(c.Context(), request)
}
