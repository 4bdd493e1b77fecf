package load

import (
	"context"
	"fmt"
	"net/http"
	"net/netip"
	"time"
)

// A Visitor is a member of the public behind the proxy that the generator stands in for.
type Visitor struct {
	Token string
	// address is only ever written in a header.
	address string
	// Place and pass are the waiting room's.
	Place, pass string
}

// crowdConnections is how many connections a proxy would keep for a crowd that is mostly waiting.
const crowdConnections = 64

// AnonymousVisitors returns visitors without tokens, each with an address of its own in the range reserved for benchmarks.
func AnonymousVisitors(count int) []Visitor {
	visitors := make([]Visitor, count)
	address := netip.AddrFrom4([4]byte{198, 18, 0, 0})
	for i := range visitors {
		address = address.Next()
		visitors[i].address = address.String()
	}
	return visitors
}

// Guests returns visitors who have each been given a buyer token.
func Guests(ctx context.Context, server Server, count int) ([]Visitor, error) {
	visitors := AnonymousVisitors(count)
	return visitors, forEach(ctx, server, visitors, func(c *Client, v *Visitor) error {
		c.Path, c.Body = join(c.Path, "/v1/sessions"), nil
		answer, err := c.expect(http.StatusCreated, http.MethodPost, v)
		v.Token = string(textAfter(answer, `"token":"`))
		return err
	})
}

func forEach(ctx context.Context, server Server, visitors []Visitor, do func(*Client, *Visitor) error) error {
	limits := Limits{Connections: crowdConnections, Duration: time.Minute, Attempts: len(visitors)}
	result, err := Run(ctx, server, limits, func(c *Client, n int) error { return do(c, &visitors[n]) })
	if err == nil && result.Attempts < len(visitors) {
		err = fmt.Errorf("only %d of %d visitors were served in %v", result.Attempts, len(visitors), limits.Duration)
	}
	return err
}

// queue joins a show's queue or, once the visitor has a place, asks about it.
func (v *Visitor) queue(c *Client, show string) ([]byte, error) {
	c.Body = nil
	if v.Place != "" {
		c.Path = join(c.Path, "/v1/shows/", show, "/queue/", v.Place)
		return c.expect(http.StatusOK, http.MethodGet, v)
	}
	c.Path = join(c.Path, "/v1/shows/", show, "/queue")
	answer, err := c.expect(http.StatusOK, http.MethodPost, v)
	v.Place = string(textAfter(answer, `"token":"`))
	return answer, err
}

func (c *Client) expect(want int, method string, v *Visitor) ([]byte, error) {
	status, answer, err := c.ask(method, v)
	if err == nil && status != want {
		err = unexpected(c, status, answer)
	}
	return answer, err
}

// Polls is visitors who ask about their places in a queue, without a pause.
type Polls struct {
	Server   Server
	Show     string
	Visitors []Visitor
}

// Queue returns so many visitors who wait at a show, behind enough others that their turn does not come.
func Queue(ctx context.Context, server Server, show string, count int) ([]Visitor, error) {
	const ahead = 7000
	visitors, err := Guests(ctx, server, ahead+count)
	if err != nil {
		return nil, err
	}
	return visitors[ahead:], forEach(ctx, server, visitors, func(c *Client, v *Visitor) error {
		_, err := v.queue(c, show)
		return err
	})
}

// Run fails on any answer that does not give a position.
func (p Polls) Run(ctx context.Context, limits Limits) (Result, error) {
	return Run(ctx, p.Server, limits, func(c *Client, n int) error {
		answer, err := p.Visitors[n%len(p.Visitors)].queue(c, p.Show)
		if err == nil && numberAfter(answer, `"position":`) <= 0 {
			return unexpected(c, http.StatusOK, answer)
		}
		return err
	})
}

// Check fails if anything was sold.
func (Polls) Check(stored Totals) error {
	if stored != (Totals{}) {
		return fmt.Errorf("nobody asked for seats, but the server has stored %+v", stored)
	}
	return nil
}

// Lost is zero, since no poll may be refused.
func (Polls) Lost() float64 { return 0 }
