package email

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"

	"github.com/usher-cinema/usher/internal/text/names"
)

const microsoftScope = "https://outlook.office365.com/.default"

// OAuth signs in by XOAUTH2, as the user in the server's URL, in place of a password.
type OAuth struct {
	// TokenURL gives out access tokens. For Microsoft 365 it is [MicrosoftTokenURL].
	TokenURL               string
	ClientID, ClientSecret string
	// RefreshToken is for a service such as Gmail, where a person has granted the access. Without one, the client acts for itself.
	RefreshToken string
	// Scope is what a client that acts for itself asks for. Default: that of Microsoft 365.
	Scope string
}

// MicrosoftTokenURL is the TokenURL of a Microsoft 365 tenant, which is named by its id or its domain.
func MicrosoftTokenURL(tenant string) string {
	return "https://login.microsoftonline.com/" + url.PathEscape(tenant) + "/oauth2/v2.0/token"
}

// tokens keeps an access token until it is about to expire. It is nil for a server with a password.
type tokens struct {
	OAuth
	current atomic.Pointer[oauth2.Token]
}

func newTokens(o OAuth, user string) (*tokens, error) {
	u, err := url.Parse(o.TokenURL)
	switch {
	case o == OAuth{}:
		return nil, nil
	case o.ClientID == "" || o.ClientSecret == "" || user == "":
		return nil, errors.New("signing in by OAuth needs the mailbox as the user, a client id and a client secret")
	case err != nil || u.Host == "" || u.Scheme != "https" && (u.Scheme != "http" || !names.IsLoopback(u.Hostname())):
		return nil, errors.New("the OAuth token URL must begin with https://")
	}
	return &tokens{OAuth: o}, nil
}

func (t *tokens) get(ctx context.Context) (string, error) {
	if token := t.current.Load(); token.Valid() {
		return token.AccessToken, nil
	}
	token, err := t.source(ctx).Token()
	if refusal, ok := errors.AsType[*oauth2.RetrieveError](err); ok { // whose words may repeat a secret
		return "", fmt.Errorf("no access token was given (%d %.40s): check the client's id and secret",
			refusal.Response.StatusCode, refusal.ErrorCode)
	}
	if err != nil {
		return "", fmt.Errorf("asking for an access token: %w", err)
	}
	t.current.Store(token)
	return token.AccessToken, nil
}

func (t *tokens) source(ctx context.Context) oauth2.TokenSource {
	if t.RefreshToken != "" {
		endpoint := oauth2.Endpoint{TokenURL: t.TokenURL, AuthStyle: oauth2.AuthStyleInParams}
		client := oauth2.Config{ClientID: t.ClientID, ClientSecret: t.ClientSecret, Endpoint: endpoint}
		return client.TokenSource(ctx, &oauth2.Token{RefreshToken: t.RefreshToken})
	}
	client := clientcredentials.Config{
		ClientID: t.ClientID, ClientSecret: t.ClientSecret, TokenURL: t.TokenURL,
		Scopes: strings.Fields(cmp.Or(t.Scope, microsoftScope)), AuthStyle: oauth2.AuthStyleInParams,
	}
	return client.TokenSource(ctx)
}

func (t *tokens) forget() {
	if t != nil {
		t.current.Store(nil)
	}
}
