package integrations

import (
	"slices"

	"github.com/usher-cinema/usher/internal/admin/origins"
	"github.com/usher-cinema/usher/internal/web/office"
)

const webAppsPath = keysPath + "/web-apps"

var webAppsPage = newPage("webapps")

type webAppsView struct {
	Origins []string
	Typed   string
}

func (p pages) renderWebApps(c *office.Call, refusal error) error {
	listed, err := p.Origins.List(c.Context())
	if err != nil {
		return err
	}
	return c.Answer(refusal, webAppsPage, webAppsView{listed, c.PostFormValue("origin")})
}

func (p pages) addWebApp(c *office.Call) error {
	origin, err := origins.Parse(c.PostFormValue("origin"))
	if err == nil {
		err = p.Origins.Edit(c.Context(), func(stored []string) []string { return append(stored, origin) })
	}
	if err != nil {
		return p.renderWebApps(c, err)
	}
	return c.Done(webAppsPath, "%s can now book for its buyers", origin)
}

func (p pages) removeWebApp(c *office.Call) error {
	origin, err := origins.Parse(c.PostFormValue("origin"))
	if err != nil {
		return err
	}
	err = p.Origins.Edit(c.Context(), func(stored []string) []string {
		return slices.DeleteFunc(stored, func(listed string) bool { return listed == origin })
	})
	if err != nil {
		return err
	}
	return c.Done(webAppsPath, "%s can no longer book", origin)
}
