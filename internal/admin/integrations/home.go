package integrations

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/usher-cinema/usher/internal/store"
	"github.com/usher-cinema/usher/internal/text/names"
)

const (
	addressesSetting = "services/home"
	storageSetting   = "services/storage"
	// onHost joins a loopback URL to the name of the machine, without which it is everybody's address.
	onHost = "#"
)

var homeSettings = []string{addressesSetting, storageSetting, store.RestoredSetting}

// deployment is where a server runs.
type deployment struct {
	// address is its public URL, if it has one.
	address string
	// storage tells the database from its copies.
	storage string
}

func currentDeployment(ctx context.Context, st *store.Store, publicURL string) (deployment, error) {
	storage, err := st.DB().Identity(ctx)
	if err != nil || publicURL == "" || names.IsPublicURL(publicURL) {
		return deployment{publicURL, storage}, err
	}
	host, err := os.Hostname()
	return deployment{publicURL + onHost + host, storage}, err
}

func isPublic(address string) bool { return !strings.Contains(address, onHost) }

// home is the deployment at which a database is the real one, as its settings have it.
type home struct {
	// addresses ends with the database's own. Any before that are those of other servers on the same storage.
	addresses []string
	storage   string
	restored  bool
}

func homeOf(settings map[string]string) home {
	return home{strings.Fields(settings[addressesSetting]), settings[storageSetting], settings[store.RestoredSetting] != ""}
}

// allows reports whether a server may use the outside services.
func (h home) allows(p deployment) bool {
	if len(h.addresses) > 0 && sameAddress(p.address)(h.addresses[len(h.addresses)-1]) {
		return true // also after a move or a recovery
	}
	// A database that has had no public address takes any, and a program without an address may work beside any server.
	return h.isOriginal(p) && (!h.isPublic() || p.address == "" || h.knows(p))
}

func (h home) isOriginal(p deployment) bool {
	neverServed := h.storage == "" && len(h.addresses) == 0
	return !h.restored && (h.storage == p.storage || neverServed)
}

func (h home) isPublic() bool { return slices.ContainsFunc(h.addresses, isPublic) }

func (h home) knows(p deployment) bool {
	return slices.ContainsFunc(h.addresses, sameAddress(p.address))
}

// sameAddress ignores the letter case, and a port that is the default.
func sameAddress(a string) func(string) bool {
	plain := func(address string) string { return strings.TrimSuffix(strings.TrimSuffix(address, ":443"), ":80") }
	return func(b string) bool { return strings.EqualFold(plain(a), plain(b)) }
}

// moveTo stores a deployment as the home.
func (h home) moveTo(ctx context.Context, st *store.Store, p deployment) error {
	addresses := []string{p.address}
	if h.isOriginal(p) && h.isPublic() && p.address != "" {
		addresses = append(slices.DeleteFunc(h.addresses, sameAddress(p.address)), p.address)
	}
	settings := map[string]string{addressesSetting: strings.Join(addresses, " "), storageSetting: p.storage}
	if h.restored {
		settings[store.RestoredSetting] = ""
	}
	return st.PutSettings(ctx, settings)
}

// record stores a deployment that the home allows, unless that is stored already.
func (h home) record(ctx context.Context, st *store.Store, p deployment) error {
	if h.isOriginal(p) && h.storage != "" && (p.address == "" || h.knows(p)) {
		return nil
	}
	return h.moveTo(ctx, st, p)
}

// Confirm records that a database is the real one, and that its address is a public URL.
// Given none, it takes the address of the first server to see that.
func Confirm(ctx context.Context, st *store.Store, publicURL string) error {
	here, err := currentDeployment(ctx, st, publicURL)
	if err != nil {
		return err
	}
	settings, err := st.Settings(ctx, homeSettings...)
	if err != nil {
		return err
	}
	return homeOf(settings).moveTo(ctx, st, here)
}

// Start loads the services for a server at a public URL. Away from the database's
// home they all stay paused, so that a copy refunds nobody and writes to nobody.
func (s *Service) Start(ctx context.Context, publicURL string) (err error) {
	s.publicURL = publicURL
	s.here, err = currentDeployment(ctx, s.store, publicURL)
	if err != nil {
		return err
	}
	return s.Refresh(ctx)
}

// Resume is Confirm for this server's address, if its services are paused.
func (s *Service) Resume(ctx context.Context) error {
	if !s.InUse().Paused {
		return nil
	}
	if err := Confirm(ctx, s.store, s.publicURL); err != nil {
		return err
	}
	return s.Refresh(ctx)
}
