package importer

import "github.com/usher-cinema/usher/catalog"

func channelTerms(t *table, cinema *catalog.Cinema) catalog.ChannelTerms {
	terms := catalog.ChannelTerms{
		Name: t.text("name"), Screens: t.texts("screens"), Movies: t.texts("movies"), Days: t.days("days"),
		Format: t.text("format"), Tag: t.text("tag"), Closed: t.flag("closed"),
		Quota: int(t.count("quota")), KeptSeats: t.texts("kept_seats"), KeptPlaces: int(t.count("kept_places")), Release: t.duration("release"),
	}
	if t.has("fee") {
		terms.Fee = new(t.money("fee", cinema))
	}
	return terms
}
