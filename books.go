package usher

import (
	"context"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// The reports have the members that the API documents. Each has a method Export(io.Writer, format), which takes [CSV] or [XLSX].
type (
	// Journal is the ledger in double entry. Its method WriteLedger(io.Writer) writes hledger's format.
	Journal = reports.JournalReport
	// JournalEntry has postings that add up to zero.
	JournalEntry = reports.JournalEntry
	// Posting has an Account, its Code, and an Amount that is positive for a debit.
	Posting = reports.Posting
	// DayReport has a sheet for each cinema: takings, tax, voids, tickets and drawers.
	DayReport = reports.DayReport
	// TakingsReport has the money that moved, by cinema, business day and way of paying.
	TakingsReport = reports.TakingsReport
	// OccupancyReport says how full the shows are.
	OccupancyReport = reports.OccupancyReport
	// DistributorReport has the valid tickets by film, day, screen and type, and the rental that is due.
	DistributorReport = reports.DistributorReport
	// TaxReport has what was paid for, by kind of line and rate.
	TaxReport = reports.TaxReport
	// RefundsReport has the refunds that fell due, and whether they were paid.
	RefundsReport = reports.RefundsReport
	// BookingsReport has the bookings that have or once had tickets, with their buyers.
	BookingsReport = reports.BookingsReport
	// Grouping is what each row of an OccupancyReport is for.
	Grouping = reports.Grouping
	// ProductsReport has the add-ons that were sold, and the spend for each head.
	ProductsReport = reports.ProductsReport
)

// The formats that a report is exported in.
const (
	CSV  = sheet.CSV
	XLSX = sheet.XLSX
)

// The groupings.
const (
	ByShow   = reports.ByShow
	ByMovie  = reports.ByMovie
	ByScreen = reports.ByScreen
	ByDay    = reports.ByDay
)

// Period is what a report covers.
type Period struct {
	// From and To are business days, both included, of which only the dates count. Either alone is that day. Default: this week.
	From, To time.Time
	// Cinemas default to all.
	Cinemas []catalog.ID
	// Movie narrows the reports that go by shows to one film, and Distributor narrows [Usher.Rentals] to the films of one.
	Movie       catalog.ID
	Distributor string
}

func (p Period) query(by reports.Grouping) reports.Query {
	return reports.Query{
		Cinemas: p.Cinemas, From: reports.DateOf(p.From), To: reports.DateOf(p.To), Movie: p.Movie, Distributor: p.Distributor, By: by,
	}
}

// Journal has an entry for each cinema and business day. Its codes are those in [catalog.Policies.Accounts].
func (u *Usher) Journal(ctx context.Context, p Period) (Journal, error) {
	return u.app.Reports.Journal(ctx, access.Program(), p.query(reports.ByDay))
}

// JournalBySale is Journal with an entry for each sale, refund and other step of an order.
func (u *Usher) JournalBySale(ctx context.Context, p Period) (Journal, error) {
	return u.app.Reports.Journal(ctx, access.Program(), p.query(reports.BySale))
}

// DaySheets close one business day, or with the zero time today, at some cinemas or at all.
func (u *Usher) DaySheets(ctx context.Context, day time.Time, cinemas ...catalog.ID) (DayReport, error) {
	return u.app.Reports.Day(ctx, access.Program(), Period{From: day, Cinemas: cinemas}.query(""))
}

// ProductsSold counts an add-on on the day of its sale, and takes it off on that of its cancellation.
func (u *Usher) ProductsSold(ctx context.Context, p Period) (ProductsReport, error) {
	return u.app.Reports.Products(ctx, access.Program(), p.query(""))
}

// Takings counts money on the day on which it moved.
func (u *Usher) Takings(ctx context.Context, p Period) (TakingsReport, error) {
	return u.app.Reports.Takings(ctx, access.Program(), p.query(""))
}

// Occupancy goes by the business day of the show.
func (u *Usher) Occupancy(ctx context.Context, p Period, by Grouping) (OccupancyReport, error) {
	return u.app.Reports.Occupancy(ctx, access.Program(), p.query(by))
}

// Rentals is the distributor's return, which goes by the business day of the show.
func (u *Usher) Rentals(ctx context.Context, p Period) (DistributorReport, error) {
	return u.app.Reports.Distributor(ctx, access.Program(), p.query(""))
}

// TaxCollected goes by the day on which money moved, so a period that has ended never changes.
func (u *Usher) TaxCollected(ctx context.Context, p Period) (TaxReport, error) {
	return u.app.Reports.Tax(ctx, access.Program(), p.query(""))
}

// RefundsOwed goes by the day on which each fell due.
func (u *Usher) RefundsOwed(ctx context.Context, p Period) (RefundsReport, error) {
	return u.app.Reports.Refunds(ctx, access.Program(), p.query(""))
}

// BookingsSold goes by the business day of the show.
func (u *Usher) BookingsSold(ctx context.Context, p Period) (BookingsReport, error) {
	return u.app.Reports.Bookings(ctx, access.Program(), p.query(""))
}
