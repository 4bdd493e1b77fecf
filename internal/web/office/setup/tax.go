package setup

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/amounts"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

func taxIncluded(name string, label i18n.Text, v *catalog.Venue) *field {
	options, chosen := []option{{"yes", i18n.Message("Include tax|prices do")}, {"no", i18n.Message("Are before tax|prices are")}}, "yes"
	if v.AddsTax() {
		chosen = "no"
	}
	return choice(name, label, options, chosen, func(answer string) { v.TaxIncluded = new(answer == "yes") })
}

// taxLabel rewords a label for a cinema that adds tax to its prices.
func taxLabel(v *catalog.Venue, included, added i18n.Text) i18n.Text {
	if v.AddsTax() {
		return added
	}
	return included
}

// taxCells are for the tax of an add-on or a membership.
func taxCells(rate *catalog.Percent, class, code *string, v *catalog.Venue) []*field {
	return []*field{
		percent("tax", taxLabel(v, i18n.Message("Tax included"), i18n.Message("Tax added")), rate),
		taxClass("tax_class", i18n.Message("Or a tax class"), class, v), text("tax_code", i18n.Message("Tax code"), code),
	}
}

func taxClass(name string, label i18n.Text, class *string, v *catalog.Venue) *field {
	var known []string
	for _, c := range v.TaxClasses {
		known = append(known, c.Name)
	}
	return oneOf(name, label, class, distinct(known))
}

func taxBandCells(b *catalog.TaxBand, v *catalog.Venue) []*field {
	return []*field{
		money("up_to", i18n.Message("Paid up to"), &b.UpTo, &v.Currency, v.Locale).placeholder("Any"),
		taxParts("parts", i18n.Message("Parts and rates"), &b.Parts).required().example("CGST 9; SGST 9"),
		date("from", i18n.Message("From the date"), &b.From),
	}
}

// noTax is typed for a band without parts.
const noTax = "none"

// taxParts is a table in one input, as "CGST 9; SGST 9".
func taxParts(name string, label i18n.Text, value *map[string]catalog.Percent) *field {
	var entries []string
	for _, part := range slices.Sorted(maps.Keys(*value)) {
		rate := writeNumber(float64((*value)[part]))
		if unclearName.MatchString(part) {
			part += ":"
		}
		entries = append(entries, part+" "+rate)
	}
	if entries == nil && *value != nil {
		entries = []string{noTax}
	}
	return &field{Name: name, Label: label, Kind: "text", Value: strings.Join(entries, "; "), set: func(typed string) (err error) {
		*value, err = parseTaxParts(typed)
		return err
	}}
}

var (
	// betweenParts leaves a decimal comma alone.
	betweenParts = regexp.MustCompile(`[;+]|, |,\b(\pL)`)
	taxPart      = regexp.MustCompile(`^(\pL(?:[^%]*?[^%:=@ -])??)([ :=@]*)(\d[\d.,]*) ?%?$`)
	// unclearName needs a colon after it, since it may have swallowed a rate, as in "CGST 9 / SGST 9" or "VAT .5".
	unclearName = regexp.MustCompile(`\d| \.$`)
)

func parseTaxParts(typed string) (map[string]catalog.Percent, error) {
	parts := map[string]catalog.Percent{}
	if strings.EqualFold(typed, noTax) {
		return parts, nil
	}
	for entry := range strings.SplitSeq(strings.Trim(betweenParts.ReplaceAllString(typed, ";$1"), "; "), ";") {
		found := taxPart.FindStringSubmatch(names.Tidy(entry))
		if found == nil || unclearName.MatchString(found[1]) && strings.TrimSpace(found[2]) == "" {
			return nil, fault.New(fault.Invalid, "must be like “CGST 9; SGST 9”, “VAT 20” or “%s”, not %.40q", noTax, typed)
		}
		if _, twice := parts[found[1]]; twice {
			return nil, fault.New(fault.Invalid, "%.40q is there twice", found[1])
		}
		rate, err := amounts.ParsePercent(found[3])
		if err != nil {
			return nil, err
		}
		parts[found[1]] = catalog.Percent(rate)
	}
	return parts, nil
}
