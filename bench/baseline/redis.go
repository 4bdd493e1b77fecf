package baseline

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strconv"

	"github.com/redis/go-redis/v9"

	"github.com/usher-cinema/usher/bench/load"
)

// redisConnections is enough for Redis to find many commands waiting each time that it wakes.
const redisConnections = 64

// lockSeats sets every key or none, and returns the positions of those that exist.
var lockSeats = redis.NewScript(`
	local taken = {}
	for i, owner in ipairs(redis.call('MGET', unpack(KEYS))) do
		if owner then taken[#taken + 1] = i - 1 end
	end
	if #taken == 0 then
		for _, key in ipairs(KEYS) do redis.call('SET', key, ARGV[1], 'PX', ARGV[2]) end
	end
	return taken`)

// redisLock holds seats as keys that expire, and writes nothing to disk.
type redisLock struct {
	client *redis.Client
	prefix string
}

// OpenRedisLock connects to a redis:// URL. Close removes the keys that it has set.
func OpenRedisLock(ctx context.Context, url string) (Seller, error) {
	options, err := redis.ParseURL(url)
	if err != nil {
		return nil, err
	}
	options.PoolSize = redisConnections
	client := redis.NewClient(options)
	if err := lockSeats.Load(ctx, client).Err(); err != nil {
		return nil, errors.Join(err, client.Close())
	}
	return &redisLock{client: client, prefix: "bench:" + rand.Text()[:8] + ":"}, nil
}

func (l *redisLock) Hold(ctx context.Context, b *Booking) (taken []string, err error) {
	keys := make([]string, len(b.Seats))
	for i, seat := range b.Seats {
		keys[i] = l.prefix + strconv.FormatInt(b.Show, 10) + ":" + seat
	}
	positions, err := lockSeats.Run(ctx, l.client, keys, b.ID, holdTime.Milliseconds()).Int64Slice()
	for _, i := range positions {
		taken = append(taken, b.Seats[i])
	}
	return taken, err
}

func (*redisLock) Confirm(context.Context, *Booking, Payment) error {
	return errors.New("a lock that is never stored cannot take a payment")
}

func (l *redisLock) Audit(ctx context.Context) (load.Totals, error) {
	keys, err := l.client.Keys(ctx, l.prefix+"*").Result()
	return load.Totals{Seats: len(keys)}, err
}

func (l *redisLock) Close() error {
	ctx := context.Background()
	keys, err := l.client.Keys(ctx, l.prefix+"*").Result()
	for some := range slices.Chunk(keys, 10_000) {
		err = errors.Join(err, l.client.Del(ctx, some...).Err())
	}
	return errors.Join(err, l.client.Close())
}
