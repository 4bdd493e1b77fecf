package fakepay

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"net/http"
	"sync"
	"time"
)

const maxSenders = 8

// WebhookStats count what has become of a fake's webhooks.
type WebhookStats struct {
	Delivered         int // answered with 2xx, duplicates included
	Lost              int // never sent
	Waiting           int // not answered with 2xx yet; the next Flush tries them again
	Forged            int
	ForgeriesAccepted int
}

type event struct {
	id     string
	body   []byte
	forged bool
}

// webhooks are sent in order for each page, and for several pages at once.
type webhooks struct {
	url     string
	client  *http.Client
	senders chan struct{}
	idle    *sync.Cond
	queued  map[*page][]event // a page is here for as long as a goroutine sends for it
	held    map[*page][]event // overtaken, or rejected by the receiver
	stats   WebhookStats
}

func (w *webhooks) init(lock sync.Locker) {
	w.client = &http.Client{
		Timeout:       5 * time.Second, // Razorpay's limit
		Transport:     &http.Transport{MaxIdleConnsPerHost: maxSenders},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	w.senders = make(chan struct{}, maxSenders)
	w.idle = sync.NewCond(lock)
	w.queued, w.held = map[*page][]event{}, map[*page][]event{}
}

// SetWebhookURL says where webhooks go from now on. While it is empty, none arise.
func (f *Fake) SetWebhookURL(url string) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.webhooks.url = url
}

// Flush sends the webhooks that were held back or rejected, and returns when none is on its way.
func (f *Fake) Flush() WebhookStats {
	f.mu.Lock()
	defer f.mu.Unlock()
	w := &f.webhooks
	w.wait() // so that one that is failing just now is tried again too
	for p := range w.held {
		f.send(p)
	}
	w.wait()
	w.client.CloseIdleConnections()
	stats := w.stats
	for _, events := range w.held {
		stats.Waiting += len(events)
	}
	return stats
}

func (w *webhooks) wait() {
	for len(w.queued) > 0 {
		w.idle.Wait()
	}
}

func (f *Fake) announce(c change) {
	w := &f.webhooks
	if w.url == "" {
		return
	}
	for _, e := range f.service.events(c) {
		switch {
		case f.strikes("LoseWebhook", f.faults.LoseWebhook):
			w.stats.Lost++
		case f.strikes("ReorderWebhook", f.faults.ReorderWebhook):
			w.held[c.page] = append([]event{e}, w.held[c.page]...)
		case f.strikes("DuplicateWebhook", f.faults.DuplicateWebhook):
			f.send(c.page, e, e)
		default:
			f.send(c.page, e)
		}
	}
	if f.strikes("ForgeWebhook", f.faults.ForgeWebhook) {
		f.send(c.page, f.forgery(*c.page))
	}
}

func (f *Fake) forgery(p page) event {
	t := &try{id: f.newID(f.service.idPrefix("try")), page: &p, amount: p.amount, created: f.now(), status: paid}
	p.status, p.tries = paid, []*try{t}
	events := f.service.events(change{page: &p, try: t})
	e := events[len(events)-1]
	e.forged = true
	return e
}

// send queues events, and behind them those that were held for the page.
func (f *Fake) send(p *page, events ...event) {
	w := &f.webhooks
	queue, sending := w.queued[p]
	w.queued[p] = append(append(queue, events...), w.held[p]...)
	delete(w.held, p)
	if !sending {
		go f.drain(p)
	}
}

func (f *Fake) drain(p *page) {
	w := &f.webhooks
	w.senders <- struct{}{}
	defer func() { <-w.senders }()
	f.mu.Lock()
	defer f.mu.Unlock()
	for len(w.queued[p]) > 0 {
		e, url := w.queued[p][0], w.url
		w.queued[p] = w.queued[p][1:]
		f.mu.Unlock()
		accepted := f.post(url, e)
		f.mu.Lock()
		switch {
		case e.forged:
			w.stats.Forged++
			if accepted {
				w.stats.ForgeriesAccepted++
			}
		case accepted:
			w.stats.Delivered++
		default:
			w.held[p] = append(w.held[p], e)
		}
	}
	delete(w.queued, p)
	w.idle.Broadcast()
}

func (f *Fake) post(url string, e event) (accepted bool) {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodPost, url, bytes.NewReader(e.body))
	if err != nil {
		return false
	}
	secret := WebhookSecret
	if e.forged {
		secret = "a forger's guess"
	}
	request.Header.Set("Content-Type", "application/json")
	f.service.sign(request.Header, e, secret)
	response, err := f.webhooks.client.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	_, _ = io.Copy(io.Discard, response.Body)
	return response.StatusCode/100 == 2
}

func signature(secret, message string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(message))
	return hex.EncodeToString(mac.Sum(nil))
}
