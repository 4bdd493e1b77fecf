package apiclient

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

// offline returns a client whose requests end in next, and never reach the network.
func offline(t *testing.T, requestsPerSecond int, next transport) *Client {
	t.Helper()
	client, err := New(requestsPerSecond)
	if err != nil {
		t.Fatal(err)
	}
	client.Transport = paced{limiter: client.Transport.(paced).limiter, next: next}
	return client
}

func get(client *Client, url string) (status int, err error) {
	response, err := client.Get(url)
	if err != nil {
		return 0, err
	}
	return response.StatusCode, response.Body.Close()
}

func TestAQueueLongerThanTheTimeoutIsServedAtTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := offline(t, 1, func(r *http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, r.Context().Err()
		})
		start, results := time.Now(), make(chan error)
		for range 61 {
			go func() {
				_, err := get(client, "http://127.0.0.1")
				results <- err
			}()
		}
		for range 61 {
			if err := <-results; err != nil {
				t.Error(err)
			}
		}
		if took := time.Since(start); took != time.Minute {
			t.Errorf("61 requests took %v, want a minute", took)
		}
	})
}

func TestServersShareTheRate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := offline(t, 10, func(*http.Request) (*http.Response, error) {
			return &http.Response{StatusCode: http.StatusOK, Body: http.NoBody}, nil
		})
		client.Share(5)
		start := time.Now()
		for range 11 {
			if _, err := get(client, "http://127.0.0.1"); err != nil {
				t.Fatal(err)
			}
		}
		if took := time.Since(start); took != 5*time.Second {
			t.Errorf("11 requests took %v, want 5 seconds", took)
		}
	})
}

func TestASilentServiceTimesOut(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client := offline(t, 1, func(r *http.Request) (*http.Response, error) {
			<-r.Context().Done()
			return nil, r.Context().Err()
		})
		start := time.Now()
		if _, err := get(client, "http://127.0.0.1"); !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != timeout {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
	})
}

func TestARedirectIsNotFollowed(t *testing.T) {
	server := httptest.NewServer(http.RedirectHandler("/elsewhere", http.StatusFound))
	defer server.Close()
	client, err := New(100)
	if err != nil {
		t.Fatal(err)
	}
	if status, err := get(client, server.URL); status != http.StatusFound {
		t.Errorf("got %d and %v", status, err)
	}
}
