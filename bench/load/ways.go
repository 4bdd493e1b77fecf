package load

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"sync/atomic"
)

// holdsPerVisitor keeps each address within the seats that it may hold by default.
const holdsPerVisitor = 50

// NewShopSale is NewSale for members of the public who post the shop's form. The crowd must have no rivals.
func NewShopSale(ctx context.Context, crowd Crowd, server Server, shows []string) (*Sale, error) {
	s := NewSale(crowd, server, shows)
	// Nobody comes twice in a wave, since a second form at one show would change the first hold.
	visitors, err := Guests(ctx, server, max(crowd.attempts(crowd.ShowsAtOnce), len(s.wishes)/holdsPerVisitor+1))
	s.buy = func(c *Client, attempt int) error {
		show, left, right := s.pair(int(s.wishes[attempt]))
		c.Path, c.Body = join(c.Path, "/shows/", show), join(c.Body, "seat=", left, "&seat=", right)
		status, _, err := c.submit(&visitors[attempt%len(visitors)])
		// A refusal may redirect too, but not to the checkout.
		if err == nil && (status != http.StatusSeeOther || !bytes.Contains(c.head, []byte("/checkout\r\n"))) {
			return unexpected(c, status, c.head)
		}
		s.won[attempt] = err == nil
		return err
	}
	return s, err
}

// NewBestSale is NewSale for buyers who ask for the best two seats. The crowd must have no rivals,
// and leave enough unsold for the single seats that such parties strand.
func NewBestSale(crowd Crowd, server Server, shows []string) *Sale {
	s := NewSale(crowd, server, shows)
	place, given := places(s.seats), make([]atomic.Bool, len(shows)*len(s.seats))
	s.buy = func(c *Client, attempt int) error {
		show := int(s.wishes[attempt]) / crowd.pairsPerShow()
		c.Path, c.Body = join(c.Path, "/v1/shows/", shows[show], "/bookings"), join(c.Body, `{"count":2}`)
		status, answer, err := c.Post(uint64(attempt))
		if err != nil {
			return err
		}
		_, seats, _ := bytes.Cut(answer, []byte(`"seats":[`))
		left, known := place[string(textAfter(seats, `"`))]
		if status != http.StatusCreated || !known || place[string(textAfter(seats, `","`))] != left+1 {
			return unexpected(c, status, answer)
		}
		if first := show*len(s.seats) + left; given[first].Swap(true) || given[first+1].Swap(true) {
			return fmt.Errorf("seat %s or %s of show %s went to two buyers", s.seats[left], s.seats[left+1], shows[show])
		}
		s.won[attempt] = true
		return nil
	}
	return s
}
