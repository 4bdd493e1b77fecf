package memberstore

import (
	"slices"
	"sync"

	"github.com/hashicorp/golang-lru/v2/simplelru"

	"github.com/usher-cinema/usher/internal/core/rules"
	"github.com/usher-cinema/usher/internal/store/customerstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
)

// cacheSize members with a pass each take about 4 MB.
const cacheSize = 4096

// Cache has the terms and passes that this server used last. They are those of one version
// of [rules.AllPasses], so a change by anybody else makes them all useless. The zero value is empty.
type Cache struct {
	mu      sync.Mutex
	version int64
	terms   *simplelru.LRU[string, []*rules.Membership]
	passes  *simplelru.LRU[string, *rules.Allowance]
}

func (c *Cache) split(buyers []string) (cached, others []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, buyer := range buyers {
		if c.terms != nil && c.terms.Contains(buyer) {
			cached = append(cached, buyer)
		} else {
			others = append(others, buyer)
		}
	}
	return cached, others
}

// Lend gives decisions the terms and passes that they want, if they want nothing else and it has all of those.
// No lock is taken, so their commit must depend on the version that the records then have. If it fails, they must not be changed again.
func (c *Cache) Lend(records *rules.Records) bool {
	wanted := &records.Wanted
	isOther := func(key string) bool { return key != rules.AllPasses && !rules.IsPassKey(key) }
	if wanted.BesideAllowances() || wanted.Allowances == nil || slices.ContainsFunc(wanted.Allowances, isOther) {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.terms == nil {
		return false
	}
	keys := slices.DeleteFunc(slices.Clone(wanted.Allowances), func(key string) bool { return key == rules.AllPasses })
	members := make(Terms, len(wanted.Members))
	for _, buyer := range wanted.Members {
		terms, found := c.terms.Peek(buyer)
		if !found {
			return false
		}
		members[buyer], keys = terms, append(keys, passKeys(terms)...)
	}
	if slices.ContainsFunc(keys, func(key string) bool { return !c.passes.Contains(key) }) {
		return false
	}
	c.getPasses(records, keys)
	records.Members = members
	records.Allowances[rules.AllPasses] = &rules.Allowance{Granted: c.version, Stored: rules.StoredAllowance{Exists: true, Granted: c.version}}
	return true
}

// get adds to records those of some buyers and passes that it has, and returns the others.
func (c *Cache) get(records *rules.Records, buyers, keys []string) (otherBuyers, otherKeys []string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isCurrent(records) {
		return buyers, keys
	}
	for _, buyer := range buyers {
		terms, found := c.terms.Peek(buyer)
		if found && c.getPasses(records, passKeys(terms)) == nil {
			records.Members[buyer] = terms
		} else {
			otherBuyers = append(otherBuyers, buyer)
		}
	}
	return otherBuyers, c.getPasses(records, keys)
}

// getPasses takes them out of the cache, as the decisions that change them may never be committed.
func (c *Cache) getPasses(records *rules.Records, keys []string) (others []string) {
	for _, key := range keys {
		switch pass, found := c.passes.Peek(key); {
		case records.Allowances[key] != nil:
		case found:
			c.passes.Remove(key)
			pass.Stored, records.Allowances[key] = rules.StoredAllowance{Spent: pass.Spent}, pass
		default:
			others = append(others, key)
		}
	}
	return others
}

func (c *Cache) isCurrent(records *rules.Records) bool {
	locked := records.Allowances[rules.AllPasses]
	return c.terms != nil && locked != nil && locked.Granted == c.version
}

// Commit returns the row of a new version, for a commit that has locked the passes or changes terms, and keeps
// the records under it. That cannot wait until the lock is gone, and need not: if the commit fails, nobody reads that version.
func (c *Cache) Commit(records *rules.Records, changesTerms bool) *sqldb.Rows {
	if records.Allowances[rules.AllPasses] == nil && !changesTerms {
		return customerstore.SetVersion.Rows()
	}
	version, row := customerstore.NewVersion()
	if changesTerms {
		return row
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.isCurrent(records) {
		c.terms, _ = simplelru.NewLRU[string, []*rules.Membership](cacheSize, nil) // it refuses only a size below 1
		c.passes, _ = simplelru.NewLRU[string, *rules.Allowance](cacheSize, nil)
	}
	c.version = version
	for buyer, terms := range records.Members {
		c.terms.Add(buyer, terms)
	}
	for key, pass := range records.Allowances {
		if rules.IsPassKey(key) {
			c.passes.Add(key, pass)
		}
	}
	return row
}
