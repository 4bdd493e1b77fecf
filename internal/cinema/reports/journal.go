package reports

import (
	"cmp"
	"context"
	"io"
	"slices"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/core/access"
	"github.com/usher-cinema/usher/internal/core/money"
	"github.com/usher-cinema/usher/internal/store/reportstore"
	"github.com/usher-cinema/usher/internal/store/sqldb"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// BySale gives the journal an entry for each time that an order's money changes, in place of one for each day.
const BySale Grouping = "sale"

// JournalReport is the ledger in double entry, oldest first.
type JournalReport struct {
	Scope
	By     Grouping       `json:"by" enum:"day,sale"`
	Items  []JournalEntry `json:"items"`
	Totals []AccountTotal `json:"totals" doc:"What these days do to each account, at all of the cinemas together"`
}

// JournalEntry is a cinema's business day, or one step of an order, in one currency. Its postings add up to zero.
type JournalEntry struct {
	Place
	Day         DayNumber  `json:"day"`
	At          time.Time  `json:"at,omitzero" doc:"By sale only"`
	Order       booking.ID `json:"order,omitzero" doc:"By sale only, and absent for gift cards that were issued or imported"`
	Description string     `json:"description"`
	Currency    string     `json:"currency"`
	Postings    []Posting  `json:"postings"`
}

// Posting is a debit or a credit.
type Posting struct {
	Account string `json:"account" doc:"Usher's name for it, such as income:tickets:7%"`
	Code    string `json:"code,omitempty" doc:"From the cinema's accounts"`
	Amount  int64  `json:"amount" doc:"Positive for a debit, and negative for a credit"`
}

// Debit is the amount if that is positive, and otherwise zero.
func (p Posting) Debit() int64 { return max(0, p.Amount) }

// Credit is the size of the amount if that is negative, and otherwise zero.
func (p Posting) Credit() int64 { return max(0, -p.Amount) }

// AccountTotal adds up the postings to an account.
type AccountTotal struct {
	Currency string `json:"currency"`
	Posting
}

func (t AccountTotal) plus(f AccountTotal) AccountTotal {
	t.Amount += f.Amount
	return t
}

func (t AccountTotal) compare(o AccountTotal) int {
	return cmp.Or(cmp.Compare(t.Currency, o.Currency), accountOrder(t.Account, o.Account), cmp.Compare(t.Code, o.Code))
}

func (e JournalEntry) compare(o JournalEntry) int {
	return cmp.Or(cmp.Compare(e.Day, o.Day), e.order(o.Place), e.At.Compare(o.At),
		cmp.Compare(e.Order.Show, o.Order.Show), cmp.Compare(e.Order.Number, o.Order.Number), cmp.Compare(e.Currency, o.Currency))
}

// Journal goes by the day on which the ledger has each entry, so the amounts of a day that is over never change.
func (s *Service) Journal(ctx context.Context, c access.Caller, q Query) (JournalReport, error) {
	j := journal{JournalReport{By: cmp.Or(q.By, ByDay), Items: []JournalEntry{}}, sumsByLabel[AccountTotal]{}, map[cinemaAccount]Posting{}}
	if j.By != ByDay && j.By != BySale {
		return j.JournalReport, fault.New(fault.Invalid, "the journal goes by day or by sale, and not by %.20q", q.By)
	}
	scope, err := s.read(ctx, c, q, func(ctx context.Context, r snapshot) error {
		if j.By == BySale {
			return r.saleBooks(ctx, j.add)
		}
		return r.books(ctx, j.add)
	})
	slices.SortFunc(j.Items, JournalEntry.compare)
	j.Scope, j.Totals = scope, j.totals.rows()
	return j.JournalReport, err
}

// saleBooks is books with one for each step of an order.
func (r snapshot) saleBooks(ctx context.Context, each func(*catalog.Cinema, DayNumber, *reportstore.Book) error) error {
	cinemas := r.cinemasByID()
	daysAtOnce := max(1, 100/max(1, len(cinemas))) // a busy cinema has a thousand books a day
	read := func(day DayNumber) ([]*reportstore.Book, error) {
		return r.SaleBooks(ctx, r.ids(), day.Date(), MaxRows+1)
	}
	return sqldb.InOrder(ctx, r, r.days(), daysAtOnce, read, func(day DayNumber, books []*reportstore.Book) error {
		err := checkRows(len(books))
		for i := 0; i < len(books) && err == nil; i++ {
			err = each(cinemas[books[i].Cinema], day, books[i])
		}
		return err
	})
}

// journal is a report being made.
type journal struct {
	JournalReport
	totals sumsByLabel[AccountTotal]
	// accounts has each with its code. Entries share its text.
	accounts map[cinemaAccount]Posting
}

type cinemaAccount struct {
	cinema  catalog.ID
	account string
}

func (j *journal) add(cinema *catalog.Cinema, day DayNumber, b *reportstore.Book) error {
	for currency, list := range postingsOf(b) {
		if len(list) == 0 {
			continue
		}
		for i, p := range list {
			account := j.account(cinema, p.Account)
			j.totals.add(AccountTotal{currency, account}, AccountTotal{Posting: p})
			list[i].Account, list[i].Code = account.Account, account.Code
		}
		entry := JournalEntry{Place: placeOf(cinema), Day: day, Description: "Business day", Currency: currency, Postings: list}
		if j.By == BySale {
			entry.At, entry.Order, entry.Description = b.At.In(cinema.Zone), b.Order, describe(b)
		}
		j.Items = append(j.Items, entry)
	}
	return checkRows(len(j.Items))
}

func (j *journal) account(cinema *catalog.Cinema, name string) Posting {
	key := cinemaAccount{cinema.ID, name}
	account, known := j.accounts[key]
	if !known {
		account = Posting{Account: name, Code: cinema.Accounts.Of(name)}
		j.accounts[key] = account
	}
	return account
}

// descriptions are by a movement's type or a memo's kind. Of those that a book has, the first applies.
var descriptions = []struct {
	movement booking.EventType
	memo     money.MemoKind
	text     string
}{
	{movement: booking.EventCarried, text: "Exchange"},
	{movement: booking.EventConfirmed, text: "Sale"},
	{movement: booking.EventOrderConfirmed, text: "Sale"},
	{movement: booking.EventPaymentReceived, text: "Part payment"},
	{movement: booking.EventPaymentUnused, text: "Payment that bought nothing"},
	{movement: booking.EventPaymentCorrected, text: "Invoice paid or tender corrected"},
	{movement: booking.EventPaymentDisputed, text: "Dispute"},
	{movement: booking.EventRefundPaid, text: "Refund paid"},
	{movement: booking.EventRefundFailed, text: "Refund failed"},
	{memo: money.CardsIssued, text: "Gift card issued"},
	{memo: money.CardsImported, text: "Gift cards imported"},
	{memo: money.CardsElsewhere, text: "Gift card used at another cinema"},
	{memo: money.SaleRefunds, text: "Refund owed"},
	{memo: money.CardRefunds, text: "Refund owed"},
	{memo: money.UnusedRefunds, text: "Refund owed"},
}

func describe(b *reportstore.Book) string {
	for _, d := range descriptions {
		if slices.ContainsFunc(b.Movements, func(m reportstore.Movement) bool { return m.Type == d.movement }) ||
			slices.ContainsFunc(b.Memos, func(m money.Memo) bool { return m.Kind == d.memo }) {
			return d.text
		}
	}
	return "Cancellation"
}

// Export implements [Report], with a row for each posting. Those of one entry have the same number.
func (r JournalReport) Export(w io.Writer, format sheet.Format) error {
	out := sheet.NewWriter(w, format, "Cinema", "City", "Entry", "Date", "Description", "Order", "Account", "Code", "Currency", "Debit", "Credit")
	for i, e := range r.Items {
		for _, p := range e.Postings {
			debit, credit := sheet.Amount(p.Debit(), e.Currency), sheet.Amount(p.Credit(), e.Currency)
			err := out.Row(sheet.Text(e.Cinema), sheet.Text(e.City), sheet.Number(i+1), sheet.Date(e.Day.Date()), sheet.Text(e.Description),
				sheet.Text(e.reference()), sheet.Text(p.Account), sheet.Text(p.Code), sheet.Text(e.Currency), debit, credit)
			if err != nil {
				return err
			}
		}
	}
	return out.Close()
}

// reference is the order's id, if there is one.
func (e JournalEntry) reference() string {
	if e.Order == (booking.ID{}) {
		return ""
	}
	return e.Order.String()
}
