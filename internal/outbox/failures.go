package outbox

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"

	"github.com/usher-cinema/usher/booking"
	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
)

const failuresPerPage = 100

// Delivery is a job that has failed.
type Delivery struct {
	ID       string         `json:"id"`
	Receiver string         `json:"receiver" doc:"An observer, or payments/ACCOUNT for work with a provider"`
	Subject  string         `json:"subject" doc:"The id of the booking, show or payment"`
	Event    *booking.Event `json:"event,omitempty"`
	Failures int64          `json:"failures"`
	Error    string         `json:"error"`
	NextTry  time.Time      `json:"next_try_at,omitzero"`
}

// Failures lists the jobs with the status "given-up", or those that are "failing" and still tried.
func (o *Outbox) Failures(ctx context.Context, status, cursor string) (catalog.Page[Delivery], error) {
	page := catalog.Page[Delivery]{Items: []Delivery{}}
	after, ok := parseJobID(cursor)
	switch {
	case status != "given-up" && status != "failing":
		return page, fault.New(fault.Invalid, "status must be given-up or failing")
	case !ok && cursor != "":
		return page, fault.New(fault.Invalid, "the cursor is not one that this list gave")
	}
	jobs, err := o.store.ListFailedJobs(ctx, status == "given-up", after, failuresPerPage+1)
	if len(jobs) > failuresPerPage {
		jobs = jobs[:failuresPerPage]
		page.Next = jobID(jobs[failuresPerPage-1].JobKey)
	}
	for _, job := range jobs {
		d := Delivery{
			ID: jobID(job.JobKey), Receiver: job.Receiver, Subject: job.Subject,
			Failures: job.Failures, Error: job.LastError, NextTry: job.DueAt,
		}
		if job.Payload != "" && err == nil {
			err = json.Unmarshal([]byte(job.Payload), &d.Event)
		}
		page.Items = append(page.Items, d)
	}
	return page, err
}

// Retry makes a failed job due now.
func (o *Outbox) Retry(ctx context.Context, id string) error {
	key, found := parseJobID(id)
	if found {
		var err error
		if found, err = o.store.RetryJob(ctx, key, o.now()); err != nil {
			return err
		}
	}
	if !found {
		return fault.New(fault.NotFound, "no delivery with this id is waiting")
	}
	o.Wake(key.Receiver)
	return nil
}

func jobID(key store.JobKey) string {
	text, _ := json.Marshal(key) // strings and a number always encode
	return base64.RawURLEncoding.EncodeToString(text)
}

func parseJobID(id string) (key store.JobKey, ok bool) {
	text, err := base64.RawURLEncoding.DecodeString(id)
	return key, err == nil && json.Unmarshal(text, &key) == nil && !strings.Contains(key.Receiver+key.Subject, "\x00")
}
