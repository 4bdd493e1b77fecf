package names

import (
	"golang.org/x/text/language"

	"github.com/usher-cinema/usher/fault"
)

const maxTagLength = 35

// ParseLanguage gives a tag such as "de-AT" its usual spelling. It may be empty, and need be no language that Usher has.
func ParseLanguage(typed string) (string, error) {
	if typed == "" {
		return "", nil
	}
	if len(typed) <= maxTagLength {
		if tag, err := language.Parse(typed); err == nil {
			return tag.String(), nil
		}
	}
	return "", fault.New(fault.Invalid, "the language must be a tag such as de or pt-BR, not %.40q", typed)
}
