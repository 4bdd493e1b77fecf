package i18n

import (
	"fmt"
	"io/fs"
	"log/slog"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// ownName is the message by which a catalogue names its language.
var ownName = Message("English|this language's own name for itself")

// Install reads an operator's catalogues, which are named for their languages, as in "nl.toml".
// Each adds a language or rewords one. After an error nothing has changed.
func Install(folder fs.FS) error {
	files, err := fs.ReadDir(folder, ".")
	if err != nil {
		return err
	}
	languages, ids := slices.Clone(All()), everyMessage()
	// A language comes before its regions, which build on it.
	slices.SortStableFunc(files, func(a, b fs.DirEntry) int { return len(a.Name()) - len(b.Name()) })
	for _, file := range files {
		name := strings.ToLower(file.Name())
		if strings.HasPrefix(name, ".") || !strings.HasSuffix(strings.TrimSuffix(name, ".txt"), ".toml") {
			continue
		}
		l, err := readLanguage(folder, file.Name(), languages, ids)
		if err != nil {
			return fmt.Errorf("%s: %w", file.Name(), err)
		}
		if i := slices.IndexFunc(languages, func(known *Language) bool { return known.Tag == l.Tag }); i >= 0 {
			languages[i] = l
		} else {
			languages = append(languages, l)
		}
	}
	installed.Store(&languages)
	return nil
}

func readLanguage(folder fs.FS, name string, known []*Language, ids [2]catalogue) (*Language, error) {
	stem, _, _ := strings.Cut(name, ".")
	tag, err := language.Parse(stem)
	if err != nil {
		return nil, fmt.Errorf(`name the file for its language, as in "nl.toml" or "pt-BR.toml": %w`, err)
	}
	file, err := fs.ReadFile(folder, name)
	if err != nil {
		return nil, err
	}
	own, err := parseCatalogue(file)
	if err != nil {
		return nil, err
	}
	whole := maps.Clone(own)
	l := newLanguage(tag, tag.String(), func() catalogue { return whole })
	base := Match(known, l.Tag)
	if base != nil && base.Tag == l.Tag {
		l.Name = base.Name
	}
	if name := ownName.In(l); name != ownName.String() {
		l.Name = name
	}
	if base != nil {
		l.Office = base.Office
		maps.Copy(whole, base.catalogue())
		maps.Copy(whole, own)
	}
	for _, id := range slices.Sorted(maps.Keys(own)) {
		_, common := ids[0][id]
		_, office := ids[1][id]
		l.Office = l.Office || office
		if !common && !office { // no error, or an upgrade that drops a message would stop the server
			slog.Warn("a catalogue has a message that Usher does not: compare it with `usher messages`", "file", name, "message", id)
		}
	}
	return l, nil
}
