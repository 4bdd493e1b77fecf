package sms_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/notify"
	"github.com/usher-cinema/usher/notify/sms"
)

// fakeTwilio gives every request the same answer, and passes on its form.
func fakeTwilio(t *testing.T, from string, status int, reply string) (*sms.Observer, <-chan url.Values) {
	t.Helper()
	forms := make(chan url.Values, 4)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sid, token, _ := r.BasicAuth()
		if r.ParseForm() != nil || r.URL.Path != "/2010-04-01/Accounts/AC123/Messages.json" || sid != "AC123" || token != "hunter2" {
			t.Errorf("got %s %s from %s", r.Method, r.URL, sid)
		}
		forms <- r.PostForm
		w.WriteHeader(status)
		fmt.Fprint(w, reply)
	}))
	t.Cleanup(server.Close)
	o, err := sms.New(sms.Config{AccountSID: "AC123", AuthToken: "hunter2", From: from, BaseURL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return o, forms
}

func TestConfirmation(t *testing.T) {
	const body = "Example Picture House: You are booked for Metropolis (Thu 24 Jul, 19:30), seats F7, F8. " +
		"View your tickets: https://example.com/tickets/private-token"
	for field, from := range map[string]string{"From": "+447700900001", "MessagingServiceSid": "MG" + strings.Repeat("0a", 16)} {
		o, forms := fakeTwilio(t, from, http.StatusCreated, `{"status": "queued"}`)
		if err := o.Observe(t.Context(), testkit.ConfirmedNotice()); err != nil {
			t.Fatal(err)
		}
		want := url.Values{"To": {"+447700900123"}, field: {from}, "Body": {body}}
		if got := <-forms; got.Encode() != want.Encode() {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestAnOfferIsNotDeliveredLate(t *testing.T) {
	o, forms := fakeTwilio(t, "Rex", http.StatusCreated, "{}")
	n := testkit.ConfirmedNotice()
	n.Event.Type, n.Booking.Status = booking.EventWaitlistOffered, booking.Pending
	if err := o.Observe(t.Context(), n); err != nil {
		t.Fatal(err)
	}
	if got := <-forms; got.Get("ValidityPeriod") != "600" || !strings.Contains(got.Get("Body"), "seats F7, F8") {
		t.Errorf("got %v for an offer of ten minutes", got)
	}
}

func TestNothingIsSentWithoutCause(t *testing.T) {
	o, forms := fakeTwilio(t, "Rex", http.StatusCreated, "{}")
	noNumber, cancelledSince := testkit.ConfirmedNotice(), testkit.ConfirmedNotice()
	noNumber.Booking.Phone, cancelledSince.Booking.Status = "", booking.Cancelled
	for _, n := range []notify.Notice{noNumber, cancelledSince} {
		if err := o.Observe(t.Context(), n); err != nil || len(forms) != 0 {
			t.Errorf("got %d messages and the error %v", len(forms), err)
		}
	}
}

func TestRefusals(t *testing.T) {
	for _, c := range []struct {
		status int
		reply  string
		final  bool
	}{
		{400, `{"code": 21211, "message": "+447700900123 is not a valid number"}`, true},
		{400, `{"code": 21265}`, true},
		{400, `{"code": 21266}`, true},
		{400, `{"code": 21610}`, true},
		{400, `{"code": 21635}`, true},
		{400, `{"code": 21608, "message": "+447700900123 is unverified"}`, false},
		{401, `{"code": 20003}`, false},
		{429, `{"code": 20429}`, false},
		{502, `<html>`, false},
	} {
		o, _ := fakeTwilio(t, "Rex", c.status, c.reply)
		err := o.Observe(t.Context(), testkit.ConfirmedNotice())
		if err == nil || errors.Is(err, notify.ErrUndeliverable) != c.final || strings.Contains(err.Error(), "900123") {
			t.Errorf("%s: got %v, want an error without the number and with final = %t", c.reply, err, c.final)
		}
	}
}

func TestBadConfiguration(t *testing.T) {
	for _, c := range []sms.Config{
		{AccountSID: "AC123", AuthToken: "hunter2"},
		{AccountSID: "AC123", AuthToken: "hunter2", From: "Rex", BaseURL: "https://u:hunter2@example.com"},
	} {
		if _, err := sms.New(c); err == nil || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%+v: got %v", c, err)
		}
	}
}
