// Package brand keeps the shop's name, colour, logo and posters in the database, where every server finds them.
package brand

import (
	"context"
	"regexp"
	"strings"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/store/imagestore"
	"github.com/usher-cinema/usher/internal/text/names"
)

const (
	nameSetting, colourSetting = "brand/name", "brand/colour"
	languagesSetting           = "brand/languages"
	maxNameLength              = 100
	// cacheFor is how long a change takes to reach the other servers.
	cacheFor = time.Second
)

var colourPattern = regexp.MustCompile(`^#[0-9a-f]{6}$`)

// Settings are how the shop looks. What is empty is left to the shop's default.
type Settings struct {
	Name string `json:"name"`
	// Colour is #rrggbb.
	Colour string `json:"colour" doc:"#rrggbb, or empty for the default"`
	// Languages has the tags of those that buyers may choose, and is empty for all.
	Languages catalog.Names `json:"languages,omitempty" doc:"The tags of those that buyers may choose. Absent for all"`
	// HasLogo and LogoTag follow the logo, and Set ignores them.
	HasLogo bool   `json:"has_logo"`
	LogoTag string `json:"-"`
	// Texts has the content of each of the [Texts]. Set ignores it too.
	Texts [len(Texts)]string `json:"-"`
}

// Service reads and changes the brand.
type Service struct {
	catalogStore catalogstore.Queries
	imageStore   imagestore.Queries
	store        *store.Store
	now          func() time.Time
	cached       atomic.Pointer[cachedSettings]
}

type cachedSettings struct {
	Settings
	at time.Time
}

// New returns the brand of a store.
func New(st *store.Store, now func() time.Time) *Service {
	return &Service{catalogStore: catalogstore.New(st), imageStore: imagestore.New(st), store: st, now: now}
}

// Get returns the settings, which may lag a second behind a change on another server.
func (s *Service) Get(ctx context.Context) (Settings, error) {
	old, r := s.cached.Load(), cachedSettings{at: s.now()}
	if old != nil && r.at.Sub(old.at).Abs() < cacheFor {
		return old.Settings, nil
	}
	names := []string{nameSetting, colourSetting, languagesSetting}
	for _, text := range Texts {
		names = append(names, text.setting())
	}
	stored, err := s.store.Settings(ctx, names...)
	if err == nil {
		r.LogoTag, err = s.imageStore.ImageTag(ctx, logoImage)
	}
	if err != nil {
		return Settings{}, err
	}
	r.Name, r.Colour, r.HasLogo = stored[nameSetting], stored[colourSetting], r.LogoTag != ""
	r.Languages = catalog.Names(stored[languagesSetting])
	for i, text := range Texts {
		r.Texts[i] = stored[text.setting()]
	}
	s.cached.CompareAndSwap(old, &r) // fails if a change came meanwhile
	return r.Settings, nil
}

// Set replaces the name and the colour.
func (s *Service) Set(ctx context.Context, to Settings) error {
	return s.Change(ctx, Change{Name: &to.Name, Colour: &to.Colour})
}

// Change names the settings to replace, and leaves nil those that stay.
type Change struct {
	Name      *string        `json:"name,omitempty" doc:"Empty for the default"`
	Colour    *string        `json:"colour,omitempty" doc:"#rrggbb, or empty for the default"`
	Languages *catalog.Names `json:"languages,omitempty" doc:"The tags of those that buyers may choose. Empty for all"`
}

// Change stores all of a change or, if any of it is not valid, none.
func (s *Service) Change(ctx context.Context, c Change) error {
	values := map[string]string{}
	if c.Name != nil {
		values[nameSetting] = strings.TrimSpace(*c.Name)
	}
	if c.Colour != nil {
		values[colourSetting] = strings.ToLower(*c.Colour)
	}
	if c.Languages != nil {
		tags, err := knownLanguages(*c.Languages)
		if err != nil {
			return err
		}
		values[languagesSetting] = string(tags)
	}
	if err := names.CheckText("the name", values[nameSetting], maxNameLength); err != nil {
		return err
	}
	if colour := values[colourSetting]; colour != "" && !colourPattern.MatchString(colour) {
		return fault.New(fault.Invalid, "the colour must be like #b3261e, and %.20q is not", *c.Colour)
	}
	defer s.invalidateCache()
	return s.store.PutSettings(ctx, values)
}

func (s *Service) invalidateCache() { s.cached.Store(&cachedSettings{}) }
