package main

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/usher-cinema/usher/bench/load"
	"github.com/usher-cinema/usher/internal/cinema/reports"
)

// A bulkRead is a request whose work follows the size of the chain.
type bulkRead struct {
	name, title string
	// ask returns the address, a body if it is to be posted, and some text that the answer must have at least so many times.
	ask func(*chain) (address, body, has string, times int)
}

const cinemaShowsPerDay = showsPerDay / chainCinemas

// period is a share of the days with bookings, up to the last whose takings are whole.
func (c *chain) period(percent int) (query string, days int) {
	const last = -3
	sold := c.soldDays / c.times
	days = min(c.times*min(sold*percent/100, sold-soldAhead+last+1), reports.MaxDays)
	return "from=" + c.date(last-days+1) + "&to=" + c.date(last), days
}

// cinemaReport is of the first cinema, and has some text so many times for each of its shows.
func cinemaReport(report string, percent int, has string, perShow int) func(*chain) (string, string, string, int) {
	return func(c *chain) (string, string, string, int) {
		period, days := c.period(percent)
		return "/v1/reports/" + report + "?cinema=" + c.values["cinema"] + "&" + period, "", has, max(1, days*cinemaShowsPerDay*perShow)
	}
}

// ofCinema is a page about the first cinema.
func ofCinema(address, has string) func(*chain) (string, string, string, int) {
	return func(c *chain) (string, string, string, int) {
		return fmt.Sprintf(address, c.values["cinema"]), "", has, 1
	}
}

var (
	takings = bulkRead{"takings", "Report of the chain's takings", func(c *chain) (string, string, string, int) {
		period, days := c.period(90)
		return "/v1/reports/takings?" + period, "", fmt.Sprintf(`"payments":%d,`, days*(showsPerDay*bookingsPerShow+barSalesPerDay)), 1
	}}
	occupancy = bulkRead{"occupancy", "Report of a cinema's occupancy", cinemaReport("occupancy", 90, aFilm, 1)}

	reportReads = []bulkRead{
		takings,
		{"tax", "Report of a cinema's tax", cinemaReport("tax", 90, "INR", 0)},
		occupancy,
		{"distributor", "Report of a cinema's returns to distributors", cinemaReport("distributor", 90, aFilm, 0)},
		{"journal", "A cinema's journal", cinemaReport("journal.ledger", 90, "income:tickets", 0)},
		{"channels", "Report of a cinema's channels", cinemaReport("channels", 90, partner, 0)},
		{"products", "Report of a cinema's products", cinemaReport("products", 90, "Popcorn", 0)},
		{"documents", "Report of a cinema's invoices", cinemaReport("documents", 22, "INR", 0)},
		{"members", "Report of a cinema's members", ofCinema("/office/cinemas/%s/members/report", "Friend")},
		{"cards", "Report of what is owed on gift cards", ofCinema("/office/cinemas/%s/gift-cards/owed", "Plaza 1")},
		{"refunds", "Report of a cinema's refunds", cinemaReport("refunds", 90, "@example.com", 1)},
	}
	// A list of bookings covers fewer days, to stay within the rows that a report may have.
	exportReads = []bulkRead{
		{"csv", "Export of bookings as CSV", cinemaReport("bookings.csv", 45, "@example.com", bookingsPerShow)},
		{"xlsx", "Export of bookings as a workbook", cinemaReport("bookings.xlsx", 45, "@example.com", bookingsPerShow)},
		{"person", "Export of one person's data", func(*chain) (string, string, string, int) {
			return "/v1/personal-data/export", `{"email":"regular@example.com"}`, "pay-regular", 1
		}},
		{"newsletter", "Export of the newsletter's list", func(c *chain) (string, string, string, int) {
			return "/v1/newsletter.csv", "", "@example.com", c.days * customersPerDay / 2
		}},
		{"move-in", "Trial of moving in customers", func(c *chain) (string, string, string, int) {
			body := fmt.Sprintf(`{"dry_run":true,"files":[{"name":"customers.csv","text":%q}]}`, c.customersFile("example.org"))
			return "/v1/cinemas/" + c.values["cinema"] + "/move-in", body, fmt.Sprintf(`"added":%d`, c.days*customersPerDay), 1
		}},
		{"sitemap", "The sitemap", func(*chain) (string, string, string, int) { return "/sitemap.xml", "", "/shows/", 9 * showsPerDay }},
	}
)

