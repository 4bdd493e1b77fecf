package load

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"time"
)

// NewWholeSale is NewSale for members of the public who go from what's on to the tickets in their mail.
// The crowd must pay, have no rivals, and leave enough unsold to keep the waiting room shut.
func NewWholeSale(crowd Crowd, server Server, shows []string, outside *Outside) *Sale {
	s := NewSale(crowd, server, shows)
	visitors := AnonymousVisitors(len(s.wishes))
	s.buy = func(c *Client, attempt int) error {
		v, email := &visitors[attempt], "buyer"+strconv.Itoa(attempt)+"@example.com"
		show, left, right := s.pair(int(s.wishes[attempt]))
		mailed := outside.mail.expect(email)
		if err := chooseSeats(c, v, show, left, right); err != nil {
			return err
		}
		if err := checkOut(c, v, email, outside.provider); err != nil {
			return err
		}
		select {
		case err := <-mailed:
			s.won[attempt] = err == nil
			return err
		case <-time.After(answerTimeout):
			return fmt.Errorf("%s has paid, and got no mail", email)
		}
	}
	return s
}

// chooseSeats ends with the checkout's address in Path.
func chooseSeats(c *Client, v *Visitor, show, left, right string) error {
	c.Path = join(c.Path, "/")
	if _, err := c.open(v, `href="/shows/`); err != nil {
		return err
	}
	c.Path = join(c.Path, "/shows/", show)
	page, err := c.open(v, `value="`+right+`"`)
	if err != nil {
		return err
	}
	c.Path = append(join(c.Path, "/v1/shows/", show, "/events?version="), textAfter(page, `data-version="`)...)
	if err := c.glance(v); err != nil {
		return err
	}
	c.Path, c.Body = join(c.Path, "/shows/", show), join(c.Body, "seat=", left, "&seat=", right)
	return c.follow(http.MethodPost, v, "/checkout")
}

// checkOut goes from the checkout to the tickets' page.
func checkOut(c *Client, v *Visitor, email string, provider *provider) error {
	page, err := c.open(v, `name="pay"`)
	if err != nil {
		return err
	}
	total, seats := string(textAfter(page, `name="total" value="`)), string(textAfter(page, `name="seats" value="`))
	c.Body = join(c.Body, "email=", url.QueryEscape(email), "&phone=&coupon=&pay=&total=", total, "&seats=", url.QueryEscape(seats))
	if err := c.follow(http.MethodPost, v, paymentPages); err != nil {
		return err
	}
	if err := provider.pay(c, total); err != nil {
		return err
	}
	if !bytes.HasPrefix(c.Path, []byte("/tickets/")) { // some versions send the buyer straight there
		c.Body = c.Body[:0]
		if err := c.follow(http.MethodGet, v, "/tickets/"); err != nil {
			return err
		}
	}
	// Until the payment is known, the page says that it is awaited.
	for giveUp := time.Now().Add(answerTimeout); ; time.Sleep(100 * time.Millisecond) {
		page, err := c.open(v, "</html>")
		if err != nil || bytes.Contains(page, []byte("/tickets.pdf")) {
			return err
		}
		if time.Now().After(giveUp) {
			return unexpected(c, http.StatusOK, page)
		}
	}
}

// Tickets is buyers who each fetch the PDF of a booking, for the first time.
type Tickets struct {
	*Sale
	// bookings has the id that each attempt of the sale won. The first few have been fetched.
	bookings []string
	fetched  int
}

// NewTickets prepares a crowd that pays, and has no rivals.
func NewTickets(crowd Crowd, server Server, shows []string) *Tickets {
	t := &Tickets{Sale: NewSale(crowd, server, shows)}
	t.bookings = make([]string, len(t.wishes))
	t.buy = func(c *Client, attempt int) error {
		err := t.buyByName(c, attempt)
		t.bookings[attempt] = string(textAfter(c.in, `"id":"`))
		return err
	}
	return t
}

// Run first makes as many purchases as it may need, and times only the PDFs.
func (t *Tickets) Run(ctx context.Context, limits Limits) (Result, error) {
	if lacking := t.fetched + limits.Attempts - t.made; lacking > 0 {
		if _, err := t.Sale.Run(ctx, Limits{Connections: 256, Duration: time.Minute, Attempts: lacking}); err != nil {
			return Result{}, err
		}
	}
	limits.Attempts = min(limits.Attempts, t.made-t.fetched)
	result, err := Run(ctx, t.server, limits, func(c *Client, n int) error {
		c.Path = join(c.Path, "/v1/bookings/", t.bookings[t.fetched+n], "/tickets.pdf")
		status, pdf, err := c.get()
		if err == nil && (status != http.StatusOK || !bytes.HasPrefix(pdf, []byte("%PDF-")) || !bytes.HasSuffix(bytes.TrimSpace(pdf), []byte("%%EOF"))) {
			return unexpected(c, status, pdf[:min(len(pdf), 300)])
		}
		return err
	})
	t.fetched += result.Attempts
	return result, err
}
