package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/usher-cinema/usher/bench/load"
)

const (
	screens = 50
	movie   = "The Long Queue"
)

// Every show is in the evening, so each hold is priced by class and with a surcharge.
const cinema = `[[cinema]]
name = "Regal"
city = "Pune"
timezone = "Asia/Kolkata"
currency = "INR"
prices = { regular = "200", premium = "350", recliner = "600" }
surcharges = [{ from = "18:00", percent = 20 }, { days = ["sat", "sun"], percent = 10 }]
`

// rowClasses has a plan's letter for each row of the hall.
const rowClasses = "rrrrrrrrrrrrppppppll"

// writeCatalog writes the files from which Usher imports so many shows. Terms are more keys for the cinema.
func writeCatalog(folder string, shows int, terms string) (venueFile, programmeFile string, err error) {
	venue := bytes.NewBufferString(cinema + terms)
	for screen := range screens {
		fmt.Fprintf(venue, "\n[[cinema.screen]]\nname = \"%d\"\nplan = \"\"\"\n", screen+1)
		for row := range load.Rows {
			half := strings.Repeat(rowClasses[row:row+1], load.SeatsPerRow/2)
			fmt.Fprintf(venue, "%c %s.%[2]s\n", 'A'+row, half)
		}
		venue.WriteString("\"\"\"\n")
	}

	programme := bytes.NewBufferString("city,cinema,screen,movie,start,minutes\n")
	firstDay := time.Now().AddDate(0, 0, 2) // ahead in every zone
	for show := range shows {
		day := firstDay.AddDate(0, 0, show/screens)
		fmt.Fprintf(programme, "Pune,Regal,%d,%s,%s 19:00,120\n", show%screens+1, movie, day.Format(time.DateOnly))
	}

	venueFile, programmeFile = filepath.Join(folder, "venue.toml"), filepath.Join(folder, "programme.csv")
	err = errors.Join(os.WriteFile(venueFile, venue.Bytes(), 0o644), os.WriteFile(programmeFile, programme.Bytes(), 0o644))
	return venueFile, programmeFile, err
}
