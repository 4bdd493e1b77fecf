package setup

import (
	"strconv"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

func sellerFields(label i18n.Text, seller *catalog.Seller, v *catalog.Venue) []*field {
	usual := (&catalog.Cinema{Currency: v.Currency}).FirstMonth()
	months := []option{{"0", i18n.Message("As usual: %s", monthName(usual))}}
	for month := time.January; month <= time.December; month++ {
		months = append(months, option{strconv.Itoa(int(month)), monthName(month)})
	}
	return []*field{
		text("seller.name", label, &seller.Name),
		text("seller.tax_id", i18n.Message("Tax number"), &seller.TaxID).hint("Such as a GSTIN or a VAT number."),
		text("seller.invoice_prefix", i18n.Message("Numbers begin with"), &seller.InvoicePrefix).example("INV").
			hint("Up to five letters and digits. RG gives RG-31-1 in the year that begins in 2031."),
		choice("seller.year_start", i18n.Message("The financial year begins in"), months, strconv.Itoa(seller.YearStart), func(month string) {
			seller.YearStart, _ = strconv.Atoi(month) // it is one of the options
		}),
	}
}

func monthName(month time.Month) i18n.Text {
	return i18n.Time(time.Date(2000, month, 1, 0, 0, 0, 0, time.UTC), "January")
}
