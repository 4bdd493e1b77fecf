package email

import (
	"cmp"
	"crypto/x509"
	"errors"
	"net/url"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/usher-cinema/usher/internal/text/names"
)

const (
	timeout = 25 * time.Second
	// defaultConnections is as many as Microsoft 365 allows a mailbox.
	defaultConnections = 3
	maxConnections     = 100
)

type security int

const (
	startTLS security = iota
	implicitTLS
	plain
)

// server is an SMTP server and the way in to it.
type server struct {
	host           string
	port           int
	security       security
	user, password string
	rootCAs        *x509.CertPool
	// greeting is the name that Usher gives for itself.
	greeting string
	tokens   *tokens
}

// errBadURL does not repeat the URL, which holds the password.
var errBadURL = errors.New("the SMTP URL must look like smtp://user:password@host:587, smtps://user:password@host:465 " +
	"or smtp://host:25?tls=off, with any of / ? # % in the password percent-encoded")

func parseServer(address string) (server, error) {
	u, err := url.Parse(address)
	if err != nil || u.Hostname() == "" || strings.Trim(u.Path, "/") != "" || u.Fragment != "" {
		return server{}, errBadURL
	}
	s := server{host: u.Hostname(), user: u.User.Username()}
	s.password, _ = u.User.Password()

	var defaultPort string
	switch query := u.RawQuery; {
	case u.Scheme == "smtps" && query == "":
		s.security, defaultPort = implicitTLS, "465"
	case u.Scheme == "smtp" && (query == "tls=off" || query == "" && names.IsLoopback(s.host)):
		s.security, defaultPort = plain, "25"
	case u.Scheme == "smtp" && (query == "tls=on" || query == ""):
		s.security, defaultPort = startTLS, "587"
	default:
		return server{}, errBadURL
	}
	s.port, err = strconv.Atoi(cmp.Or(u.Port(), defaultPort))
	if err != nil || s.port < 1 || s.port > 65535 {
		return server{}, errBadURL
	}
	return s, nil
}

// greeting is the machine's name if that is a full one. Servers refuse a bare name, such as a container's.
func greeting(hostname, sender string) string {
	domain := sender[strings.LastIndex(sender, "@")+1:]
	if strings.Contains(hostname, ".") || !isASCII(domain) {
		return cmp.Or(hostname, "localhost")
	}
	return domain
}

func isASCII(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII })
}
