package names_test

import (
	"strings"
	"testing"

	"github.com/usher-cinema/usher/internal/text/names"
)

func TestAnAddressHasOneSpelling(t *testing.T) {
	for _, c := range []struct{ typed, stored, key string }{
		{" Ann@Example.com\n", "Ann@Example.com", "ann@example.com"},
		{"\u202aann@example.com\u202c\u200b", "ann@example.com", "ann@example.com"},
		{"Ann@BÜCHER.example", "Ann@bücher.example", "ann@xn--bcher-kva.example"},
		{"ann@bu\u0308cher.example", "ann@bücher.example", "ann@xn--bcher-kva.example"},
		{"ann@XN--BCHER-KVA.example", "ann@bücher.example", "ann@xn--bcher-kva.example"},
		{"ann@straße.example", "ann@straße.example", "ann@xn--strae-oqa.example"},
		{"ann@例え。テスト", "ann@例え.テスト", "ann@xn--r8jz45g.xn--zckzah"},
		{"jürgen@example.com", "jürgen@example.com", "jürgen@example.com"},
	} {
		stored, err := names.ParseEmail(c.typed)
		if key := names.EmailKey(stored); err != nil || stored != c.stored || key != c.key {
			t.Errorf("%+q is stored as %+q, %v, with the key %q", c.typed, stored, err, key)
		}
	}
	for _, typed := range []string{
		"", "ann", "ann@bücher", "Ann <ann@example.com>", "ann@xn--a.example", "ann@bü cher.example", "ann@bücher..example",
		"ann\xff@example.com", "ann@" + strings.Repeat("ü", 70) + ".example",
	} {
		if stored, err := names.ParseEmail(typed); err == nil {
			t.Errorf("%+q is taken for %+q", typed, stored)
		}
	}
}
