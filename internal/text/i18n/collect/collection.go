package main

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// message is one that the source uses.
type message struct {
	// one is a plural's singular.
	one string
	// office is set if only the office, beyond its counter and door, and programs ever see it.
	office bool
	file   string
}

type collection struct {
	messages map[string]message
	problems []string
}

var (
	skipped = []string{"bench", "test", "node_modules", "testdata", "testkit", "collect", "cmd", "dist"}
	// officeFiles matches where the messages are that buyers, the counter and the door never see.
	officeFiles = regexp.MustCompile(`^(internal/web/(office/[a-z]+/|api/|` +
		`assets/(plan|schedule|setup|reports|team|website|keys|overview|drafts|reseating))|` +
		`internal/(admin|app|core/settings|text/(sheet|plantext))/|catalog/|usher\.go|` +
		`internal/cinema/(importer|movein|moves|planedit|programme|reports|returns)/)`)
	butForAll = regexp.MustCompile(`^internal/(web/office/(counter|door)/|admin/brand/texts\.go)`)
)

// collect reads the messages in a checkout's Go code, templates and scripts.
func collect(checkout fs.FS) (*collection, error) {
	c := &collection{messages: map[string]message{}}
	code := newGoCode()
	err := fs.WalkDir(checkout, ".", func(name string, file fs.DirEntry, err error) error {
		if err == nil && file.IsDir() && (slices.Contains(skipped, file.Name()) || name != "." && file.Name()[0] == '.') {
			return fs.SkipDir
		}
		kind := path.Ext(name)
		if err != nil || !slices.Contains([]string{".go", ".html", ".js"}, kind) || strings.HasSuffix(name, "_test.go") {
			return err
		}
		source, err := fs.ReadFile(checkout, name)
		switch {
		case err != nil || strings.HasSuffix(name, ".min.js"):
			return err
		case kind == ".go":
			return code.parse(name, source)
		case kind == ".html":
			return c.readTemplate(name, string(source))
		}
		for one, id := range i18n.InScript(source) {
			c.add(name, one, id)
		}
		return nil
	})
	code.addTo(c)
	return c, err
}

var words = regexp.MustCompile(`\pL|\|`)

func (c *collection) add(file, one, id string) {
	if !words.MatchString(i18n.WithoutVerbs(id)) {
		return
	}
	m := message{one: one, office: officeFiles.MatchString(file) && !butForAll.MatchString(file), file: file}
	if earlier, known := c.messages[id]; known {
		if (earlier.one == "") != (one == "") {
			c.problems = append(c.problems, fmt.Sprintf("%s: %q is a plural in only one of this file and %s", file, id, earlier.file))
		}
		if m.office || !earlier.office {
			return
		}
	}
	c.messages[id] = m
}

// addCall adds the message of a call that gives it so many arguments.
func (c *collection) addCall(file, one, id string, arguments int) {
	c.add(file, one, id)
	if want := i18n.CountArguments(id); want != arguments {
		c.problems = append(c.problems, fmt.Sprintf("%s: %q takes %d arguments, and is given %d", file, id, want, arguments))
	}
}
