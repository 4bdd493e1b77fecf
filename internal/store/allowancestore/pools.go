package allowancestore

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// LockPooled adds to some keys those of the allowances which the same customers have under other references.
// It returns them in order and, if asked, locks them with the next statement. [ReadPooled] must follow.
func LockPooled(ctx context.Context, tx sqldb.Tx, keys []string, lock bool) ([]string, error) {
	pools, err := readPools(ctx, tx, keys)
	keys = withPools(keys, pools)
	if lock && err == nil {
		queueLocks(tx, keys)
	}
	return keys, err
}

// ReadPooled reads the allowances of [LockPooled], and pools them. It returns the keys of all that it has read.
//
// A merge moves no points, and so takes no lock on them. It is enough that a pool is last looked up once all of it is locked:
// whoever has spent from a larger pool has locked these too, after the merge that this then sees.
func ReadPooled(ctx context.Context, tx sqldb.Tx, keys []string, lock bool, into map[string]*rules.Allowance) (all []string, err error) {
	for {
		keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return into[key] != nil })
		all = append(all, keys...)
		var pools map[string][]string
		err := tx.Pipeline(ctx,
			func() error { return read(ctx, tx, keys, false, into) },
			func() (err error) {
				pools, err = readPools(ctx, tx, all)
				return err
			})
		if err != nil {
			return nil, err
		}
		keys = slices.DeleteFunc(withPools(nil, pools), func(key string) bool { return into[key] != nil })
		if len(keys) == 0 {
			join(pools, into)
			return all, nil
		}
		if lock {
			queueLocks(tx, keys)
		}
	}
}

func readWithPool(ctx context.Context, tx sqldb.Tx, key string, lock bool, into map[string]*rules.Allowance) error {
	keys, err := LockPooled(ctx, tx, []string{key}, lock)
	if err == nil {
		_, err = ReadPooled(ctx, tx, keys, lock, into)
	}
	return err
}

func withPools(keys []string, pools map[string][]string) []string {
	keys = slices.Clone(keys)
	for _, pool := range pools {
		keys = append(keys, pool...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// readPools gives, for each key that names an account, that of the same allowance under each of its customer's references.
func readPools(ctx context.Context, r sqldb.Reader, keys []string) (map[string][]string, error) {
	var accounts []string
	for _, key := range keys {
		if account := rules.ReadAllowanceKey(key).Account; account != "" {
			accounts = append(accounts, account)
		}
	}
	if accounts == nil {
		return map[string][]string{}, nil
	}
	references, err := customerstore.References(ctx, r, accounts...)
	pools := map[string][]string{}
	for _, key := range keys {
		account := rules.ReadAllowanceKey(key).Account
		for _, other := range references[account] {
			pools[key] = append(pools[key], key[:len(key)-len(account)]+other)
		}
	}
	return pools, err
}

func join(pools map[string][]string, allowances map[string]*rules.Allowance) {
	for _, pool := range pools {
		for _, key := range pool {
			allowances[key].Pool = nil
			for _, other := range pool {
				if other != key {
					allowances[key].Pool = append(allowances[key].Pool, allowances[other])
				}
			}
		}
	}
}
