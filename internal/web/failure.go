package web

import (
	"errors"
	"net/http"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/text/display"
)

var failurePage = NewPage(templates, "failure.html")

// ReportError logs err and returns its Status. It says in the answer when to try again, where that is known.
func (c *Call) ReportError(err error) int {
	SetRetryAfter(c.W.Header(), err)
	status := Status(err)
	c.site.app.Requests.Failed(c.W, c.Request, status, err)
	return status
}

// Explain returns the status of a page that shows a problem beside its form, and the Message for it. The problem may be nil.
func (c *Call) Explain(problem error) (status int, message string) {
	if problem == nil {
		return http.StatusOK, ""
	}
	return c.ReportError(problem), Message(problem)
}

// Message is what a visitor is told of err. The text of an error without a code is not for them.
func Message(err error) string {
	e, ok := errors.AsType[*fault.Error](err)
	switch {
	case !ok:
		return "Something went wrong on our side. Please try again in a moment."
	case e.Code == fault.OutcomeUnknown:
		return "We could not tell whether that went through. It is safe to try again."
	}
	return display.Label(e.Message) + "."
}

// Messages is Message, with one for each problem where there are several.
func Messages(err error) []string {
	problems, several := errors.AsType[catalog.Problems](err)
	if !several {
		return []string{Message(err)}
	}
	return problems.Lines()
}

// Refused reports whether err is an answer that belongs beside the form that caused it, and no fault of the server.
func Refused(err error) bool {
	return fault.CodeOf(err) != "" && !errors.Is(err, fault.NotFound)
}

func (c *Call) fail(err error) {
	status := c.ReportError(err)
	view := struct{ Heading, Text string }{"That did not work", Message(err)}
	switch status {
	case http.StatusNotFound:
		view.Heading = "Nothing showing here"
		view.Text = "This page does not exist. If you followed a link to your tickets, check that it is complete."
	case http.StatusTooManyRequests:
		view.Heading = "Please wait a little"
	}
	if warning := c.site.warnings[c.Pattern]; warning != "" && status != http.StatusInternalServerError {
		view.Text += " " + warning
	}
	c.W.Header().Set("Cache-Control", "no-store")
	if c.Render(status, failurePage, view) != nil {
		http.Error(c.W, view.Text, status)
	}
}
