package outbox

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/store/jobstore"
	"github.com/usher-cinema/usher/notify"
)

const failuresPerPage = 100

// Failures lists the jobs with the status "given-up", or those that are "failing" and still tried.
func (o *Outbox) Failures(ctx context.Context, status, cursor string) (catalog.Page[notify.Delivery], error) {
	page := catalog.Page[notify.Delivery]{Items: []notify.Delivery{}}
	after, ok := parseJobID(cursor)
	switch {
	case status != "given-up" && status != "failing":
		return page, fault.New(fault.Invalid, "status must be given-up or failing")
	case !ok && cursor != "":
		return page, store.ErrCursor
	}
	jobs, err := o.jobStore.ListFailedJobs(ctx, status == "given-up", o.now(), after, failuresPerPage+1)
	jobs, page.Next = store.CutPage(jobs, failuresPerPage, func(job jobstore.Job) string { return jobID(job.JobKey) })
	for _, job := range jobs {
		d := notify.Delivery{
			ID: jobID(job.JobKey), Receiver: job.Receiver, Subject: job.Subject,
			Failures: job.Failures, NextTry: job.DueAt,
			Error: cmp.Or(job.LastError, "overdue: no server that runs this receiver has got to it"),
		}
		if job.Payload != "" && err == nil {
			err = json.Unmarshal([]byte(job.Payload), &d.Event)
		}
		page.Items = append(page.Items, d)
	}
	return page, err
}

// Retry makes a failed job due now, and enables its observer if that is disabled.
func (o *Outbox) Retry(ctx context.Context, id string) error {
	key, found := parseJobID(id)
	if found {
		err := o.Enable(ctx, key.Receiver)
		if err == nil {
			found, err = o.jobStore.RetryJob(ctx, key, o.now())
		}
		if err != nil {
			return err
		}
	}
	if !found {
		return fault.New(fault.NotFound, "no delivery with this id is waiting")
	}
	o.Wake(key.Receiver)
	return nil
}

func jobID(key jobstore.JobKey) string {
	text, _ := json.Marshal(key) // strings and a number always encode
	return base64.RawURLEncoding.EncodeToString(text)
}

func parseJobID(id string) (key jobstore.JobKey, ok bool) {
	text, err := base64.RawURLEncoding.DecodeString(id)
	return key, err == nil && json.Unmarshal(text, &key) == nil && !strings.Contains(key.Receiver+key.Subject, "\x00")
}
