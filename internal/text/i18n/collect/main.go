// Collect brings the shipped catalogues in step with the source. It adds each new message with an empty wording,
// and drops those that are no longer used.
package main

import (
	"fmt"
	"log"
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

func main() {
	found, err := collect(os.DirFS("../../.."))
	if err != nil {
		log.Fatal(err)
	}
	for _, problem := range found.problems {
		fmt.Println(problem)
	}
	for name, content := range found.catalogues() {
		if err := os.WriteFile(name, []byte(content), 0o644); err != nil {
			log.Fatal(err)
		}
	}
}

// catalogues returns what each shipped file should have, by its name.
func (c *collection) catalogues() map[string]string {
	files := map[string]string{}
	for _, l := range i18n.All()[1:] {
		files["catalogues/"+l.Tag+".toml"] = c.catalogue(l, false)
		if l.Office {
			files["catalogues/office/"+l.Tag+".toml"] = c.catalogue(l, true)
		}
	}
	return files
}

func (c *collection) catalogue(l *i18n.Language, office bool) string {
	var file strings.Builder
	file.WriteString("# Model-translated, and checked by no native speaker. See docs/languages.md.\n")
	for _, id := range slices.Sorted(maps.Keys(c.messages)) {
		if m := c.messages[id]; m.office == office {
			file.WriteString(l.Line(id, m.one != ""))
		}
	}
	return file.String()
}
