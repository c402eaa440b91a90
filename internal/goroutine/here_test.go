//go:build (amd64 || arm64) && !purego

package goroutine

import "testing"

func TestFindIDOffset(t *testing.T) {
	if !idOffsetKnown || word(Here().descriptor, idOffset) != traceID() {
		t.Error("the id's offset was not found on this Go release")
	}
	for name, id := range map[string]func() int64{
		"in no word":    func() int64 { return -traceID() },
		"in many words": func() int64 { return 0 },
	} {
		if offset, ok := findIDOffset(id); ok || offset != 0 {
			t.Errorf("an id that is %s was found at %d", name, offset)
		}
	}
}

func TestLocalFallsBack(t *testing.T) {
	defer func(offset uintptr, ok bool) { idOffset, idOffsetKnown = offset, ok }(idOffset, idOffsetKnown)
	idOffset, idOffsetKnown = 0, false
	checkLocal(t)
	if Self().IsCalling() {
		t.Error("IsCalling is sure without the id's offset")
	}
}

func TestFindNeedsNoGet(t *testing.T) {
	var local Local[int64]
	if v := local.Get(Here(), newID); local.Find(Here()) != v {
		t.Error("Find misses the only value")
	}
}
