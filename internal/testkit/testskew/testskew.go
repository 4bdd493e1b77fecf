//go:build linux && cgo

// Package testskew sets the wall clock of a program that imports it apart from the machine's.
//
// The file that TESTSKEW_FILE names holds the difference in seconds, as one native int64, and may change at any time.
// Go asks the kernel for the time without libc, so libfaketime cannot do this.
package testskew

/*
#include <stdint.h>
#include <time.h>

volatile int64_t *skew_seconds;

int skew_gettime(clockid_t clock, struct timespec *now) {
	int status = clock_gettime(clock, now);
	if (clock == CLOCK_REALTIME) now->tv_sec += *skew_seconds;
	return status;
}
*/
import "C"

import (
	"os"
	"syscall"
	"unsafe"
)

// gettime is the address of the C function that the runtime calls for the time.
//
//go:linkname gettime runtime.vdsoClockgettimeSym
var gettime uintptr

func init() {
	file, err := os.Open(os.Getenv("TESTSKEW_FILE"))
	if err != nil {
		panic(err)
	}
	defer file.Close()
	shared, err := syscall.Mmap(int(file.Fd()), 0, 8, syscall.PROT_READ, syscall.MAP_SHARED)
	if err != nil {
		panic(err)
	}
	C.skew_seconds = (*C.int64_t)(unsafe.Pointer(&shared[0]))
	gettime = uintptr(C.skew_gettime)
}
