# ARGS goes to the command beneath, as in: make test ARGS='-run Expiry ./booking'

.PHONY: build test lint bench

build:
	go build -o usher ./cmd/usher

test:
	@scripts/with-services scripts/test $(ARGS)

lint:
	@scripts/lint

bench:
	@scripts/with-services go run ./bench $(ARGS)
