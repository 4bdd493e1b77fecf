package programme

import (
	"context"
	"slices"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/names"
)

// noteUnusedTaxClasses warns of a misspelt class, which would leave a movie's tickets with the ordinary tax without a word.
func (d *draft) noteUnusedTaxClasses(ctx context.Context, releases ...catalog.Release) error {
	if !slices.ContainsFunc(releases, func(r catalog.Release) bool { return r.TaxClass != "" }) {
		return nil
	}
	cinemas, err := d.tx.Cinemas.WithTaxClasses(ctx)
	for _, written := range d.writes.Cinemas {
		cinemas = append(cinemas, &written.Cinema)
	}
	for _, release := range releases {
		class := names.Tidy(release.TaxClass)
		if class != "" && !slices.ContainsFunc(cinemas, func(c *catalog.Cinema) bool { return c.HasTaxClass(class) }) {
			d.noteAt(release.Source, "no cinema has the tax class %q yet, so %q is taxed as other films are", class, release.Title)
		}
	}
	return err
}
