package i18n

import (
	"iter"
	"regexp"
	"strconv"
)

const quoted = `("(?:[^"\\]|\\.)*")`

var scriptCall = regexp.MustCompile(`\b(?:t\(|plural\([^"]*` + quoted + `,)\s*` + quoted)

// InScript yields the messages that browser code gives to t and plural: a plural's singular or "", and the id.
func InScript(source []byte) iter.Seq2[string, string] {
	return func(yield func(one, id string) bool) {
		for _, call := range scriptCall.FindAllSubmatch(source, -1) {
			one, _ := strconv.Unquote(string(call[1]))
			id, _ := strconv.Unquote(string(call[2]))
			if !yield(one, id) {
				return
			}
		}
	}
}

// Wording returns the catalogue's text for a message, or its plural forms by CLDR category, or nil.
func (l *Language) Wording(id string) any {
	entry, found := l.catalogue()[id]
	switch {
	case !found:
		return nil
	case entry.forms != nil:
		return entry.forms
	}
	return entry.other
}
