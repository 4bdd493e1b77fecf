package api

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/fault"
	"github.com/usher-cinema/usher/internal/admin/keys"
	"github.com/usher-cinema/usher/internal/cinema/returns"
	"github.com/usher-cinema/usher/internal/text/names"
	"github.com/usher-cinema/usher/internal/text/sheet"
)

const (
	termsPath    = filmsPath + "/{id}/terms"
	returnsPath  = "/v1/cinemas/{id}/returns"
	returnPath   = returnsPath + "/{return}"
	schedulePath = "/v1/cinemas/{id}/return-schedule"
)

func (s server) distributorRoutes() []route {
	spreadsheet, _, _ := strings.Cut(sheet.XLSX.MediaType(), ";")
	return group("Distributors",
		handle(route{
			Method: "GET", Path: termsPath, ID: "getFilmTerms", Summary: "Get a movie's rental terms, or the films of a bill",
			Right: keys.Manage, ChainWide: true,
		}, onID(s.getTerms)),

		handle(route{
			Method: "PUT", Path: termsPath, ID: "putFilmTerms", Summary: "Replace a movie's terms", Right: keys.Manage, ChainWide: true,
			Description: "They hold for past shows too, so give a later run an entry of its own.",
		}, onID(s.putTerms)),

		handle(route{
			Method: "GET", Path: "/v1/distributors", ID: "listDistributors", Summary: "List the distributors that have a movie or an address",
			Right: keys.Manage, ChainWide: true,
		}, func(c *call, _ none) (catalog.Page[catalog.Distributor], error) {
			return onePage(s.Programme.Distributors(c.Context()))
		}),

		handle(route{
			Method: "GET", Path: "/v1/distributors/{name}", ID: "getDistributor", Summary: "Get a distributor's addresses",
			Right: keys.Manage, ChainWide: true,
		}, func(c *call, _ none) (catalog.Distributor, error) {
			return s.Programme.Distributor(c.Context(), c.PathValue("name"))
		}),

		handle(route{
			Method: "PUT", Path: "/v1/distributors/{name}", ID: "putDistributor", Summary: "Replace a distributor's addresses",
			Right: keys.Manage, ChainWide: true,
		}, s.putDistributor),

		handle(route{
			Method: "GET", Path: schedulePath, ID: "getReturnSchedule", Summary: "Get when returns are mailed", Right: keys.Manage,
		}, onID(withoutBody(s.Returns.Schedule))),

		handle(route{
			Method: "PUT", Path: schedulePath, ID: "putReturnSchedule", Summary: "Switch returns by email on or off",
			Description: "They begin with the present week or day. Switching off calls off the mails that are waiting.", Right: keys.Manage,
		}, onID(func(c *call, id catalog.ID, in catalog.ReturnSchedule) (catalog.ReturnSchedule, error) {
			if err := s.Returns.SetFrequency(c.Context(), c.caller, id, in.Frequency); err != nil {
				return in, err
			}
			return s.Returns.Schedule(c.Context(), c.caller, id)
		})),

		handle(route{
			Method: "GET", Path: "/v1/cinemas/{id}/next-returns", ID: "previewReturns", Summary: "Preview the next returns", Right: keys.Manage,
		}, onID(withoutBody(s.Returns.Preview))),

		handle(route{
			Method: "GET", Path: returnsPath, ID: "listReturns", Summary: "List the returns that were made, the latest first",
			Right: keys.Manage, Query: []parameter{cursorParameter},
		}, onID(func(c *call, id catalog.ID, _ none) (catalog.Page[catalog.Return], error) {
			return s.Returns.List(c.Context(), c.caller, id, c.query("cursor"))
		})),

		handle(route{Method: "GET", Path: returnPath, ID: "getReturn", Summary: "Get a return as it was made", Right: keys.Manage}, s.getReturn),

		handleRaw[none, document](route{
			Method: "GET", Path: returnPath + "/return.xlsx", ID: "getReturnXLSX", Summary: "Get a return's spreadsheet",
			Right: keys.Manage, Media: spreadsheet,
		}, func(c *call) error {
			statement, err := s.getReturn(c, none{})
			if err == nil {
				sheet.XLSX.Attach(c.w.Header(), statement.Filename())
				_ = statement.Export(c.w, sheet.XLSX) // a client that has gone needs no answer
			}
			return err
		}),

		handle(route{
			Method: "POST", Path: returnPath + "/send", ID: "sendReturn", Summary: "Mail a return again", Right: keys.Manage,
			Description: "It goes as it was made, to the addresses that the distributor has now.", Status: http.StatusAccepted,
		}, func(c *call, _ none) (catalog.Return, error) {
			cinema, id, err := c.returnID()
			if err != nil {
				return catalog.Return{}, err
			}
			return s.Returns.Send(c.Context(), c.caller, cinema, id)
		}),
	)
}

func (s server) getTerms(c *call, id catalog.ID, _ none) (catalog.Terms, error) {
	release, err := s.Programme.Release(c.Context(), id)
	return *release.Terms, err
}

func (s server) putTerms(c *call, id catalog.ID, terms catalog.Terms) (catalog.Terms, error) {
	_, err := s.Programme.EditMovie(c.Context(), id, func(stored *catalog.Release) error {
		stored.Terms = &terms
		return nil
	})
	if err != nil {
		return terms, err
	}
	return s.getTerms(c, id, none{})
}

func (s server) putDistributor(c *call, d catalog.Distributor) (catalog.Distributor, error) {
	name := c.PathValue("name")
	d.Name = cmp.Or(d.Name, name)
	if names.Key(d.Name) != names.Key(name) {
		return d, fault.New(fault.Invalid, "the name in the body is not the one in the path")
	}
	if _, err := s.Programme.Apply(c.Context(), catalog.Changes{Distributors: []catalog.Distributor{d}}, false); err != nil {
		return d, err
	}
	return s.Programme.Distributor(c.Context(), name)
}

func (c *call) returnID() (cinema, id catalog.ID, err error) {
	cinema, err = c.id()
	if err == nil {
		id, err = catalog.ParseID(c.PathValue("return"))
	}
	return cinema, id, err
}

func (s server) getReturn(c *call, _ none) (returns.Statement, error) {
	cinema, id, err := c.returnID()
	if err != nil {
		return returns.Statement{}, err
	}
	return s.Returns.Get(c.Context(), c.caller, cinema, id)
}
