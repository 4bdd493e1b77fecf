package display

import (
	"fmt"
	"math"
	"time"
)

// Wait writes how long somebody has to wait, such as "3 minutes". It rounds up, so that waiting so long is enough.
func Wait(d time.Duration) string {
	switch {
	case d > 48*time.Hour:
		return fmt.Sprintf("%.0f days", math.Ceil(d.Hours()/24))
	case d > 2*time.Hour:
		return fmt.Sprintf("%.0f hours", math.Ceil(d.Hours()))
	case d > time.Minute:
		return fmt.Sprintf("%.0f minutes", math.Ceil(d.Minutes()))
	case d > 5*time.Second:
		return "a minute"
	}
	return "a moment"
}
