package fakepay

// Books are the service's own record, in Usher's minor units.
type Books struct {
	Received      int64 // captured, whatever became of it afterwards
	Refunded      int64 // in refunds that are paid
	RefundPending int64
	Disputed      int64 // in disputes that are open or lost
	Pages         int
	OpenPages     int
}

// Books returns those of one attempt.
func (f *Fake) Books(attempt string) (books Books) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range f.byAttempt[attempt] {
		f.enter(&books, p)
	}
	return books
}

// AllBooks returns those of every attempt, by its id.
func (f *Fake) AllBooks() map[string]Books {
	f.mu.Lock()
	defer f.mu.Unlock()
	all := make(map[string]Books, len(f.byAttempt))
	for _, p := range f.pages {
		books := all[p.attempt]
		f.enter(&books, p)
		all[p.attempt] = books
	}
	return all
}

// Totals adds up the books of all attempts, whatever their currencies.
func (f *Fake) Totals() (books Books) {
	f.mu.Lock()
	defer f.mu.Unlock()
	for _, p := range f.pages {
		f.enter(&books, p)
	}
	return books
}

func (f *Fake) enter(books *Books, p *page) {
	books.Pages++
	if f.page(p.id).status == open {
		books.OpenPages++
	}
	for _, t := range p.tries {
		if t.status == paid {
			books.Received += f.toUsher(p, t.amount)
		}
		books.Disputed += f.toUsher(p, t.disputed())
		for _, r := range t.refunds {
			if r.status == paid {
				books.Refunded += f.toUsher(p, r.amount)
			}
			if r.status == pending {
				books.RefundPending += f.toUsher(p, r.amount)
			}
		}
	}
}

func (f *Fake) toUsher(p *page, amount int64) int64 {
	ours, theirs := f.service.scale(p.currency)
	return amount * ours / theirs
}

func (f *Fake) toService(p *page, amount int64) int64 {
	ours, theirs := f.service.scale(p.currency)
	return amount * theirs / ours
}
