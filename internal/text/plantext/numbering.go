package plantext

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/usher-cinema/usher/internal/text/i18n"
)

// The orders of a row's numbers, as seen when facing the screen.
const (
	Left  = "left"
	Right = "right"
	// OddEven counts outwards from the middle, with the odd numbers on the left. EvenOdd has them on the right.
	OddEven = "odd-even"
	EvenOdd = "even-odd"
)

// The numbers that a row uses.
const (
	All  = "all"
	Odd  = "odd"
	Even = "even"
)

const maxFirst = 9999

// Numbering says how seats are numbered. What a row leaves empty is as in its plan, and then [Left], [All] and 1.
type Numbering struct {
	Order, Parity string
	First         int
}

// ParseNumbering reads words such as "right odd from 101".
func ParseNumbering(words []string) (n Numbering, err error) {
	for i := 0; i < len(words); i++ {
		twice := false
		switch word := strings.ToLower(strings.TrimSuffix(words[i], ",")); word {
		case Left, Right, OddEven, EvenOdd:
			twice, n.Order = n.Order != "", word
		case All, Odd, Even:
			twice, n.Parity = n.Parity != "", word
		case "from":
			i++
			twice = n.First != 0
			n.First, err = parseFirst(words[i:])
		default:
			err = i18n.Errorf("%.20q is none of left, right, odd, even, all, odd-even, even-odd and from", word)
		}
		if err != nil {
			return n, err
		}
		if twice {
			return n, i18n.Errorf("%.20q contradicts what comes before it", words[i])
		}
	}
	if n.fromMiddle() && (n.Parity == Odd || n.Parity == Even) {
		return n, i18n.Errorf("numbering from the middle uses both odd and even numbers")
	}
	return n, nil
}

func parseFirst(words []string) (int, error) {
	if len(words) > 0 {
		first, err := strconv.Atoi(strings.TrimSuffix(words[0], ","))
		if err == nil && first >= 1 && first <= maxFirst {
			return first, nil
		}
	}
	return 0, i18n.Errorf(`the first number, as in "from 101", must be from 1 to %d`, maxFirst)
}

func (n Numbering) String() string {
	words := n.Order + " " + n.Parity
	if n.First != 0 {
		words += " from " + strconv.Itoa(n.First)
	}
	return strings.Join(strings.Fields(words), " ")
}

// Or fills in what n leaves empty.
func (n Numbering) Or(other Numbering) Numbering {
	return Numbering{cmp.Or(n.Order, other.Order), cmp.Or(n.Parity, other.Parity), cmp.Or(n.First, other.First)}
}

func (n Numbering) fromMiddle() bool { return n.Order == OddEven || n.Order == EvenOdd }

// Numbers has the number of each of a row's cells, and zero for a [Gap].
func (n Numbering) Numbers(cells []Cell) []int {
	var places []int
	for i, cell := range cells {
		if cell.Letter != Gap {
			places = append(places, i)
		}
	}
	numbers := make([]int, len(cells))
	count := func(places []int, parity string) {
		number, step := max(n.First, 1), 1
		if parity == Odd || parity == Even {
			step = 2
			if (number%2 == 1) != (parity == Odd) {
				number++
			}
		}
		for k, i := range places {
			numbers[i] = number + k*step
		}
	}
	switch n.Order {
	case OddEven, EvenOdd:
		left, right, _ := strings.Cut(n.Order, "-")
		half := middle(places, left == Odd)
		slices.Reverse(places[:half])
		count(places[:half], left)
		count(places[half:], right)
	case Right:
		slices.Reverse(places)
		fallthrough
	default:
		count(places, n.Parity)
	}
	return numbers
}

// middle is how many places are on the left: those before the central aisle, if there is one, or else half.
// A seat in the very middle is the first odd one.
func middle(places []int, oddOnLeft bool) int {
	var aisles []int
	for k := 1; k < len(places); k++ {
		if places[k] != places[k-1]+1 {
			aisles = append(aisles, k)
		}
	}
	switch {
	case len(aisles)%2 == 1:
		return aisles[len(aisles)/2]
	case oddOnLeft:
		return (len(places) + 1) / 2
	}
	return len(places) / 2
}

// Apart returns no more than a row must say to be numbered as n, in a plan with another numbering.
func (n Numbering) Apart(plan Numbering) Numbering {
	usual := Numbering{Left, All, 1}
	n, plan = n.Or(usual), plan.Or(usual)
	return Numbering{unless(n.Order, plan.Order), unless(n.Parity, plan.Parity), unless(n.First, plan.First)}
}

func unless[T comparable](value, same T) (zero T) {
	if value == same {
		return zero
	}
	return value
}
