package outbox

import (
	"context"

	"github.com/usher-cinema/usher/catalog"
)

// knownShows is how many shows are kept for their next notices.
const knownShows = 128

// knownShow is a show as the catalog has had it since a version of its head.
type knownShow struct {
	*catalog.Show
	revised int64
}

// show reads only the head of one that the catalog has not changed, and returns a copy that shares its lists.
func (o *Outbox) show(ctx context.Context, id catalog.ID) (_ *catalog.Show, cancelled bool, err error) {
	revised, cancelled, err := o.showStore.Standing(ctx, id)
	if err != nil {
		return nil, false, err
	}
	known, found := o.shows.Get(id)
	// A cinema's new settings do not revise its past shows.
	if !found || known.revised != revised || known.Start.Before(o.now()) {
		known.Show, err = o.showStore.Show(ctx, id)
		if err != nil {
			return nil, false, err
		}
		o.shows.Add(id, knownShow{known.Show, revised})
	}
	show := *known.Show
	show.Cinema = new(*show.Cinema)
	return &show, cancelled, nil
}
