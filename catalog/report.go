package catalog

import (
	"fmt"
	"strings"
	"time"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Report says what applying [Changes] did, or would do.
type Report struct {
	DryRun  bool  `json:"dry_run,omitempty" doc:"Nothing was stored"`
	Cinemas Tally `json:"cinemas"`
	Screens Tally `json:"screens"`
	Movies  Tally `json:"movies"`
	Shows   Tally `json:"shows"`
	Coupons Tally `json:"coupons"`
	// PriceLists and the tallies after it are left out of JSON where the changes have none.
	PriceLists   Tally `json:"price_lists,omitzero"`
	Distributors Tally `json:"distributors,omitzero"`
	Seasons      Tally `json:"seasons,omitzero"`
	Translations Tally `json:"translations,omitzero"`
	// Changes has a line for each thing that was there before and is now different.
	Changes []string `json:"changes,omitempty"`
	// Notes are worth reading but stop nothing, such as a film without a running time.
	Notes []string `json:"notes,omitempty"`
	// Wordings translates the Changes and the Notes for Usher's own pages.
	Wordings i18n.Wordings `json:"-"`
	// ShowIDs has the show of each screening, in their order. A dry run has none.
	ShowIDs []ID `json:"show_ids,omitempty" doc:"The show of each screening, in their order"`
	// NewMovies and NewShows say what a dry run would add. A misspelt title shows up among the first.
	NewMovies []string  `json:"new_movies,omitempty" doc:"In a dry run, the titles that would be added"`
	NewShows  []NewShow `json:"new_shows,omitempty" doc:"In a dry run, the first 500 of the shows that would be added"`
}

// NewShow is a show that a dry run would add.
type NewShow struct {
	Cinema   string    `json:"cinema"`
	Screen   string    `json:"screen"`
	Movie    string    `json:"movie"`
	StartsAt time.Time `json:"starts_at"`
	Minutes  int       `json:"minutes,omitempty"`
}

// Tally counts the things of one kind that the changes mention.
type Tally struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
}

// String is the summary that "usher import" prints, without a final newline.
func (r Report) String() string {
	var lines []string
	list := func(heading string, items []string) {
		if len(items) > 0 {
			lines = append(lines, heading+"\n  "+strings.Join(items, "\n  "))
		}
	}
	changed := false
	count := func(kind string, t Tally) {
		if t != (Tally{}) {
			lines = append(lines, fmt.Sprintf("%-8s %d added, %d updated, %d unchanged", kind, t.Added, t.Updated, t.Unchanged))
			changed = changed || t.Added+t.Updated > 0
		}
	}
	count("Cinemas:", r.Cinemas)
	count("Screens:", r.Screens)
	count("Movies:", r.Movies)
	count("Shows:", r.Shows)
	count("Coupons:", r.Coupons)
	count("Price lists:", r.PriceLists)
	count("Distributors:", r.Distributors)
	count("Seasons:", r.Seasons)
	count("Translations:", r.Translations)
	list("Changes:", r.Changes)
	list("Notes:", r.Notes)
	switch {
	case r.DryRun:
		lines = append(lines, "Dry run: nothing was stored.")
	case !changed:
		lines = append(lines, "Nothing changed.")
	}
	return strings.Join(lines, "\n")
}
