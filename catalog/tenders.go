package catalog

// Tenders are names of ways to pay.
type Tenders []string

// Amounts are sums of money, in minor units.
type Amounts []int64

// OrDefault returns the tenders of a cinema that has these.
func (t Tenders) OrDefault() Tenders {
	if len(t) == 0 {
		return Tenders{"cash", "card", "invoice"}
	}
	return t
}
