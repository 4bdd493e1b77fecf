package importer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/usher-cinema/usher/catalog"
	"github.com/usher-cinema/usher/internal/cinema/importer"
)

func TestGiftCardsAreReadAsPeopleSaveThem(t *testing.T) {
	const both = "[0042=1250 AB-12=120000]"
	csv := func(text string) importer.File { return file("cards.csv", text) }
	for name, c := range map[string]struct {
		file importer.File
		want string
	}{
		"plain":                {csv("code,balance\n0042,12.50\nAB-12,1200\n"), both},
		"German":               {csv("\ufeffGutscheine\r\n\r\nGutscheincode;Restwert (€)\r\n0042;12,50 €\r\n;\r\nAB-12;1.200\r\nSumme;1.212,50\r\n"), both},
		"guarded as text":      {csv("Card No.\tValue\tBalance\n=\"0042\"\t50\t1.25E+01\nAB-12\t1500\t1200\n"), both},
		"with a status":        {csv("code,amount,status\nA,7.5E-01,Active\nB,2,Expired\n"), "[A=75 B=200 frozen]"},
		"a workbook":           {workbook(t, nil, []any{"Code", "Balance"}, []any{123456789012345, 9.2}, []any{"AB", 1.2}), "[123456789012345=920 AB=120]"},
		"a rounded number":     {workbook(t, nil, []any{"Code", "Balance"}, []any{6.001234567890123e15, 5}), "A2 was taken for a number"},
		"a rounded CSV number": {csv("code;balance\n6,00123E+15;5\n"), "cards.csv:2: the code was taken for a number"},
		"a bare comma":         {csv("code,balance\nA,12,50\n"), "more cells than the header"},
		"a face value":         {csv("code,value,spent\nA,50,20\n"), "may not be what is left"},
		"two balances":         {csv("code,balance,remaining\nA,50,20\n"), "several columns give the balance"},
		"another currency":     {csv("code,balance,currency\nA,5,EUR\nB,5,GBP\n"), "cards.csv:3: this card is not in EUR"},
		"dollars in a heading": {csv("code,balance (USD)\nA,5\n"), "are in USD"},
		"cents":                {csv("code,balance (cents)\nA,500\n"), "smallest unit"},
		"a debt":               {csv("code,balance\nA,-5\n"), "below zero"},
		"an unknown status":    {csv("code,balance,status\nA,5,maybe\n"), "status is unknown"},
		"no header":            {csv("A,5\n"), "no header row"},
	} {
		found, err := importer.ReadGiftCards(importer.Options{Cinema: &catalog.Cinema{Name: "Lux", Currency: "EUR", Locale: "de-DE"}}, c.file)
		var cards []string
		for _, card := range found.Cards {
			cards = append(cards, fmt.Sprint(card.Code, "=", card.Balance))
			if card.Frozen {
				cards = append(cards, "frozen")
			}
		}
		if got := fmt.Sprint(cards, err); !strings.Contains(got, c.want) {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