func (r bulkRead) run(ctx context.Context, server *process, c *chain) (time.Duration, error) {
	address, body, has, times := r.ask(c)
	method, header := http.MethodGet, bearer(c.key)
	if strings.HasPrefix(address, "/office/") {
		header = http.Header{"Cookie": {c.cookies}}
	}
	if body != "" {
		method, header["Content-Type"] = http.MethodPost, []string{"application/json"}
	}
	start := time.Now()
	answer, err := server.fetch(ctx, method, address, body, header)
	took := time.Since(start)
	if err == nil && strings.Contains(address, ".xlsx") {
		answer, err = unzip(answer)
	}
	if found := bytes.Count(answer, []byte(has)); err == nil && found < times {
		err = fmt.Errorf("the answer to %s has %q %d times, and not %d: %.200s", address, has, found, times, answer)
	}
	return took, err
}

// unzip joins all the files of an archive.
func unzip(archive []byte) (joined []byte, err error) {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		return nil, err
	}
	for _, file := range files.File {
		content, err := fs.ReadFile(files, file.Name)
		if err != nil {
			return nil, err
		}
		joined = append(joined, content...)
	}
	return joined, nil
}

func (b *benchTrial) growReads(ctx context.Context, reads []bulkRead) (failed error) {
	for _, r := range reads {
		failed = errors.Join(failed, b.growChains(ctx, r.title, func(c *chain) (cost, error) {
			return b.served(ctx, c, b.name+"-"+r.name+"-"+b.database,
				func(server *browser) (time.Duration, error) { return r.run(ctx, server.process, c) })
		}))
	}
	return failed
}

func (b *benchTrial) exports(ctx context.Context) error { return b.growReads(ctx, exportReads) }

func (b *benchTrial) reports(ctx context.Context) error {
	if _, err := b.bothChains(ctx); err != nil {
		return err
	}
	return errors.Join(b.growReads(ctx, reportReads), b.holdsBesideReports(ctx))
}

// holdsBesideReports times a steady sale on the large chain, first alone and then while as many reports run as Usher allows.
func (b *benchTrial) holdsBesideReports(ctx context.Context) error {
	crowd := load.Crowd{ShowsAtOnce: 1, Rivals: 1}
	shows := crowd.Shows(load.SteadyRate * int((3*b.duration + processWait).Seconds()))
	c, err := b.startOnHistory(ctx, b.database, testCinema{shows: shows}, b.profileName())
	if err != nil {
		return err
	}
	sale := load.NewSale(crowd, c.server(), c.shows)
	p99 := func(meanwhile func() error) (time.Duration, error) {
		var mu sync.Mutex
		var waits []time.Duration
		err := sale.Steadily(ctx, func(_ int, due time.Time) {
			mu.Lock()
			defer mu.Unlock()
			waits = append(waits, time.Since(due))
		}, meanwhile)
		if err != nil {
			return 0, err
		}
		return percentile(waits, 99), nil
	}
	alone, err := p99(func() error { return pause(ctx, 2*b.duration) })
	if err != nil {
		return err
	}
	beside, err := p99(func() error {
		ended := make(chan error)
		for _, r := range []bulkRead{takings, occupancy} {
			go func() {
				var err error
				for start := time.Now(); err == nil && time.Since(start) < b.duration; {
					_, err = r.run(ctx, c.process, b.chains[largeDays])
				}
				ended <- err
			}()
		}
		return errors.Join(<-ended, <-ended)
	})
	if err := errors.Join(err, c.check(ctx, sale)); err != nil {
		return err
	}
	b.addFinding("Holds while two long reports run",
		fmt.Sprintf("p99 %s, against %s alone", millis(beside), millis(alone)), "p99 < "+millis(slowestP99), beside < slowestP99)
	return nil
}
