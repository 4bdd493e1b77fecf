package setup_test

import (
	"testing"

	"github.com/usher-cinema/usher/internal/app"
	"github.com/usher-cinema/usher/internal/testkit"
	"github.com/usher-cinema/usher/internal/testkit/testdb"
)

func TestASurchargeUntilMidnightEndsThere(t *testing.T) {
	t.Parallel()
	regal := openRegal(t, testdb.SQLite(t), `surcharges = [{ from = "18:00", until = "00:00", percent = 20 }]`, app.Config{})
	regal.tab("/prices").Press("Save").Says("Nothing was changed")
	testkit.Equal(t, "its end", regal.cinema().Surcharges[0].Until.Hours(), 24.0)
	regal.tab("/prices").Press("Save", "surcharges.1.until", "").Says("Saved")
	testkit.Equal(t, "no end", regal.cinema().Surcharges[0].Until.Hours(), 0.0)
}
