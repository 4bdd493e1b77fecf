package seatlock

import (
	"context"
	"time"

	"github.com/redis/go-redis/v9"
)

var (
	lockScript = redis.NewScript(`
for _, key in ipairs(KEYS) do
	local owner = redis.call('GET', key)
	if owner and owner ~= ARGV[1] then return 0 end
end
for _, key in ipairs(KEYS) do redis.call('SET', key, ARGV[1], 'PX', ARGV[2]) end
return 1`)

	unlockScript = redis.NewScript(`
for _, key in ipairs(KEYS) do
	if redis.call('GET', key) == ARGV[1] then redis.call('DEL', key) end
end
return 1`)

	validateScript = redis.NewScript(`
for _, key in ipairs(KEYS) do
	if redis.call('GET', key) ~= ARGV[1] then return 0 end
end
return 1`)
)

// Redis is a [Locker] in a Redis or Valkey server or cluster.
type Redis struct {
	// Client should have ContextTimeoutEnabled, or a server that hangs will hold up sales.
	Client redis.Scripter
}

// Lock implements [Locker].
func (r Redis) Lock(ctx context.Context, c Claim, ttl time.Duration) (bool, error) {
	return lockScript.Run(ctx, r.Client, keys(c), c.Owner, max(ttl.Milliseconds(), 1)).Bool()
}

// Unlock implements [Locker].
func (r Redis) Unlock(ctx context.Context, c Claim) error {
	return unlockScript.Run(ctx, r.Client, keys(c), c.Owner).Err()
}

// Validate implements [Locker].
func (r Redis) Validate(ctx context.Context, c Claim) (bool, error) {
	return validateScript.Run(ctx, r.Client, keys(c), c.Owner).Bool()
}

// keys have the show in braces, which puts them all in one slot of a cluster.
func keys(c Claim) []string {
	prefix, keys := "usher:seat:{"+c.Show.String()+"}:", make([]string, len(c.Seats))
	for i, id := range c.Seats {
		keys[i] = prefix + id
	}
	return keys
}
