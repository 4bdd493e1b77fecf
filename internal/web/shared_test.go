package web

import (
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

func TestACrowdAtOneAddressSharesOnePage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var made atomic.Int64
		finish := make(chan struct{})
		handle := coalesced(func(c *Call) error {
			made.Add(1)
			<-finish
			return c.Send("text/plain", []byte(c.URL.RawQuery))
		})
		visit := func(query string) {
			got := httptest.NewRecorder()
			err := handle(&Call{site: &Site{app: &app.App{}}, Request: httptest.NewRequest(http.MethodGet, "/?"+query, nil), W: got, Language: i18n.Source, response: new(bufferedResponse)})
			if err != nil || got.Body.String() != query || got.Header().Get("Content-Type") != "text/plain" {
				t.Errorf("%s got %q with %v, %v", query, got.Body, got.Header(), err)
			}
		}
		for _, query := range []string{"a", "a", "a", "b"} {
			go visit(query)
		}
		synctest.Wait()
		close(finish)
		synctest.Wait()
		visit("a")
		if made.Load() != 3 {
			t.Errorf("%d pages were made, want one for each address and one for the latecomer", made.Load())
		}
	})
}
