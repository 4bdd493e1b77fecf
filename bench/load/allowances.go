package load

import (
	"bytes"
	"net/http"
)

// HoldsPerMember is how many pairs each member holds, spread over a wave.
const HoldsPerMember = 5

// Members lists the references of those who come for so many shows. Each wave has its own.
func (c Crowd) Members(shows int) []string {
	references := make([]string, c.attempts(shows)/HoldsPerMember)
	for i := range references {
		references[i] = string(appendToken(nil, uint64(i)))
	}
	return references
}

// NewMemberSale is NewSale for named buyers, who ask for two tickets of a type. The crowd must have no rivals.
func NewMemberSale(crowd Crowd, server Server, shows []string, ticketType string) *Sale {
	s := NewSale(crowd, server, shows)
	members, wave := crowd.Members(len(shows)), crowd.attempts(crowd.ShowsAtOnce)
	perWave, sold := wave/HoldsPerMember, []byte(`"name":"`+ticketType+`"`)
	s.buy = func(c *Client, attempt int) error {
		show, left, right := s.pair(int(s.wishes[attempt]))
		c.Path = join(c.Path, "/v1/shows/", show, "/bookings")
		c.Body = join(c.Body, `{"seats":["`, left, `","`, right, `"],"ticket_types":{"`,
			left, `":"`, ticketType, `","`, right, `":"`, ticketType, `"}}`)
		status, answer, err := c.postFor(members[attempt/wave*perWave+attempt%perWave], uint64(attempt))
		if err == nil && (status != http.StatusCreated || bytes.Count(answer, sold) != 2) {
			return unexpected(c, status, answer)
		}
		s.won[attempt] = err == nil
		return err
	}
	return s
}

// NewCouponSale is NewSale with one coupon on every hold.
func NewCouponSale(crowd Crowd, server Server, shows []string, code string) *Sale {
	s := NewSale(crowd, server, shows)
	s.more = `,"coupon":"` + code + `"`
	return s
}

// GiftCards lists a code for each buyer who comes for so many shows.
func (c Crowd) GiftCards(shows int) []string {
	codes := make([]string, c.attempts(shows))
	for i := range codes {
		codes[i] = string(appendCode(nil, uint64(2*i+1)))
	}
	return codes
}

// appendCode writes the code of the card that pays under an idempotency key.
func appendCode(out []byte, id uint64) []byte {
	const length = 20
	return appendToken(out, id)[:len(out)+length]
}

// NewGiftCardSale is NewSale for buyers who each pay in full with a card of their own. The crowd must pay.
func NewGiftCardSale(crowd Crowd, server Server, shows []string) *Sale {
	s := NewSale(crowd, server, shows)
	s.pay = func(c *Client, id uint64, hold []byte) error {
		c.Path = append(append(join(c.Path, "/v1/orders/"), textAfter(hold, `"id":"`)...), "/payments"...)
		c.Body = append(appendCode(join(c.Body, `{"gift_card":"`), id), `"}`...)
		status, answer, err := c.Post(id)
		if err == nil && (status/100 != 2 || !bytes.Contains(answer, []byte(`"status":"confirmed"`))) {
			return unexpected(c, status, answer)
		}
		return err
	}
	return s
}
