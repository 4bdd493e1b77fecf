package payments_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/payment"
)

// sharer notes among how many servers its account's pace was last shared.
type sharer struct {
	payment.Provider
	servers int
}

func (*sharer) PurchasesPerSecond() float64 { return 1 }
func (s *sharer) SharePace(servers int)     { s.servers = servers }

func TestTheServersThatHaveAnAccountShareItsPace(t *testing.T) {
	atStripe(t, "", func(c *cinema) {
		own := new(sharer)
		first := c.through(func(p payment.Provider) payment.Provider { own.Provider = p; return own })
		without := c.server(func(config *app.Config) { delete(config.Providers, stripe) })
		share := func(servers ...*cinema) {
			for _, server := range servers {
				c.Must(server.Payments.SharePace(c.Context()))
			}
		}
		share(c, c.server(), without, first)
		c.Equal("the servers", own.servers, map[bool]int{true: 3, false: 1}[store.IsPostgres(c.Location)])

		c.Clock.Advance(10 * time.Second)
		share(c)
		c.Clock.Advance(10 * time.Second)
		share(first)
		c.Equal("the servers after one has stopped", own.servers, map[bool]int{true: 2, false: 1}[store.IsPostgres(c.Location)])
	})
}
