package programme

import (
	"context"
	"crypto/rand"
	"io"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

// randomCodeLength is 60 bits, in characters among which no 0 or 1 can be taken for a letter.
const randomCodeLength = 12

// makeCodes gives a coupon the codes that it is to have beyond those that it had. Was is zero for a new one.
func (d *draft) makeCodes(was, is catalog.Coupon) {
	made := 0
	for _, codes := range d.writes.Codes {
		made += len(codes)
	}
	refuse := func(message string, args ...any) {
		d.problems = append(d.problems, catalog.NewProblem("coupon "+is.Code, "codes", message, args...))
	}
	switch {
	case is.Codes == was.Codes:
	case was.Code != "" && was.Codes == 0:
		refuse("codes cannot be given to a coupon that is one code; add a batch under another name")
	case is.Codes < was.Codes:
		refuse("codes cannot go below the %d that are made, which may have been given out; withdraw the batch to end them", was.Codes)
	case made+is.Codes-was.Codes > catalog.MaxBatchCodes:
		refuse("codes would come to more than %d at once; add the batches one by one", catalog.MaxBatchCodes)
	default:
		if d.writes.Codes == nil {
			d.writes.Codes = map[string][]catalog.BatchCode{}
		}
		for number := was.Codes + 1; number <= is.Codes; number++ {
			code := catalog.BatchCode{Number: number, Code: is.Code + "-" + rand.Text()[:randomCodeLength]}
			d.writes.Codes[is.Code] = append(d.writes.Codes[is.Code], code)
		}
	}
}

// BatchCodes lists all the codes of a batch, which is named in any letter case.
func (s *Service) BatchCodes(ctx context.Context, batch string) ([]catalog.BatchCode, error) {
	coupon, err := s.Coupon(ctx, batch)
	if err != nil {
		return nil, err
	}
	if coupon.Codes == 0 {
		return nil, fault.New(fault.NotFound, "the coupon %s is one code, and not a batch", coupon.Code)
	}
	return s.catalogStore.BatchCodes(ctx, coupon.Code)
}

// WriteCodes writes a batch's codes as a spreadsheet.
func WriteCodes(to io.Writer, format sheet.Format, codes []catalog.BatchCode) error {
	w := sheet.NewWriter(to, format, "number", "code", "used")
	for _, code := range codes {
		used := "no"
		if code.Used {
			used = "yes"
		}
		if err := w.Row(sheet.Number(code.Number), sheet.Text(code.Code), sheet.Text(used)); err != nil {
			return err
		}
	}
	return w.Close()
}
