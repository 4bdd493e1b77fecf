package integrations_test

import (
	"testing"

	"github.com/usher-cinema/usher/internal/admin/staff"
	"github.com/usher-cinema/usher/internal/testkit/testsite"
)

func TestAnOwnerListsWebAppsFromTwoTabs(t *testing.T) {
	s := testsite.Setup{}.One(t)
	empty := s.Browser(s.Hire(staff.Owner)).Get(s.URL + "/office/connections").Follow("Web apps")
	refused := empty.Press("Add the web app", "origin", "https://a.example.com/book").Says("give only")
	refused.Press("Add the web app").Says("give only").Press("Add the web app", "origin", "A.example.com/").Says("https://a.example.com can now book")
	empty.Press("Add the web app", "origin", "b.example.com").Says("a.example.com").Press("Remove").Says("https://a.example.com can no longer book")
	allows := func(origin string) bool { return s.Origins.Allows(t.Context(), origin) }
	s.Equal("who may book", [2]bool{allows("https://a.example.com"), allows("https://b.example.com")}, [2]bool{false, true})
}
