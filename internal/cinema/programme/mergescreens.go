package programme

import (
	"context"

	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
	"github.com/usher-cinema/usher/internal/text/names"
)

// screenImport is what an import records about a screen.
type screenImport struct {
	Name string                   `json:"name"`
	Plan catalogstore.PlanSummary `json:"plan"`
}

func (s screenImport) values() values { return values{"name": s.Name, "plan": s.Plan.Digest} }

// screenRecords has the keys of a screen's last import: by its name there, and then by its id if it is stored.
func (s *site) screenRecords(name string) []string {
	keys := []string{recordKey("screen called", s.cinema.ID, names.Key(name))}
	if screen := s.screenNamed(names.Key(name)); screen != nil {
		keys = append(keys, recordKey("screen", screen.ID))
	}
	return keys
}

// screenNamed finds a screen by the key of its name, or else of a former one.
func (s *site) screenNamed(key string) *ScreenRecord {
	if id, renamed := s.formerScreens[key]; renamed && s.screens[key] == nil {
		return s.screen(id)
	}
	return s.screens[key]
}

// importScreens merges a venue's screens with the stored ones.
func (d *draft) importScreens(ctx context.Context, s *site, given []screenInput) error {
	// A venue that has a screen under both its names means two screens.
	described := map[*ScreenRecord]bool{}
	for _, in := range given {
		described[s.screens[names.Key(in.name)]] = true
	}
	var keys []string
	for _, in := range given {
		key := names.Key(in.name)
		screen := s.screenNamed(key)
		if screen != s.screens[key] && described[screen] {
			delete(s.formerScreens, key)
			continue // the record under that name is the other's
		}
		described[screen], keys = true, append(keys, s.screenRecords(in.name)...)
	}
	if err := d.loadRecords(ctx, keys...); err != nil {
		return err
	}
	for _, in := range given {
		if s.stored != nil && d.merging() && s.screenNamed(names.Key(in.name)) == nil {
			d.refuseLookalikeScreen(s, in.name, described)
		}
		if merged, wanted := d.mergeScreen(s, in); wanted {
			d.compareScreen(s, merged)
		}
		if d.merging() {
			d.record(screenImport{in.name, in.plan.PlanSummary}, s.screenRecords(in.name)...)
		}
	}
	return nil
}

// refuseLookalikeScreen refuses a new screen that differs only by accents or punctuation from one that the venue lacks.
func (d *draft) refuseLookalikeScreen(s *site, name string, described map[*ScreenRecord]bool) {
	for _, screen := range s.stored.Screens {
		if !described[screen] && names.Unaccented(screen.Name) == names.Unaccented(name) {
			d.problems.Add(s.source, "the screen %q is much like %q; write that instead, or give both", name, screen.Name)
		}
	}
}

func (d *draft) mergeScreen(s *site, in screenInput) (merged screenInput, wanted bool) {
	screen, last := s.screenNamed(names.Key(in.name)), screenImport{Name: in.name}
	unsure, known := d.lastImport(&last, s.screenRecords(in.name)...)
	if screen != nil && names.Key(screen.Name) != names.Key(in.name) {
		d.noteAt(s.source, "%s: the screen %q is now called %q", s.cinema.Name, in.name, screen.Name)
		in.name, last.Name = screen.Name, screen.Name
	}
	v := versions{
		source: s.source, name: i18n.Message("%s, screen %s", s.cinema.Name, in.name),
		last: last.values(), given: screenImport{in.name, in.plan.PlanSummary}.values(), unsure: unsure,
	}
	switch {
	case !d.merging():
		return in, true
	case screen == nil:
		return in, !known || !d.staysRemoved(v)
	}
	v.stored = screenImport{screen.Name, screen.Plan.PlanSummary}.values()
	inputOf := func(t values) screenInput {
		if t["plan"] == screen.Plan.Digest {
			return screenInput{t["name"].(string), *screen.Plan}
		}
		return screenInput{t["name"].(string), in.plan}
	}
	t, _ := d.merge(v, func(t values) differences { return screenChanges(screen, inputOf(t)) })
	return inputOf(t), true
}
