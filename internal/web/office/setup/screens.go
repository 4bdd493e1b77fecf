package setup

import (
	"fmt"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/programme"
	"github.com/usher-cinema/usher/internal/web/office"
)

var screensPage = newPage("screens")

type screenRow struct {
	programme.ScreenSetup
	OldPlanShows int
}

func (p pages) screens(c *office.Call) error {
	rooms, err := p.Programme.ScreenSetups(c.Context(), c.Cinema.ID)
	if err != nil {
		return err
	}
	var rows []screenRow
	for _, room := range rooms {
		onOldPlan, err := p.Programme.OldPlanShows(c.Context(), c.Cinema, room)
		if err != nil {
			return err
		}
		rows = append(rows, screenRow{room, len(onOldPlan)})
	}
	onSale, err := p.Programme.Search(c.Context(), catalog.Query{CinemaID: c.Cinema.ID, Limit: 1})
	if err != nil {
		return err
	}
	return c.Page(screensPage, struct {
		tabBar
		Screens []screenRow
		Idle    bool
	}{barOf(c, "Screens"), rows, len(onSale.Items) == 0})
}

// room is the screen that the address names, if it is the cinema's.
func (p pages) room(c *office.Call) (programme.ScreenSetup, *catalog.Plan, error) {
	id, err := catalog.ParseID(c.PathValue("screen"))
	if err != nil {
		return programme.ScreenSetup{}, nil, err
	}
	return p.Programme.ScreenSetup(c.Context(), c.Cinema.ID, id)
}

func (p pages) askToRemoveScreen(c *office.Call) error {
	room, _, err := p.room(c)
	if err != nil {
		return err
	}
	return c.Page(confirmPage, confirmation{
		Question: fmt.Sprintf("Remove screen %s?", room.Name), Button: "Remove the screen", Back: screenPath(c, room.ID),
		Effect: fmt.Sprintf("Its plan of %d seats goes with it. A screen can be removed only if it has no shows, so no buyer is affected.", room.Capacity),
	})
}

func (p pages) removeScreen(c *office.Call) error {
	room, _, err := p.room(c)
	if err == nil {
		err = p.Programme.RemoveScreen(c.Context(), c.Cinema.ID, room.ID)
	}
	if err != nil {
		return err
	}
	return c.Done(setupPath(c.Cinema.ID)+"/screens", "Screen %s is removed.", room.Name)
}

func screenPath(c *office.Call, screen catalog.ID) string {
	return setupPath(c.Cinema.ID) + "/screens/" + screen.String()
}
