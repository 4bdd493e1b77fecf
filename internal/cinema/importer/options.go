package importer

import (
	"cmp"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/text/i18n"
)

// Options supply what a file cannot say about itself.
type Options struct {
	// Encoding is that of a CSV file that is not UTF-8 and has no byte-order mark, such as "windows-1252". Default: UTF-8.
	Encoding string
	// DateOrder is "dmy", "mdy" or "ymd". Without it, a date that its file leaves open to two readings is an error.
	DateOrder string
	// ChangedTimes says what a new time without an id is. Default: [catalog.AskAboutTimes].
	ChangedTimes catalog.ChangedTimes
	// OnConflict says what becomes of a value that has changed both in a file and by an edit. Default: [catalog.RefuseConflicts].
	OnConflict catalog.OnConflict
	// Cinema, if given, stands in for a programme's columns city and cinema where it has none.
	Cinema *catalog.Cinema
	// Names default to those of the command's flags.
	Names Names

	// ordersOfFile is the [inferDateOrders] of the file that is being read.
	ordersOfFile func() map[string][]string
}

// Names are what the options are called where they are set, so that a message can send its reader there.
type Names struct {
	Encoding, DateOrder string
	// Replace and Add are the two answers to a changed time.
	Replace, Add string
	// Keep and Overwrite are the two answers to a conflict.
	Keep, Overwrite string
	// Chosen is set if their values are picked from lists, and so need no spelling out.
	Chosen bool
}

func (n Names) encoding() string { return cmp.Or(n.Encoding, "--encoding") }

func (n Names) dateOrder() string { return cmp.Or(n.DateOrder, "--date-order") }

func (n Names) encodingRemedy() i18n.Text {
	if n.Chosen {
		return i18n.Message("choose its encoding under %s", n.encoding())
	}
	return i18n.Message("name its encoding, as in %s windows-1252", n.encoding())
}

func (n Names) dateOrderRemedy() i18n.Text {
	if n.Chosen {
		return i18n.Message("choose the order of day and month under %s", n.dateOrder())
	}
	return i18n.Message("give the order of day and month with %s dmy, mdy or ymd", n.dateOrder())
}

// withRemedies says in each question about a changed time or a conflict how to answer it.
func (n Names) withRemedies(problems catalog.Problems) catalog.Problems {
	for i, problem := range problems {
		switch problem.Field {
		case catalog.ConflictField:
			problems[i] = catalog.NewProblem(problem.Source, problem.Field, "%s; use %s for what is stored, or %s for the file", i18n.Of(problem),
				cmp.Or(n.Keep, "--on-conflict keep"), cmp.Or(n.Overwrite, "--on-conflict overwrite"))
		case catalog.ChangedTimeField:
			problems[i] = catalog.NewProblem(problem.Source, problem.Field, "%s; use %s to move that show, or %s to have both", i18n.Of(problem),
				cmp.Or(n.Replace, "--replace"), cmp.Or(n.Add, "--add"))
		}
	}
	return problems
}

// chosenOrder names the order of dates that was given.
func (o Options) chosenOrder() i18n.Text {
	if o.Names.Chosen {
		return i18n.Message("the order chosen under %s", o.Names.dateOrder())
	}
	return i18n.Raw(o.Names.dateOrder() + " " + o.DateOrder)
}

// defaultCells are the cells of the columns that a programme may leave out.
func (o Options) defaultCells() map[string]string {
	if o.Cinema == nil {
		return nil
	}
	return map[string]string{"city": o.Cinema.City, "cinema": o.Cinema.Name}
}
