package email

import (
	"errors"
	"fmt"
	"net/textproto"
	"regexp"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/notify"
)

const (
	replyBadCredentials = 535
	// passwordsDisabled is the status with which Microsoft 365 refuses a way of signing in.
	passwordsDisabled = "5.7.139"
)

// The enhanced statuses (RFC 3463 and 7505) that leave no doubt about who is at fault.
var (
	// badRecipient is no such mailbox or domain, a malformed address, a mailbox that has moved or is disabled, or a domain that takes no mail.
	badRecipient = []string{"5.1.1", "5.1.2", "5.1.3", "5.1.6", "5.1.10", "5.2.1"}
	// badMessage is a message that is too long for the mailbox or the server, or whose content cannot be carried.
	badMessage = []string{"5.2.3", "5.3.4", "5.6.0", "5.6.1", "5.6.3", "5.6.5"}
)

// enhancedStatus begins the text of a reply.
var enhancedStatus = regexp.MustCompile(`^[45]\.\d{1,3}\.\d{1,3}\b`)

// step is a part of the conversation with a server.
type step string

const (
	signingIn       step = "connecting and signing in"
	givingSender    step = "naming the sender"
	givingRecipient step = "naming the recipient"
	givingMessage   step = "sending the message"
)

type stepError struct {
	step  step
	cause error
}

func (e *stepError) Error() string { return fmt.Sprintf("%s: %v", e.step, e.cause) }

// redact makes an error fit for the log. It keeps a reply's codes
// and drops its words, in which servers repeat addresses and credentials.
func redact(err error) error {
	failed, ok := errors.AsType[*stepError](err)
	if !ok {
		return fmt.Errorf("talking to the mail server: %w", err)
	}
	reply, answered := errors.AsType[*textproto.Error](failed.cause)
	switch {
	case !answered && failed.step == signingIn:
		return fmt.Errorf("talking to the mail server: %w", failed.cause)
	case !answered:
		return fmt.Errorf("the connection to the mail server failed when %s", failed.step)
	}
	status := enhancedStatus.FindString(reply.Msg)
	answer := strings.TrimSpace(fmt.Sprint("the mail server answered ", reply.Code, " ", status))
	switch {
	case status == passwordsDisabled:
		return fmt.Errorf("%s: this mailbox may not sign in that way, so allow it SMTP and use OAuth", answer)
	case reply.Code == replyBadCredentials:
		return fmt.Errorf("%s: check the user name and password, or the OAuth client's permission", answer)
	case reply.Code >= 500 && isFinal(failed.step, status):
		return fmt.Errorf("%w: %s when %s", notify.ErrUndeliverable, answer, failed.step)
	}
	return fmt.Errorf("%s when %s", answer, failed.step)
}

// isFinal reports whether the server clearly blames this recipient or message. Servers also refuse the sender, relaying
// and a spent quota with a 5xx, at any stage, and once the operator has mended those the waiting mail should go.
func isFinal(at step, status string) bool {
	return at == givingRecipient && slices.Contains(badRecipient, status) || at == givingMessage && slices.Contains(badMessage, status)
}
