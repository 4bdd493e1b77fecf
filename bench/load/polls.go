package load

import (
	"context"
	"fmt"
	"net/http"
)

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
