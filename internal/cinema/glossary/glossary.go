// Package glossary gives languages the cinemas' translations of their own words, which package programme stores.
package glossary

import (
	"context"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/catalogstore"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// cacheFor is how long a change takes to reach the other servers.
const cacheFor = time.Second

// Service keeps in memory the translations of each language that is asked for.
type Service struct {
	store        *store.Store
	catalogStore catalogstore.Queries
	now          func() time.Time
	edits        func() int64
	glossaries   sync.Map // by *i18n.Language, both without and with the translations
}

// New returns the service for a store. Edits counts this server's changes to the catalog.
func New(st *store.Store, now func() time.Time, edits func() int64) *Service {
	return &Service{store: st, catalogStore: catalogstore.New(st), now: now, edits: edits}
}

type glossary struct {
	// language stays the same value through changes, since pages are prepared once for each.
	language *i18n.Language
	current  atomic.Pointer[snapshot]
	reading  sync.Mutex
}

type snapshot struct {
	// texts has the translations by their originals in lower case.
	texts     map[string]string
	version   string
	edits     int64
	checkedAt time.Time
}

// With returns a language that has the translations. If the database fails, it has those that were last read.
func (s *Service) With(ctx context.Context, l *i18n.Language) *i18n.Language {
	g := s.glossaryOf(l)
	if s.stale(g.current.Load()) {
		s.refresh(ctx, g)
	}
	if len(g.current.Load().texts) == 0 {
		return l
	}
	return g.language
}

// Version changes whenever the translations of a language that With has returned do.
func (s *Service) Version(l *i18n.Language) string {
	if g, known := s.glossaries.Load(l); known {
		return g.(*glossary).current.Load().version
	}
	return ""
}

func (s *Service) glossaryOf(l *i18n.Language) *glossary {
	found, known := s.glossaries.Load(l)
	if !known {
		g := &glossary{}
		g.current.Store(&snapshot{})
		g.language = l.WithOwn(func(text string) string { return g.current.Load().texts[strings.ToLower(text)] })
		s.glossaries.Store(g.language, g)
		found, _ = s.glossaries.LoadOrStore(l, g)
	}
	return found.(*glossary)
}

func (s *Service) stale(last *snapshot) bool {
	return last.edits != s.edits() || s.now().Sub(last.checkedAt).Abs() >= cacheFor
}

func (s *Service) refresh(ctx context.Context, g *glossary) {
	g.reading.Lock()
	defer g.reading.Unlock()
	fresh := *g.current.Load()
	if !s.stale(&fresh) {
		return
	}
	fresh.edits = s.edits()
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cacheFor) // others wait for it
	defer cancel()
	version, err := s.store.Setting(ctx, catalogstore.TranslationsSetting)
	if err == nil && version != fresh.version {
		if texts, err := s.read(ctx, g.language.Tag); err == nil {
			fresh.texts, fresh.version = texts, version
		}
	}
	fresh.checkedAt = s.now()
	g.current.Store(&fresh)
}

// read gives a region's language, such as "de-CH", the translations into "de" as well.
func (s *Service) read(ctx context.Context, tag string) (map[string]string, error) {
	tags := []string{tag}
	if base, _, regional := strings.Cut(tag, "-"); regional {
		tags = []string{base, tag}
	}
	texts := map[string]string{}
	for _, tag := range tags {
		translations, err := s.Translations(ctx, tag)
		if err != nil {
			return nil, err
		}
		for _, t := range translations {
			texts[strings.ToLower(t.Original)] = t.Text
		}
	}
	return texts, nil
}

// Translations lists those into a language, by their originals.
func (s *Service) Translations(ctx context.Context, language string) ([]catalog.Translation, error) {
	if err := (catalog.Translation{Language: language, Original: language}).Check().Err(); err != nil {
		return nil, err
	}
	return s.catalogStore.Translations(ctx, catalog.Translation{Language: language}.Tidy().Language)
}
