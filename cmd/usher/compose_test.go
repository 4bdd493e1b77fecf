package main

import (
	"os"
	"regexp"
	"strings"
	"testing"
)

func TestTheComposeFileTellsIPv6BuyersApart(t *testing.T) {
	file, err := os.ReadFile("../../deploy/compose.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(file), "enable_ipv6: true") {
		t.Error("on a network without IPv6, Docker relays all IPv6 buyers from one address")
	}
	nginx := regexp.MustCompile(`(?s)\n  nginx:.*?ipv4_address: ([\d.]+), ipv6_address: "(.+?)"`).FindSubmatch(file)
	if nginx == nil || !strings.Contains(string(file), "USHER_TRUSTED_PROXY: "+string(nginx[1])+","+string(nginx[2])+"\n") {
		t.Error("the servers must trust nginx at both of its addresses")
	}
}
