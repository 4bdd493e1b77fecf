package importer_test

import "testing"

func TestMarksAroundAPricesHeadingAreNoPartOfItsClass(t *testing.T) {
	for heading, class := range map[string]string{
		"*Price regular": "regular", "Price regular*": "regular", "PRICE: VIP-box :": "VIP-box", "price_front_stalls": "front_stalls", "Ｐｒｉｃｅ – box": "box",
	} {
		changes := mustRead(t, file("a.csv", heading+","+header+"5,Pune,Regal,1,Sholay,2031-01-23 17:30,204"))
		if got := changes.Screenings[0].WrittenPrices; len(got) != 1 || got[class] != "5" {
			t.Errorf("%s gives %v", heading, got)
		}
	}
}
