# ARGS goes to the command beneath, as in: make test ARGS='-run Expiry ./booking'

.PHONY: build quick test lint bench books fuzz soak pictures dist

build:
	go build -o usher ./cmd/usher

# Much of the time goes to linking, which is quicker with fewer collections.
quick:
	@GOGC=400 go test -short -vet=off $(or $(ARGS),./...)

test:
	@scripts/with-services scripts/test $(ARGS)

lint:
	@scripts/lint

bench:
	@USHER_TEST_NGINX=$${USHER_TEST_NGINX:-$$(scripts/provide nginx)} scripts/with-services go run ./bench $(ARGS)

books:
	@USHER_TEST_HLEDGER=$${USHER_TEST_HLEDGER:-$$(scripts/provide hledger)} && export USHER_TEST_HLEDGER && \
	for database in sqlite postgres; do \
		scripts/with-services go test ./internal/sell/payments -run BooksBalance/$$database -v -count=1 -timeout=30m -purchases=10000 $(ARGS) || exit; \
	done

FUZZTIME = 30s

fuzz:
	@scripts/fuzz $(FUZZTIME) $(ARGS)

soak:
	@USHER_TEST_INITDB=$$(scripts/provide initdb) USHER_TEST_REDIS_SERVER=$$(scripts/provide redis-server) && \
		export USHER_TEST_INITDB USHER_TEST_REDIS_SERVER && \
		go test ./test/soak -run PromisesHold -v -count=1 -parallel=2 -timeout=90m -faults=1000 -operations=1000000 -recovery=15s $(ARGS)

pictures:
	@USHER_TEST_CHROMIUM=$$(scripts/provide chromium) go run ./test/pictures

TARGETS = linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64 windows/arm64

dist:
	@scripts/dist $(TARGETS)
