package payments_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/reports"
	"github.com/usher-cinema/usher/internal/sell/sales"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

const invoiced = 60_10

// leaveDebts leaves a card frozen, another cancelled but not paid back, and an invoice unpaid.
func (r *run) leaveDebts() {
	testkit.Get(r.office.GiftCards.FreezeAccount(r.Context(), staff, r.sellCard().GiftCards[0].Code, true))
	testkit.Get(r.office.Sales.CancelOrder(r.Context(), cashier, r.sellCard().ID, booking.OrderCancellation{}))
	snack := &booking.OrderRequest{AddOns: map[string]int64{"Samosa": 1}, Name: new("School")}
	onInvoice := sales.Tendered{Method: booking.Invoice, Amount: invoiced, Balance: invoiced}
	testkit.Get(r.office.Sales.Sell(r.Context(), cashier, r.office.Cinema, snack, onInvoice))
}

// checkJournal has hledger add the journal up: by day, from the stored sums, and by sale, from the ledger's entries.
func (r *run) checkJournal() {
	r.office.Must(r.office.Reports.SumPastDays(r.Context()))
	today := reports.DateOf(time.Now())
	q := reports.Query{From: today - 3, To: today + 30}
	tax := testkit.Get(r.office.Reports.Tax(r.Context(), staff, q))
	r.checkDocuments(q, tax)
	want := r.balances(tax)
	for _, q.By = range []reports.Grouping{reports.ByDay, reports.BySale} {
		journal := testkit.Get(r.office.Reports.Journal(r.Context(), staff, q))
		r.Run("hledger by "+string(q.By), func(t *testing.T) {
			got := testdb.Hledger(t, journal.WriteLedger)
			t.Logf("%d entries: %v", len(journal.Items), got)
			compareBalances(t, got, want)
		})
	}
}

// balances are what the accounts should have, by all that is not the journal.
func (r *run) balances(tax reports.TaxReport) map[string]int64 {
	cards := testkit.Get(r.office.GiftCards.Liability(r.Context(), staff))[0]
	want := map[string]int64{
		catalog.TendersAccount + ":cash": r.cash, catalog.InvoicesAccount: invoiced,
		catalog.GiftCardsAccount: -cards.Owed, cardsForNothing: cards.Issued,
	}
	for name, account := range r.accounts {
		books := account.Totals()
		want[catalog.TendersAccount+":"+name] = books.Received - books.Refunded - books.Disputed
		want[catalog.RefundsOwedAccount] -= books.RefundPending
	}
	for _, amount := range r.owedByHand() {
		want[catalog.RefundsOwedAccount] -= amount
	}
	income := map[booking.LineKind]string{
		booking.TicketLine: catalog.TicketsAccount, booking.AddOnLine: catalog.ProductsAccount,
		booking.FeeLine: catalog.FeesAccount, booking.MembershipLine: catalog.MembershipsAccount,
	}
	for _, t := range tax.Items {
		if t.Kind != reports.NoSale {
			want[fmt.Sprint(income[t.ExactKind()], ":", t.Rate, "%")] -= t.Net
		}
	}
	for _, part := range tax.Parts {
		want[taxAccount(part.Name, part.Rate)] -= part.Tax
	}
	for _, rate := range []catalog.Percent{2.5, 9} {
		if want[taxAccount("SGST", rate)] == 0 {
			r.Errorf("no ticket is in the band of %v%%", rate)
		}
	}
	return want
}

func taxAccount(name string, rate catalog.Percent) string {
	return strings.Replace(fmt.Sprint(catalog.TaxAccount, ":", name, ":", rate, "%"), "::", ":", 1)
}

// cardsForNothing stands for the two accounts that the gift-card report adds together.
const cardsForNothing = "cards issued or imported"

func compareBalances(t *testing.T, inHledger, want map[string]int64) {
	got := map[string]int64{}
	for account, amount := range inHledger {
		account = strings.TrimPrefix(account, "INR ")
		switch account {
		case catalog.CardsIssuedAccount, catalog.CardsImportedAccount:
			got[cardsForNothing] += amount
		case catalog.RefundsPendingAccount, catalog.NoSaleAccount: // together they follow from the rest, since hledger has the books balance
		default:
			got[account] = amount
		}
	}
	accounts := maps.Clone(got)
	maps.Copy(accounts, want)
	for _, account := range slices.Sorted(maps.Keys(accounts)) {
		if got[account] != want[account] {
			t.Errorf("hledger has %d in %s, and not %d", got[account], account, want[account])
		}
	}
}

// checkDocuments adds up the invoices and credit notes, whose numbers must run from 1.
func (r *run) checkDocuments(q reports.Query, tax reports.TaxReport) {
	got, want, last := map[string]int64{}, map[string]int64{}, map[string]int64{}
	for _, d := range testkit.Get(r.office.Reports.Documents(r.Context(), staff, q)).Items {
		if d.Serial != last[d.Series]+1 {
			r.Errorf("the document %s follows the serial %d", d.Number, last[d.Series])
		}
		last[d.Series] = d.Serial
		r.count("a document is of the kind "+string(d.Kind), 1)
		for _, line := range d.Lines {
			got[string(line.Kind)] += d.Sign() * line.Total
		}
		for _, part := range d.Taxes {
			got[part.Label()] += d.Sign() * part.Amount
		}
	}
	for _, t := range tax.Items {
		want[string(t.ExactKind())] += t.Gross
	}
	delete(want, string(reports.NoSale))
	for _, part := range tax.Parts {
		want[booking.TaxPart{Name: part.Name, Rate: part.Rate}.Label()] += part.Tax
	}
	want[string(booking.GiftCardLine)] = testkit.Get(r.office.Reports.Takings(r.Context(), staff, q)).Totals[0].GiftCardsSold
	r.office.Equal("the sums of the documents", got, want)
}
