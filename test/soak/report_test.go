//go:build linux

package soak

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

// report is the figures of a run on one database.
type report struct {
	traffic traffic
	kinds   map[string]tally
	lags    []time.Duration
	// settled is how long after the last round the refunds and messages were seen to be finished.
	settled time.Duration
	audit   string
}

type tally struct {
	rounds       int
	worst, spent time.Duration
}

func newReport() *report { return &report{traffic: traffic{}, kinds: map[string]tally{}} }

func (p *report) add(f failure, r *round, spent time.Duration) {
	p.traffic.add(r.traffic)
	p.lags = append(p.lags, r.lags...)
	sum := p.kinds[f.name]
	p.kinds[f.name] = tally{sum.rounds + 1, max(sum.worst, r.recovery), sum.spent + spent}
}

func (p *report) String() string {
	var text strings.Builder
	table, total := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0), 0
	fmt.Fprintf(table, "seed %d\nfault\trounds\tworst recovery\ttime spent\n", *seed)
	for _, name := range slices.Sorted(maps.Keys(p.kinds)) {
		sum := p.kinds[name]
		if fmt.Fprintf(table, "%s\t%d\t%.2fs\t%.1fs\n", name, sum.rounds, sum.worst.Seconds(), sum.spent.Seconds()); name != calm.name {
			total += sum.rounds
		}
	}
	fmt.Fprintf(table, "\nfaults\t%d\n", total)
	for _, what := range []string{
		answered, wins, refusals, sales, latePayments, cancellations, expiries, retries, timeouts, doubts, turnedAway,
		baskets, cardPayments, exchanges, refundsSent, messages,
	} {
		fmt.Fprintf(table, "%s\t%d\n", what, p.traffic[what])
	}
	if slices.Sort(p.lags); p.lags != nil {
		fmt.Fprintf(table, "lag of the live map\tmedian %d ms, worst %d ms, of %d\n",
			p.lags[len(p.lags)/2].Milliseconds(), p.lags[len(p.lags)-1].Milliseconds(), len(p.lags))
	}
	fmt.Fprintf(table, "refunds and messages finished within\t%.1fs\naudit\t%s\n", p.settled.Seconds(), p.audit)
	table.Flush()
	return text.String()
}
