package staff

import "strings"

// userAgentMarks lists names by what a User-Agent has for them. The first match counts, since each also claims to be those below it.
var userAgentMarks = [][]struct{ mark, name string }{
	{
		{"Edg", "Edge"}, {"OPR/", "Opera"}, {"SamsungBrowser/", "Samsung Internet"}, {"Firefox/", "Firefox"}, {"FxiOS/", "Firefox"},
		{"Chrome/", "Chrome"}, {"CriOS/", "Chrome"}, {"Safari/", "Safari"},
	},
	{
		{"iPhone", "iPhone"}, {"iPad", "iPad"}, {"Android", "Android"}, {"Windows", "Windows"}, {"CrOS", "ChromeOS"},
		{"Macintosh", "Mac"}, {"Linux", "Linux"},
	},
}

// browserName gives a name such as "Firefox · Windows". It has only our own words, so whoever signs in cannot choose them.
func browserName(userAgent string) string {
	var found []string
	for _, marks := range userAgentMarks {
		for _, m := range marks {
			if strings.Contains(userAgent, m.mark) {
				found = append(found, m.name)
				break
			}
		}
	}
	return strings.Join(found, " · ")
}
