package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"
)

const (
	pageGrowth  = 1.5
	slowestPage = 50 * time.Millisecond
	worstShown  = 4
)

// pageTimes has a page's times on the small chain and on the large one.
type pageTimes struct {
	page
	group, database string
	small, large    []time.Duration
}

func (t pageTimes) growth() float64 { return float64(median(t.large)) / float64(median(t.small)) }

func (p page) String() string {
	if p.form != "" {
		return "POST " + p.address + " " + p.form
	}
	return p.address
}

// A pageGroup is judged as one. Each of its pages is asked for so many times in a round.
type pageGroup struct {
	title    string
	pages    []page
	perRound int
}

func (b *benchTrial) searches(ctx context.Context) error {
	return b.timePages(ctx, pageGroup{"Searches", searchPages, 20})
}

func (b *benchTrial) pages(ctx context.Context) error {
	small, err := b.chain(ctx, b.database, smallDays)
	if err != nil {
		return err
	}
	office, reports := officePages(small.officeRoutes)
	return b.timePages(ctx, pageGroup{"Shop pages", shopPages, 8}, pageGroup{"Office pages", office, 4},
		pageGroup{"API reads", apiPages, 2}, pageGroup{"Pages of a week's reports", reports, 1})
}

func (b *benchTrial) timePages(ctx context.Context, groups ...pageGroup) (failed error) {
	chains, err := b.bothChains(ctx)
	if err != nil {
		return err
	}
	var browsers [2]*browser
	for i, profileName := range []string{"", b.profileName()} {
		browsers[i], err = b.browse(ctx, chains[i], profileName)
		if err != nil {
			return err
		}
	}
	for _, group := range groups {
		var timed []pageTimes
		for _, p := range group.pages {
			t := pageTimes{page: p, group: group.title, database: b.database}
			if err := t.measure(ctx, browsers, b.rounds*group.perRound); err != nil {
				failed = errors.Join(failed, err)
				continue
			}
			log.Printf("%-8s  %-8s  %9s  %9s  %5.2f×  %s", b.name, b.database, millis(median(t.small)), millis(median(t.large)), t.growth(), p)
			timed = append(timed, t)
		}
		if len(timed) == len(group.pages) {
			b.judgePages(group.title, timed)
		}
	}
	return failed
}

// measure asks the two chains in turn, after one request each that is not timed.
func (t *pageTimes) measure(ctx context.Context, browsers [2]*browser, count int) error {
	for n := range 1 + count {
		for i, times := range []*[]time.Duration{&t.small, &t.large} {
			_, took, err := browsers[i].open(ctx, t.page)
			if err != nil {
				return err
			}
			if n > 0 {
				*times = append(*times, took)
			}
		}
	}
	return nil
}

func (b *benchTrial) judgePages(title string, timed []pageTimes) {
	var growths []float64
	var large []time.Duration
	over := 0
	for _, t := range timed {
		growths, large = append(growths, t.growth()), append(large, t.large...)
		if t.growth() > pageGrowth {
			over++
		}
	}
	p99 := percentile(large, 99)
	b.addFinding(title+", with ten times the data",
		fmt.Sprintf("%.2f× the time as a rule, %.2f× at worst; %d of %d over", median(growths), slices.Max(growths), over, len(timed)),
		fmt.Sprintf("each ≤ %g×", pageGrowth), over == 0)
	b.addFinding(title+" on the large chain",
		fmt.Sprintf("p99 %s, p50 %s", millis(p99), millis(percentile(large, 50))), "p99 < "+millis(slowestPage), p99 < slowestPage)

	// The worst come nearest to either bound, or go furthest beyond it.
	badness := func(t pageTimes) float64 {
		return max(t.growth()/pageGrowth, float64(median(t.large))/float64(slowestPage))
	}
	slices.SortFunc(timed, func(a, b pageTimes) int { return cmp.Compare(badness(b), badness(a)) })
	b.table.pages = append(b.table.pages, timed[:min(len(timed), worstShown)]...)
}

func printWorstPages(w io.Writer, pages []pageTimes) {
	if len(pages) == 0 {
		return
	}
	fmt.Fprintln(w, "\n| The worst of | Database | Request | Small chain | Large chain | Ratio |\n|---|---|---|--:|--:|--:|")
	for _, t := range pages {
		fmt.Fprintf(w, "| %s | %s | `%s` | %s | %s | %.2f× |\n",
			t.group, databaseTitles[t.database], t.page, millis(median(t.small)), millis(median(t.large)), t.growth())
	}
}

// A browser is signed in at a chain's server. Each request comes from another address, so that the limits stay on.
type browser struct {
	*process
	*chain
	requests int
}

func (h *harness) browse(ctx context.Context, c *chain, profileName string) (*browser, error) {
	server, err := h.serve(ctx, h.usher, c.db, profileName)
	return &browser{process: server, chain: c}, err
}

var wildcard = regexp.MustCompile(`\{[a-z-]+\}`)

func (b *browser) open(ctx context.Context, p page) (answer []byte, took time.Duration, err error) {
	address := wildcard.ReplaceAllStringFunc(p.address, func(name string) string { return b.values[name[1:len(name)-1]] })
	b.requests++
	method, header := http.MethodGet, http.Header{"Cookie": {b.cookies}, "X-Forwarded-For": {fmt.Sprintf("198.18.0.%d", b.requests%256)}}
	if strings.HasPrefix(address, "/v1/") && !slices.Contains(searchPages, p) {
		header.Set("Authorization", "Bearer "+b.key)
	}
	if p.form != "" {
		method, header["Content-Type"] = http.MethodPost, []string{"application/x-www-form-urlencoded"}
	}
	start := time.Now()
	answer, err = b.fetch(ctx, method, address, p.form, header)
	took = time.Since(start)
	if err == nil && !bytes.Contains(answer, []byte(p.has)) {
		err = fmt.Errorf("the answer to %s lacks %q: %.200s", p, p.has, answer)
	}
	return answer, took, err
}
