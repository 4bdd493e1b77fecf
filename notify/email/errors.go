package email

import (
	"errors"
	"fmt"
	"net/textproto"
	"strings"

	gomail "github.com/wneessen/go-mail"

	"github.com/usher-cinema/usher/notify"
)

const (
	replyBadGreeting    = 504 // Postfix's answer to a host name without a domain
	replySignInFirst    = 530
	replyBadCredentials = 535
	// statusCongested passes with time (RFC 3463). Gmail says it once the day's quota is spent.
	statusCongested = "5.4.5"
)

// explain makes an error fit for the log. It keeps a reply's codes
// and drops its words, in which servers repeat addresses and credentials.
func explain(err error) error {
	if failure, ok := errors.AsType[*gomail.SendError](err); ok {
		if failure.ErrorCode() == 0 {
			return fmt.Errorf("the connection to the mail server failed when %s", failure.Reason)
		}
		codes := strings.TrimSpace(fmt.Sprint(failure.ErrorCode(), " ", failure.EnhancedStatusCode()))
		err = fmt.Errorf("the mail server answered %s when %s", codes, failure.Reason)
		if isFinal(failure) {
			return fmt.Errorf("%w: %w", notify.ErrUndeliverable, err)
		}
		return err
	}
	if reply, ok := errors.AsType[*textproto.Error](err); ok {
		if reply.Code == replyBadCredentials {
			return fmt.Errorf("the mail server answered %d: check the user name and password", reply.Code)
		}
		return fmt.Errorf("the mail server answered %d when connecting and signing in", reply.Code)
	}
	return fmt.Errorf("talking to the mail server: %w", err)
}

// isFinal reports whether the server refused this recipient or message for good. A refusal
// of the sender is not final: once the operator has mended it, the waiting mail should go.
func isFinal(failure *gomail.SendError) bool {
	code, status := failure.ErrorCode(), failure.EnhancedStatusCode()
	if code < 500 || code == replyBadGreeting || code == replySignInFirst || status == statusCongested {
		return false
	}
	switch failure.Reason {
	case gomail.ErrSMTPRcptTo:
		// Servers put off refusing a sender, or refusing to relay, until they have heard the recipient.
		return !strings.HasPrefix(status, "5.7.") && status != "5.1.7" && status != "5.1.8"
	case gomail.ErrSMTPData, gomail.ErrSMTPDataClose:
		return true
	}
	return false
}
