package app

import (
	"cmp"

	"github.com/redis/go-redis/v9"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/throttle"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/seatlock"
)

// addLimits does not contact Redis, so a server starts while that is down.
func (a *App) addLimits(c Config) error {
	var shared *throttle.Shared
	if c.Redis != "" {
		options, err := redis.ParseURL(c.Redis)
		if err != nil { // which repeats the URL, and so its password
			return fault.New(fault.Invalid, "the Redis URL must be like redis://:password@host:6379/0, or rediss:// for TLS")
		}
		// Going on without Redis is always quicker than asking it again.
		options.ContextTimeoutEnabled, options.MaxRetries, options.DialerRetries = true, -1, 1
		a.redis = redis.NewClient(options)
		shared = throttle.NewShared(a.redis, a.Logger)
		c.SeatLocker = cmp.Or[seatlock.Locker](c.SeatLocker, seatlock.Redis{Client: a.redis})
	}
	a.Limits = throttle.New(c.Limits, shared, a.Now)
	a.Sales.Limits, a.Sales.Locks = a.Limits, sales.NewLocks(c.SeatLocker, a.Logger)
	a.Engine.Committed = a.Sales.CreditLimits
	return nil
}
