package i18n

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// Categories lists the CLDR plural categories that the language has for whole numbers. "other" is always the last.
func (l *Language) Categories() []string {
	used := map[string]bool{"other": true}
	for n := range 200 {
		used[l.category(n)] = true
	}
	return slices.DeleteFunc([]string{"zero", "one", "two", "few", "many", "other"}, func(name string) bool { return !used[name] })
}

// Line is a message's line in a catalogue. A wording that the language lacks is left empty.
func (l *Language) Line(id string, plural bool) string {
	entry := l.catalogue()[id]
	if !plural {
		return quote(id) + " = " + quote(entry.other) + "\n"
	}
	var forms []string
	for _, category := range l.Categories() {
		forms = append(forms, category+" = "+quote(entry.forms[category]))
	}
	return quote(id) + " = { " + strings.Join(forms, ", ") + " }\n"
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// quote writes a TOML string. Unlike strconv's, it leaves the joiners and marks of Indian and Arabic text as they are.
func quote(text string) string { return `"` + escapes.Replace(text) + `"` }

// Export returns a catalogue of every message for an operator to edit, with the wordings that the language has so far.
func Export(tag string) (string, error) {
	parsed, err := language.Parse(tag)
	if err != nil {
		return "", fmt.Errorf(`%q is not a language's tag, such as "nl" or "pt-BR"`, tag)
	}
	l := Match(All(), tag)
	if l == nil {
		l = newLanguage(parsed, tag, Source.catalogue)
	}
	var file strings.Builder
	for i, part := range everyMessage() {
		file.WriteString([]string{"# The shop, its messages, the counter and the door\n", "\n# The rest of the office\n"}[i])
		for _, id := range slices.Sorted(maps.Keys(part)) {
			file.WriteString(l.Line(id, part[id].forms != nil))
		}
	}
	return file.String(), nil
}
