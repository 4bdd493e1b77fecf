package fakepay

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
)

// triesWithin lists, oldest first, the tries between two Unix times.
func (f *Fake) triesWithin(from, to int64) []*try {
	all := slices.SortedFunc(maps.Values(f.tries), func(a, b *try) int {
		return cmp.Or(a.created.Compare(b.created), cmp.Compare(a.id, b.id))
	})
	return slices.DeleteFunc(all, func(t *try) bool { return t.created.Unix() < from || t.created.Unix() > to })
}

func (s stripe) listCharges(r *http.Request, _ []byte) reply {
	query := r.URL.Query()
	tries := s.triesWithin(number(query, "created[gte]"), number(query, "created[lte]"))
	return ok(stripeList(tries, query, func(t *try) object { return stripeCharge(t, "") }))
}

func (s stripe) getCharge(r *http.Request, _ []byte) reply {
	if t := s.tries[r.PathValue("id")]; t != nil {
		return ok(stripeCharge(t, ""))
	}
	return s.problem(http.StatusNotFound)
}

func (s stripe) findSessions(r *http.Request, _ []byte) reply {
	query := r.URL.Query()
	pages := slices.DeleteFunc(slices.Collect(maps.Values(s.pages)), func(p *page) bool { return intentID(p) != query.Get("payment_intent") })
	return ok(stripeList(pages, query, func(p *page) object { return s.session(p, "") }))
}

func (s stripe) listLineItems(r *http.Request, _ []byte) reply {
	p := s.page(r.PathValue("id"))
	if p == nil {
		return s.problem(http.StatusNotFound)
	}
	return ok(object{"object": "list", "has_more": false, "data": []object{{"id": "li_1", "object": "item", "description": p.description}}})
}

func (z razorpay) listAllPayments(r *http.Request, _ []byte) reply {
	query := r.URL.Query()
	return razorpayPage(z.triesWithin(number(query, "from"), number(query, "to")), r, razorpayPayment)
}
