package api

import (
	"errors"
	"slices"
	"testing"

	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/core/access"
)

func TestANewRouteIsClosedToAKeyWithoutRead(t *testing.T) {
	key := &keys.Scope{Rights: slices.DeleteFunc(slices.Clone(keys.Rights), func(r keys.Right) bool { return r == keys.Read })}
	for _, path := range []string{"/v1/bookings/{id}/notes", "/v1/refunds.csv", "/v1/catalog/movies/{id}/buyers", "/v1/coupons/{code}/uses"} {
		for _, right := range keys.Rights {
			r := route{Method: "GET", Path: path, ID: "somethingNew", Right: right}
			if _, err := r.admit(access.Program(), key, false); !errors.Is(err, access.ErrConfined) {
				t.Errorf("%s with the right %s: %v", path, right, err)
			}
		}
	}
}
