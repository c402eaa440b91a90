package alloc

import (
	"testing"
	"unsafe"

	"golang.org/x/sys/unix"
)

// The system does not take locked pages back, so they must not pass for fresh ones.
func TestRunThatTheSystemKeepsStaysDirty(t *testing.T) {
	needOffHeap(t)
	s, _, err := takeRun(int(max(pageSize, unitSize)/unitSize), max(pageSize, unitSize))
	if err != nil {
		t.Fatal(err)
	}
	cleanAll(t)
	page := unsafe.Slice((*byte)(pointer(s.start())), pageSize)
	err = unix.Mlock(page)
	defer unix.Munlock(page) //nolint:errcheck // it fails only where Mlock did
	if freeRun(s); err != nil || unix.Madvise(page, unix.MADV_DONTNEED) == nil {
		t.Skip("cannot lock memory:", err)
	}
	before := ReadStats()
	runs.Lock()
	err = cleanRun(s)
	runs.Unlock()
	if after := ReadStats(); err == nil || s.run != dirty || after != before {
		t.Errorf("error %v and state %d; %+v became %+v", err, s.run, before, after)
	}
}
