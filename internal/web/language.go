package web

import (
	"cmp"
	"net/http"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

func (s *Site) languageOf(r *http.Request) *i18n.Language {
	all := i18n.All()
	return cmp.Or(i18n.Match(all, r.URL.Query().Get("lang")), i18n.Match(all, r.Header.Get("Accept-Language")), all[0])
}
