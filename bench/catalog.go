package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/usher-cinema/usher/bench/load"
)

const screens = 50

// cinemaTerms price each hold by class, and in the evening with a surcharge.
const cinemaTerms = `timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200", premium = "350", recliner = "600" }
surcharges = [{ from = "18:00", percent = 20 }, { days = ["sat", "sun"], percent = 10 }]
`

// Further terms. The shop sells only where there is a way to pay, and a hold that lapsed in a chain would burden the next trial.
const (
	payAtCounter = "payments = [\"counter\"]\n"
	longHolds    = "hold = \"1h\"\n"
)

// rowClasses has a plan's letter for each twentieth of a hall's rows.
const rowClasses = "rrrrrrrrrrrrppppppll"

// A testCinema has only empty evening shows.
type testCinema struct {
	// cinema tells apart those in one database.
	cinema string
	shows  int
	// hall is load.Standard by default.
	hall load.Hall
	// unreserved gives the screens the hall's capacity in place of its plan.
	unreserved bool
	// terms are more keys for the cinema, and offers more tables for its file.
	terms, offers string
}

func (s testCinema) name() string { return cmp.Or(s.cinema, "Regal") }

func (s testCinema) movie() string { return "The Long Queue at " + s.name() }

// write writes the files from which Usher imports the cinema.
func (s testCinema) write(folder string) (venueFile, programmeFile string, err error) {
	var venue bytes.Buffer
	venue.WriteString(s.offers)
	writeCinema(&venue, "Pune", s.name(), s.terms)
	hall := cmp.Or(s.hall, load.Standard)
	for screen := range screens {
		if s.unreserved {
			fmt.Fprintf(&venue, "\n[[cinema.screen]]\nname = \"%d\"\ncapacity = %d\n", screen+1, hall.Size())
		} else {
			writeScreen(&venue, screen+1, hall)
		}
	}
	programme := bytes.NewBufferString("city,cinema,screen,movie,start,minutes\n")
	firstDay := time.Now().AddDate(0, 0, 2) // ahead in every zone
	for show := range s.shows {
		day := firstDay.AddDate(0, 0, show/screens)
		fmt.Fprintf(programme, "Pune,%s,%d,%s,%s 19:00,120\n", s.name(), show%screens+1, s.movie(), day.Format(time.DateOnly))
	}
	return writeCatalog(folder, &venue, programme)
}

func writeCinema(venue *bytes.Buffer, city, name, terms string) {
	fmt.Fprintf(venue, "[[cinema]]\nname = %q\ncity = %q\n%s%s", name, city, cinemaTerms, terms)
}

func writeScreen(venue *bytes.Buffer, number int, hall load.Hall) {
	fmt.Fprintf(venue, "\n[[cinema.screen]]\nname = \"%d\"\nplan = \"\"\"\n", number)
	for row := range hall.Rows {
		half := strings.Repeat(string(rowClasses[row*len(rowClasses)/hall.Rows]), hall.SeatsPerRow/2)
		fmt.Fprintf(venue, "%s %s.%[2]s\n", load.RowName(row), half)
	}
	venue.WriteString("\"\"\"\n")
}

func writeCatalog(folder string, venue, programme *bytes.Buffer) (venueFile, programmeFile string, err error) {
	venueFile, programmeFile = filepath.Join(folder, "venue.toml"), filepath.Join(folder, "programme.csv")
	err = errors.Join(os.WriteFile(venueFile, venue.Bytes(), 0o644), os.WriteFile(programmeFile, programme.Bytes(), 0o644))
	return venueFile, programmeFile, err
}
