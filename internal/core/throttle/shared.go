package throttle

import (
	"context"
	"log/slog"
	"time"

	"github.com/redis/go-redis/v9"
)

// addScript does as local.add does. A key lasts only as long as its debt.
var addScript = redis.NewScript(`
local now, cost, ceiling = tonumber(ARGV[1]), tonumber(ARGV[2]), tonumber(ARGV[3])
local debt = math.max((tonumber(redis.call('GET', KEYS[1])) or 0) - now, 0) + cost
if debt > ceiling and cost > 0 then
	return debt - ceiling
elseif debt > 0 then
	redis.call('SET', KEYS[1], string.format('%.0f', now + debt), 'PX', math.ceil(debt / 1000))
else
	redis.call('DEL', KEYS[1])
end
return 0`)

// Shared keeps the counts of all servers in Redis. While that fails, it refuses nothing.
type Shared struct {
	client  redis.Scripter
	breaker *Breaker
}

// NewShared returns the counts in a Redis.
func NewShared(client redis.Scripter, logger *slog.Logger) *Shared {
	return &Shared{client, NewBreaker("the store of shared limits", logger)}
}

func (s *Shared) add(ctx context.Context, meter string, c charge) (wait time.Duration, answered bool) {
	var over int64
	keys := []string{"usher:limit:" + meter + ":" + c.client}
	answered = s.breaker.Try(ctx, func(ctx context.Context) (err error) {
		over, err = addScript.Run(ctx, s.client, keys, c.now, c.cost, c.ceiling).Int64()
		return err
	})
	return time.Duration(over) * time.Microsecond, answered
}
