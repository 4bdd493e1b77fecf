package fakepay

import "net/http"

// Modes serves the live and the test mode of an account at one address, as the services do. Neither knows the other's pages.
func Modes(live, test *Fake) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if test.service.authorized(r) {
			test.ServeHTTP(w, r)
		} else {
			live.ServeHTTP(w, r)
		}
	})
}

func (f *Fake) byMode(live, test string) string {
	if f.testMode {
		return test
	}
	return live
}
