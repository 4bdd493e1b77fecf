package schedule_test

import "testing"

func TestTypedTimesMeanWhatAListingWould(t *testing.T) {
	f := one(t, "")
	add := func(day, times string) []string {
		return []string{"film", "Persona", "minutes", "60", "day", day, "times", times}
	}
	form := f.get("/programme/add")
	form.Press("Add shows", add("2031-01-24", "2:45, 5:30, 8:15 pm")...).Says("added 3 shows")
	form.Press("Add shows", add("2031-01-25", "12:30 2:45")...).Says("added 2 shows")
	form.Press("Add shows", add("2031-01-26", "18h, 20:15 Uhr; 24:00 and 25:30")...).Says("added 4 shows")
	form.Press("Add shows", add("2031-01-27", "8:15")...).Says(`"8:15" could be 08:15 or 20:15`)
	f.wantStarts("01-24 14:45+01", "01-24 17:30+01", "01-24 20:15+01", "01-25 12:30+01", "01-25 14:45+01",
		"01-26 18:00+01", "01-26 20:15+01", "01-27 00:00+01", "01-27 01:30+01")
}

func TestWeekdaysWithoutALastDayAndAPastTimeAreRefused(t *testing.T) {
	f := one(t, "")
	form := f.get("/programme/add")
	form.Press("Add shows", "film", "Persona", "minutes", "60", "day", "2031-01-24", "times", "18:00", "days", "fri", "days", "sun").
		Says("Give the last day")
	form.Press("Add shows", "film", "Persona", "minutes", "60", "day", "2031-01-20", "times", "06:00").Says("has passed")
	f.wantStarts()
}

func TestAnImportAsksWhetherANewTimeReplacesAShow(t *testing.T) {
	f := one(t, "")
	f.schedule("1,Persona,2031-01-24 18:00,80")
	asked := f.upload("a.csv", header+"1,Persona,2031-01-24 20:00,80").says("a.csv:2", "may be a new time for", "Replace", "!--")
	asked.press("changed_times", "replace").says("Shows 0 1 0").press().says("1 show changed")
	f.wantStarts("01-24 20:00+01")
	f.upload("a.csv", header+"1,Persona,2031-01-24 22:00,80").press("changed_times", "add").says("Shows 1 0 0").press()
	f.wantStarts("01-24 20:00+01", "01-24 22:00+01")
}
