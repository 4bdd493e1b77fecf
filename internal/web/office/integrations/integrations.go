// Package integrations is the owner's pages about the outside world: going live, the brand, API keys, webhooks and failed deliveries.
package integrations

import (
	"embed"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/web"
	"github.com/usher-cinema/usher/internal/web/office"
)

const (
	livePath       = "/office/going-live"
	textsPath      = livePath + "/text-messages"
	brandPath      = "/office/brand"
	keysPath       = "/office/connections"
	webhooksPath   = keysPath + "/webhooks"
	deliveriesPath = keysPath + "/deliveries"
)

//go:embed pages
var templates embed.FS

var newPage = office.Pages(templates)

type pages struct{ *app.App }

// Routes lists the pages, all of which are an owner's.
func Routes(a *app.App) []office.Route {
	p := pages{a}
	return office.ForRole(staff.Owner, []office.Route{
		{Pattern: "GET " + livePath, Menu: "Going live", Handle: office.Fresh(p.renderLive)},
		{
			Pattern: "POST " + livePath + "/accounts/{account}", Action: "Set or try a payment account",
			AsksPassword: true, Handle: p.onLivePage(p.account),
		},
		{Pattern: "POST " + livePath + "/mail", Action: "Set or try the mail server", AsksPassword: true, Handle: p.onLivePage(p.mail)},
		{Pattern: "POST " + livePath + "/resume", Action: "Resume the services after a restore", Handle: p.onLivePage(p.resume)},
		{Pattern: "POST " + livePath + "/texts", Action: "Change the terms, privacy and contact text", Handle: p.onLivePage(p.texts)},
		{Pattern: "GET " + textsPath, Handle: office.Fresh(p.renderTexts)},
		{Pattern: "POST " + textsPath, Action: "Set or try text messages", AsksPassword: true, Handle: p.setTexts},

		{Pattern: "GET " + brandPath, Menu: "Brand", Handle: office.View(brandPage, p.brandView)},
		{Pattern: "POST " + brandPath, Action: "Change the brand", Handle: web.Load(p.brandView, p.setBrand)},

		{Pattern: "GET " + keysPath, Menu: "Connections", Handle: p.keys},
		{Pattern: "POST " + keysPath + "/keys", Action: "Create an API key", AsksPassword: true, Handle: p.createKey},
		{Pattern: "POST " + keysPath + "/keys/narrow", Action: "Review an API key’s rights", Handle: p.narrowKey},
		{Pattern: "POST " + keysPath + "/keys/revoke", Action: "Revoke an API key", Handle: p.revokeKey},
		{Pattern: "GET " + webhooksPath, Handle: office.Fresh(p.renderWebhooks)},
		{Pattern: "POST " + webhooksPath, Action: "Add a webhook", AsksPassword: true, Handle: p.addWebhook},
		{Pattern: "POST " + webhooksPath + "/remove", Action: "Remove a webhook", Handle: p.removeWebhook},
		{Pattern: "POST " + webhooksPath + "/show-secrets", Unlogged: true, AsksPassword: true, Handle: showWebhookSecrets},
		{Pattern: "POST " + webhooksPath + "/secret", Action: "Replace a webhook's secret", AsksPassword: true, Handle: p.rotateWebhookSecret},
		{Pattern: "POST " + webhooksPath + "/enable", Action: "Switch a webhook on again", Handle: p.enableWebhook},
		{Pattern: "GET " + webAppsPath, Handle: office.Fresh(p.renderWebApps)},
		{Pattern: "POST " + webAppsPath, Action: "Add a web app", Handle: p.addWebApp},
		{Pattern: "POST " + webAppsPath + "/remove", Action: "Remove a web app", Handle: p.removeWebApp},
		{Pattern: "GET " + deliveriesPath, Handle: p.deliveries},
		{Pattern: "POST " + deliveriesPath, Action: "Retry a delivery", Handle: p.retry},
	})
}
