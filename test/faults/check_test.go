package faults

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/audit"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testapp"
	"github.com/usher-cinema/usher/internal/testkit/testengine"
)

var (
	sweep = flag.Bool("sweep", false, "fail every call in every way, and not a sample")
	seed  = flag.Uint64("seed", 1, "chooses the sample")
)

// path is one way of writing to the database.
type path struct {
	name    string
	prepare func(*cinema)
	act     func(*cinema) error
	// inSteps is set for work of several commits, which may stop after any of them.
	inSteps bool
	// background is set for jobs. They answer nobody and run in any order, so only the audit and their end are checked.
	background bool
	// repeats is set where each call is meant to have an effect of its own.
	repeats bool
	// aside names the tables and columns that record attempts, and so rightly differ after a retry.
	aside []string
}

// rehearsal is what a path does when nothing fails.
type rehearsal struct {
	path
	start         state
	calls         []testengine.Call
	before, after map[string]int
	// steps has the state after each commit.
	steps []map[string]int
}

func (c *cinema) rehearse(p path) rehearsal {
	c.clock.Set(testapp.Epoch)
	c.restart(c.fresh)
	if p.prepare != nil {
		p.prepare(c)
	}
	r := rehearsal{path: p, start: c.state()}
	c.restart(r.start)
	r.before = c.state().lines(p.aside) // a server that starts renews its subscriptions
	watcher := &saboteur{}
	if p.inSteps {
		watcher.committed = func() { r.steps = append(r.steps, c.state().lines(p.aside)) }
	}
	c.db.Tap(watcher.tap)
	if err := p.act(c); err != nil {
		panic(fmt.Sprintf("%s fails by itself: %v", p.name, err))
	}
	watcher.relent(c.patience)
	r.calls, r.after = watcher.calls, c.state().lines(p.aside)
	if maps.Equal(r.before, r.after) {
		panic(p.name + " writes nothing")
	}
	return r
}

// strikes lists every failure of every call, or else a sample: the lost reply to the last commit, and one other.
func (r rehearsal) strikes(all bool, dice *rand.Rand) (strikes []strike) {
	var lostReply strike
	for i, call := range r.calls {
		strikes = append(strikes, strikesAt(i+1, call)...)
		if commitsWrites(call) {
			lostReply = strike{i + 1, true, true}
		}
	}
	if all {
		return strikes
	}
	return []strike{lostReply, strikes[dice.IntN(len(strikes))]}
}

// try runs a path under a strike, and again without. It returns the first promise that is broken.
func (c *cinema) try(r rehearsal, s strike) error {
	c.restart(r.start)
	saboteur := &saboteur{strike: s}
	c.db.Tap(saboteur.tap)
	answer := r.act(c)
	if saboteur.relent(c.patience) {
		return errors.New("a transaction is left open")
	}
	stored := c.state().lines(r.aside)
	if !r.background {
		if err := r.judge(answer, stored, saboteur.inDoubt); err != nil {
			return fmt.Errorf("%w; the answer was: %s", err, fmt.Sprint(answer))
		}
	}
	if err := c.audit(); err != nil {
		return err
	}
	changed := !maps.Equal(stored, r.before)
	if changed && r.repeats {
		return nil
	}
	// Without a key, a retry may be told that the thing is there already, or gone.
	again := r.act(c)
	if code := fault.CodeOf(again); again != nil && (!changed || code != fault.Invalid && code != fault.NotFound) {
		return fmt.Errorf("the retry fails: %w", again)
	}
	if diff := differences(c.state().lines(r.aside), r.after); diff != "" {
		return errors.New("with the retry there is not exactly one effect:" + diff)
	}
	return nil
}

// judge holds an answer against what is stored. An error without a code claims nothing, but must not hide a commit in doubt.
func (r rehearsal) judge(answer error, stored map[string]int, inDoubt bool) error {
	is := func(state map[string]int) bool { return maps.Equal(stored, state) }
	switch code := fault.CodeOf(answer); {
	case !is(r.before) && !is(r.after) && !slices.ContainsFunc(r.steps, is):
		return errors.New("the write is half applied:" + differences(stored, r.after))
	case answer == nil && !is(r.after):
		return errors.New("a success is not stored")
	case code == fault.Unavailable && !is(r.before):
		return errors.New("what had no effect is stored")
	case code == fault.OutcomeUnknown && !inDoubt:
		return errors.New("the outcome is called unknown, though no commit is in doubt")
	case code == "" && inDoubt && errors.Is(answer, sqldb.ErrUnknownCommit):
		return errors.New("a commit in doubt is not called that")
	case !slices.Contains([]fault.Code{"", fault.Unavailable, fault.OutcomeUnknown, fault.ProviderFailed}, code):
		return errors.New("a failure of storage is blamed on the request")
	}
	return nil
}

func (c *cinema) audit() (breaches error) {
	testkit.Get(audit.Run(ctx, c.Store, func(breach string) { breaches = errors.Join(breaches, errors.New("the audit finds: "+breach)) }))
	return breaches
}
