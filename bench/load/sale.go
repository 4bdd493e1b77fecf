package load

import (
	"bytes"
	"context"
	"fmt"
	"net/http"
	"strconv"
	"sync/atomic"
)

// Sale is one crowd at one server. Each run takes up where the last one stopped.
type Sale struct {
	crowd        Crowd
	server       Server
	shows, seats []string
	// buy makes one attempt.
	buy func(c *Client, attempt int) error
	// In buyByName, more is further fields of a hold, which its answer must repeat, and pay follows a hold if the crowd pays.
	more string
	pay  func(c *Client, id uint64, hold []byte) error
	// wishes and won have an entry for each attempt, of which the first few are made.
	wishes []int32
	won    []bool
	made   int
}

// Totals is what a server has sold.
type Totals struct {
	// Seats are held or booked.
	Seats    int
	Payments int
}

// NewSale prepares a crowd for the empty shows with these ids.
func NewSale(crowd Crowd, server Server, shows []string) *Sale {
	wishes := crowd.wishes(len(shows))
	s := &Sale{crowd: crowd, server: server, shows: shows, seats: crowd.hall().Seats(), wishes: wishes, won: make([]bool, len(wishes))}
	s.buy, s.pay = s.buyByName, confirm
	return s
}

// Run lets the next buyers in. It fails on any answer that the crowd does not expect.
func (s *Sale) Run(ctx context.Context, limits Limits) (Result, error) {
	limits.Attempts = min(limits.Attempts, len(s.wishes)-s.made)
	result, err := Run(ctx, s.server, limits, func(c *Client, n int) error { return s.buy(c, s.made+n) })
	s.made += result.Attempts
	return result, err
}

func (s *Sale) buyByName(c *Client, attempt int) error {
	show, left, right := s.pair(int(s.wishes[attempt]))
	c.Path = join(c.Path, "/v1/shows/", show, "/bookings")
	c.Body = join(c.Body, `{"seats":["`, left, `","`, right, `"]`, s.more, "}")
	status, answer, err := c.Post(uint64(2 * attempt))
	switch {
	case err != nil:
		return err
	case status == http.StatusConflict && s.crowd.Rivals > 1 && bytes.Contains(answer, []byte("seats-taken")):
		return nil
	case status != http.StatusCreated || numberAfter(answer, `"total":`) <= 0 || s.more != "" && !bytes.Contains(answer, []byte(s.more)):
		return unexpected(c, status, answer)
	}
	s.won[attempt] = true
	if !s.crowd.Pays {
		return nil
	}
	return s.pay(c, uint64(2*attempt+1), answer)
}

func confirm(c *Client, id uint64, hold []byte) error {
	c.Path = append(append(join(c.Path, "/v1/bookings/"), textAfter(hold, `"id":"`)...), "/confirm"...)
	body := append(appendToken(join(c.Body, `{"payment":{"id":"`), id), `","status":"success","amount":`...)
	c.Body = append(strconv.AppendInt(body, int64(numberAfter(hold, `"total":`)), 10), "}}"...)
	status, answer, err := c.Post(id)
	if err == nil && (status != http.StatusOK || !bytes.Contains(answer, []byte(`"status":"confirmed"`))) {
		return unexpected(c, status, answer)
	}
	return err
}

// Check fails unless each pair that was asked for had exactly one winner, and the server
// has stored just what it told those winners.
func (s *Sale) Check(stored Totals) error {
	winners := make([]int, len(s.shows)*s.crowd.pairsPerShow())
	var told Totals
	for attempt, pair := range s.wishes[:s.made] {
		if s.won[attempt] {
			winners[pair]++
			told.Seats += 2
		}
	}
	for _, pair := range s.wishes[:s.made] {
		if winners[pair] != 1 {
			show, left, right := s.pair(int(pair))
			return fmt.Errorf("seats %s and %s of show %s went to %d buyers, not to one", left, right, show, winners[pair])
		}
	}
	if s.crowd.Pays {
		told.Payments = told.Seats / 2
	}
	if stored != told {
		return fmt.Errorf("buyers were told of %+v, but the server has stored %+v", told, stored)
	}
	return nil
}

// Lost is the share of attempts that were refused, from 0 to 1.
func (s *Sale) Lost() float64 {
	lost := 0
	for _, won := range s.won[:s.made] {
		if !won {
			lost++
		}
	}
	return float64(lost) / float64(s.made)
}

func (s *Sale) pair(number int) (show, left, right string) {
	pairs := s.crowd.pairsPerShow()
	seat := number % pairs * 2
	return s.shows[number/pairs], s.seats[seat], s.seats[seat+1]
}

func unexpected(c *Client, status int, answer []byte) error {
	return fmt.Errorf("%s %s: unexpected answer %d %.3000s", c.Path, c.Body, status, bytes.TrimSpace(answer))
}

// join overwrites buffer with the parts.
func join(buffer []byte, parts ...string) []byte {
	buffer = buffer[:0]
	for _, part := range parts {
		buffer = append(buffer, part...)
	}
	return buffer
}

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
		status, _, err := c.browse(http.MethodPost, &visitors[attempt%len(visitors)])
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

// NewUnreservedSale is NewSale for rooms without seats, which its buyers fill to the last place. The crowd must have no rivals.
func NewUnreservedSale(crowd Crowd, server Server, shows []string) *Sale {
	s := NewSale(crowd, server, shows)
	s.buy = func(c *Client, attempt int) error {
		show, _, _ := s.pair(int(s.wishes[attempt]))
		c.Path, c.Body = join(c.Path, "/v1/shows/", show, "/bookings"), join(c.Body, `{"count":2}`)
		status, answer, err := c.Post(uint64(attempt))
		if err == nil && (status != http.StatusCreated || bytes.Count(answer, []byte(`"kind":"ticket"`)) != 2) {
			return unexpected(c, status, answer)
		}
		s.won[attempt] = err == nil
		return err
	}
	return s
}

// NewCalls is NewSale for a seller in this process, which is given a show's place in the list. The crowd must have no rivals.
func NewCalls(crowd Crowd, server Server, shows []string, hold func(show int, pair []string) error) *Sale {
	s := NewSale(crowd, server, shows)
	s.buy = func(_ *Client, attempt int) error {
		wish, pairs := int(s.wishes[attempt]), crowd.pairsPerShow()
		seat := wish % pairs * 2
		err := hold(wish/pairs, []string{s.seats[seat], s.seats[seat+1]})
		s.won[attempt] = err == nil
		return err
	}
	return s
}
