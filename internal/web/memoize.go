package web

import (
	"strings"

	"github.com/usher-cinema/usher/internal/web/squeeze"
)

const maxMemoizedBytes = 1 << 20

// Memoize keeps the answers of a function that depends on nothing but its argument.
func Memoize(answer func(string) string) func(string) string {
	answers := &squeeze.Cache[string, string]{Limit: maxMemoizedBytes}
	return func(question string) string {
		known, found := answers.Get(question)
		if !found {
			question = strings.Clone(question) // or it might keep a larger text alive
			known = answer(question)
			answers.Put(question, known, len(question)+len(known))
		}
		return known
	}
}
