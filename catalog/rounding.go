package catalog

// Step is the smallest amount that is paid in a currency, in minor units. It is above 1 where the minor unit
// is out of use, and for three decimals, of which card networks take only two.
func Step(currencyCode string) int64 {
	switch currencyCode {
	case "BHD", "JOD", "KWD", "LYD", "OMR", "TND":
		return 10
	case "AFN", "ALL", "AMD", "COP", "CRC", "GYD", "HUF", "IDR", "IRR", "KPW", "LAK", "LBP",
		"MGA", "MMK", "MNT", "PKR", "RSD", "SOS", "SYP", "TWD", "TZS", "UZS", "YER":
		return 100
	case "IQD":
		return 1000
	}
	return 1
}

// Share returns a percentage of an amount, to the nearest [Step] of the cinema's currency. All of an amount is the amount itself.
func (c *Cinema) Share(p Percent, amount int64) int64 {
	if p == 100 {
		return amount
	}
	step := Step(c.Currency)
	return divide(amount*p.millionths(), million*step) * step
}

// Round returns an amount to the nearest [Step] of the cinema's currency.
func (c *Cinema) Round(amount int64) int64 {
	step := Step(c.Currency)
	return divide(amount, step) * step
}
