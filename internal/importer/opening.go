package importer

import "github.com/usher-cinema/usher/catalog"

// release reads a [[movie]].
func (r *reader) release(t *table) catalog.Release {
	release := catalog.Release{Title: t.text("title"), Source: t.source("")}
	release.Opening = r.readOpening(t.text(onSaleColumn), t.text(roomColumn), t.refuse)
	t.adopt(release.Check())
	return release
}

// readOpening reads the two values that a movie and a programme's row share. Either may be empty.
func (r *reader) readOpening(onSale, waitingRoom string, refuse func(key, format string, args ...any)) (o catalog.Opening) {
	if onSale != "" {
		var err error
		if o.OnSale, err = parseStart(map[string]string{startColumn: onSale}, r.opts); err != nil {
			refuse(onSaleColumn, "%v", err)
		}
	}
	if yes, ok := parseAnswer(waitingRoom); ok {
		o.WaitingRoom = &yes
	} else if waitingRoom != "" {
		refuse(roomColumn, "must be true or false, or yes or no, not %.40q", waitingRoom)
	}
	return o
}
