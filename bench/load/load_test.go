package load

import (
	"bufio"
	"bytes"
	"encoding/base64"
	"io"
	"net"
	"net/http"
	"net/smtp"
	"regexp"
	"slices"
	"testing"
)

func TestEachWaveAsksForEveryPairOfItsShowsOncePerRival(t *testing.T) {
	for _, crowd := range []Crowd{{ShowsAtOnce: 50, Rivals: 1}, {ShowsAtOnce: 1, Rivals: 20}} {
		pairs := crowd.ShowsAtOnce * 200
		attempts := pairs * crowd.Rivals
		wishes := crowd.wishes(crowd.Shows(2*attempts + 1))
		if len(wishes) != 3*attempts {
			t.Fatalf("%+v: %d attempts, want three waves of %d", crowd, len(wishes), attempts)
		}
		for wave, wishes := range slices.Collect(slices.Chunk(wishes, attempts)) {
			if slices.IsSorted(wishes) {
				t.Errorf("%+v: wave %d is not shuffled", crowd, wave)
			}
			for i, pair := range slices.Sorted(slices.Values(wishes)) {
				if want := wave*pairs + i/crowd.Rivals; int(pair) != want {
					t.Fatalf("%+v: wave %d asks for pair %d in place of %d", crowd, wave, pair, want)
				}
			}
		}
	}
}

func TestAPurchaseHoldsAndPaysTheTotalUnderFreshKeys(t *testing.T) {
	var sent bytes.Buffer
	sale, client := purchases(&sent)
	for attempt := range pairsPerShow {
		if err := sale.buy(client, attempt); err != nil {
			t.Fatal(err)
		}
	}
	want := []*regexp.Regexp{
		regexp.MustCompile(`^/v1/shows/s1/bookings {"seats":\["[A-T]\d+","[A-T]\d+"]}$`),
		regexp.MustCompile(`^/v1/bookings/b7/confirm {"payment":{"id":"\w{32}","status":"success","amount":84000}}$`),
	}
	requests, seen := bufio.NewReader(&sent), map[string]bool{}
	for i := range 2 * pairsPerShow {
		request, err := http.ReadRequest(requests)
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(request.Body)
		key := request.Header.Get("Idempotency-Key")
		if err != nil || !want[i%2].MatchString(request.URL.Path+" "+string(body)) || seen[key] || seen[string(body)] {
			t.Fatalf("request %d is wrong or repeats another: %s %s with key %q (%v)", i, request.URL, body, key, err)
		}
		seen[key], seen[string(body)] = true, true
	}
}

func TestAPurchaseAllocatesNothing(t *testing.T) {
	sale, client := purchases(io.Discard)
	allocations := testing.AllocsPerRun(100, func() {
		if err := sale.buy(client, 0); err != nil {
			t.Fatal(err)
		}
	})
	if allocations > 0 {
		t.Errorf("%v allocations", allocations)
	}
}

const pairsPerShow = SeatsPerShow / 2

func purchases(sent io.Writer) (*Sale, *Client) {
	sale := NewSale(Crowd{ShowsAtOnce: 1, Rivals: 1, Pays: true}, Server{}, []string{"s1"})
	return sale, &Client{conn: &obliging{sent: sent}}
}

// obliging is a connection that grants every hold and payment, and answers a few bytes at a time.
type obliging struct {
	net.Conn
	sent   io.Writer
	unread string
}

func (o *obliging) Write(request []byte) (int, error) {
	o.unread = "HTTP/1.1 201 Created\r\nContent-Length: 25\r\n\r\n" + `{"id":"b7","total":84000}`
	if bytes.Contains(request, []byte("/confirm")) {
		o.unread = "HTTP/1.1 200 OK\r\nContent-Length: 22\r\n\r\n" + `{"status":"confirmed"}`
	}
	return o.sent.Write(request)
}

func (o *obliging) Read(into []byte) (int, error) {
	if o.unread == "" {
		return 0, io.EOF
	}
	n := copy(into[:7], o.unread)
	o.unread = o.unread[n:]
	return n, nil
}

func TestAChunkedAnswerIsJoinedAndLeavesNothingUnread(t *testing.T) {
	conn := &obliging{unread: "HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\n\r\n5\r\nA\r\nB \r\nb\r\nand C and D\r\n0\r\n\r\n"}
	status, body, err := (&Client{conn: conn}).receive()
	if status != http.StatusOK || string(body) != "A\r\nB and C and D" || err != nil || conn.unread != "" {
		t.Errorf("got %d %q, %v, and left %q", status, body, err, conn.unread)
	}
}

func TestOnlyOneMailWithAPDFCompletesASale(t *testing.T) {
	outside, err := OpenOutside()
	if err != nil {
		t.Fatal(err)
	}
	send := func(to, body string) {
		if err := smtp.SendMail(outside.smtp.Addr().String(), nil, "a@example.com", []string{to}, []byte("Subject: a\r\n\r\n"+body)); err != nil {
			t.Fatal(err)
		}
	}
	with, without := outside.mail.expect("with@example.com"), outside.mail.expect("without@example.com")
	send("with@example.com", base64.StdEncoding.EncodeToString([]byte("%PDF-1.4")))
	send("without@example.com", "Enjoy the film")
	if with, without, rest := <-with, <-without, outside.mail.check(); with != nil || without == nil || rest != nil {
		t.Errorf("with a PDF: %v, without: %v, and in all: %v", with, without, rest)
	}
	send("with@example.com", "Again")
	if outside.Close() == nil {
		t.Error("a second mail passed")
	}
}
