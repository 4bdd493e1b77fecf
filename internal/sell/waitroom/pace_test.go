package waitroom_test

import (
	"testing"
	"time"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/payment"
	"github.com/usher-cinema/usher/payment/razorpay"
)

func TestARoomAdmitsNoFasterThanItsSlowestProviderServes(t *testing.T) {
	slow, err := razorpay.New(razorpay.Config{KeyID: "rzp_live_1", KeySecret: "secret", BaseURL: "http://127.0.0.1"})
	if err != nil {
		t.Fatal(err)
	}
	onBoth(t, queuedNow, app.Config{Providers: map[string]payment.Provider{"bank": unusedProvider{}, "razorpay": slow}}, func(w *world) {
		buyers := w.line("b", 8)
		w.wantAdmitted(buyers, 2)
		w.after(time.Second)
		w.wantAdmitted(buyers, 4)
	})
}
