package fakepay

import (
	"net/http"
	"slices"
	"time"
)

// A status is that of a page, a try, a refund or a dispute. Each service has its own words for them.
type status int

const (
	open       status = iota // a page or a dispute
	pending                  // a try or a refund
	authorized               // a try
	paid                     // a page, a try or a refund
	failed                   // a page, a try or a refund
	cancelled                // a page
	expired                  // a page
	won                      // a dispute
	lost                     // a dispute
)

// Amounts in the model are in the service's units, and currencies are upper case.
type page struct {
	id, url, attempt   string
	returnURL          string
	description, email string
	amount             int64
	currency           string
	notes, tryNotes    map[string]string
	created, expires   time.Time
	status             status
	tries              []*try
	late               *try // it brings money when the page is closed
	refusesRefunds     bool
}

type try struct {
	id        string
	page      *page
	amount    int64
	fee       int64 // the part of the amount that the buyer pays to the service
	created   time.Time
	status    status
	refunds   []*refund
	disputes  []*dispute
	announced bool // this is not its first status
}

type refund struct {
	id, receipt string
	try         *try
	amount      int64
	notes       map[string]string
	status      status
	announced   bool // this is not its first status
}

type dispute struct {
	id      string
	try     *try
	amount  int64
	created time.Time
	status  status
}

// A change is what a webhook reports: the last of its fields that is set has a new status.
type change struct {
	page    *page
	try     *try
	refund  *refund
	dispute *dispute
}

func (f *Fake) addPage(r *http.Request, p *page) {
	p.id, p.created = f.newID(f.service.idPrefix("page")), f.now()
	p.url = "http://" + r.Host + "/pay/" + p.id
	f.pages[p.id] = p
	f.byAttempt[p.attempt] = append(f.byAttempt[p.attempt], p)
}

// page finds one, and lets it expire if its time has come.
func (f *Fake) page(id string) *page {
	p := f.pages[id]
	if p != nil && !f.now().Before(p.expires) {
		f.closePage(p, expired)
	}
	return p
}

// closePage says whether the page could be closed. Either way, late money arrives now.
func (f *Fake) closePage(p *page, to status) bool {
	wasOpen := p.status == open && !f.isCompleted(p)
	if wasOpen {
		p.status = to
		f.announce(change{page: p})
	}
	if late := p.late; late != nil {
		f.setTry(late, paid)
	}
	return wasOpen
}

// isCompleted says that the buyer has finished with a page whose money is not certain yet.
// Only Stripe has that state: Razorpay's link stays open.
func (f *Fake) isCompleted(p *page) bool { return !f.service.approvesLate() && p.last(pending) != nil }

func (f *Fake) addTry(p *page, amount int64, s status) *try {
	t := &try{id: f.newID(f.service.idPrefix("try")), page: p, amount: amount, created: f.now()}
	p.tries, f.tries[t.id] = append(p.tries, t), t
	f.setTry(t, s)
	return t
}

func (f *Fake) setTry(t *try, s status) {
	t.status = s
	if t.page.late == t {
		t.page.late = nil
	}
	if s == paid && t.page.status == open {
		t.page.status = paid
	}
	f.announce(change{page: t.page, try: t})
	t.announced = true
}

func (p *page) last(s status) *try {
	for _, t := range slices.Backward(p.tries) {
		if t.status == s {
			return t
		}
	}
	return nil
}

func (p *page) firstPaid() *try {
	if i := slices.IndexFunc(p.tries, func(t *try) bool { return t.status == paid }); i >= 0 {
		return p.tries[i]
	}
	return nil
}

// refunded counts the refunds that are paid or pending.
func (t *try) refunded() (total int64) {
	for _, r := range t.refunds {
		if r.status != failed {
			total += r.amount
		}
	}
	return total
}

func (t *try) disputed() (total int64) {
	for _, d := range t.disputes {
		if d.status != won {
			total += d.amount
		}
	}
	return total
}

// A refusal is why a try cannot be refunded. Its text is Stripe's error code, where Stripe has one.
type refusal string

const (
	notRefundable   refusal = "charge_not_refundable"
	alreadyRefunded refusal = "charge_already_refunded"
	underDispute    refusal = "charge_disputed"
	tooMuch         refusal = "amount_too_large"
)

func (t *try) refusal(amount int64) refusal {
	switch left := t.amount - t.refunded(); {
	case t.status != paid || t.page.refusesRefunds:
		return notRefundable
	case t.disputed() > 0:
		return underDispute
	case left == 0:
		return alreadyRefunded
	case amount > left:
		return tooMuch
	default:
		return ""
	}
}

func (f *Fake) addRefund(r *refund) *refund {
	r.id, r.status = f.newID(f.service.idPrefix("refund")), paid
	if f.strikes("DelayRefund", f.faults.DelayRefund) {
		r.status, f.pending = pending, append(f.pending, r)
	}
	r.try.refunds = append(r.try.refunds, r)
	f.setRefund(r, r.status)
	return r
}

func (f *Fake) setRefund(r *refund, s status) {
	r.status = s
	f.announce(change{page: r.try.page, try: r.try, refund: r})
	r.announced = true
}

func (f *Fake) setDispute(d *dispute, s status) {
	d.status = s
	f.announce(change{page: d.try.page, try: d.try, dispute: d})
}
