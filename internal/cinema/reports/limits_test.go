package reports_test

import (
	"errors"
	"net/url"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/store/reportstore"
)

func TestAQueryComesToItsDaysOrARefusalThatSaysWhy(t *testing.T) {
	onEach(t, func(c *chain) {
		c.at("03-28 04:00") // still Thursday in Berlin
		for query, want := range map[string]string{
			"cinema=LUX":                              "2031-03-21 to 2031-03-27",
			"cinema=REGAL":                            "2031-03-24 to 2031-03-30",
			"cinema=LUX&week=2031-03-28":              "2031-03-28 to 2031-04-03",
			"cinema=LUX,REGAL&to=2031-03-28":          "2031-03-28 to 2031-03-28",
			"from=2032-01-01&to=2032-12-31":           "2032-01-01 to 2032-12-31",
			"from=2032-01-01&to=2033-01-01":           "at most 366 days",
			"from=2031-03-28&to=2031-03-27":           "is before the first",
			"from=28.3.2031":                          "is not a date",
			"from=0031-03-28":                         "is not a date",
			"week=2031-03-28&to=2031-03-28":           "not both",
			"cinema=LUX&cinema=REGAL&week=2031-03-28": "weeks begin on different days",
			"cinema=LUX,1":                            "there is no cinema 1",
			"cinema=%3F":                              "nothing has the id",
			"by=seat":                                 `not by "seat"`,
		} {
			values, _ := url.ParseQuery(strings.NewReplacer("LUX", c.lux.ID.String(), "REGAL", c.regal.ID.String()).Replace(query))
			var report reports.OccupancyReport
			q, err := reports.ParseQuery(values)
			if err == nil {
				report, err = c.Reports.Occupancy(c.Context(), anybody, q)
			}
			got := report.From.String() + " to " + report.To.String()
			if err != nil {
				got = err.Error()
			}
			if !strings.Contains(got, want) {
				c.Errorf("%s: got %q, want %q", query, got, want)
			}
		}
	})
}

func TestACallerSeesOnlyItsOwnCinemas(t *testing.T) {
	onEach(t, func(c *chain) {
		c.Cancel(c.sell(sunday, seats("A1")))
		c.sell(inPune, seats("A1"))
		local, q := access.APIKey("local", access.Only(c.regal.ID)), c.days("03-27", "04-03")
		for _, caller := range []access.Caller{local, access.Program().For("patron")} {
			if _, err := c.Reports.Takings(c.Context(), caller, q); !errors.Is(err, fault.Forbidden) {
				c.Errorf("%+v got %v", caller, err)
			}
		}
		q.Cinemas = nil
		takings, takingsErr := c.Reports.Takings(c.Context(), local, q)
		refunds, err := c.Reports.Refunds(c.Context(), local, q)
		c.Must(errors.Join(takingsErr, err))
		c.Equal("the takings", takings.Totals, []reports.Takings{{Currency: "INR", Payments: 1, Received: 20000, Total: 20000}})
		c.Equal("the refunds", refunds.Items, "[]")
	})
}

func TestSalesGoOnBesideAReportAndDoNotChangeIt(t *testing.T) {
	onEach(t, func(c *chain) {
		ctx := c.Context()
		c.sell(friday, seats("A1"))
		c.Must(reportstore.New(c.Store).Read(ctx, func(tx reportstore.Tx) error {
			shows, err := tx.Shows(ctx, c.lux, c.Now(), c.Now().AddDate(0, 0, 7))
			c.Must(err)
			c.sell(friday, seats("A2"))
			sold, err := tx.TicketSales(ctx, shows)
			c.Equal("the tickets in the snapshot", sold[c.shows[friday]].Total().Sold, 1)
			return err
		}))
	})
}
