package osmem

import (
	"bytes"
	"errors"
	"math"
	"os"
	"testing"
	"unsafe"
)

func TestTotal(t *testing.T) {
	if n := Total(); n < 64<<20 || n > math.MaxInt {
		t.Errorf("Total() = %d", n)
	}
}

func TestMapAlignsAndDecommitKeepsNeighbours(t *testing.T) {
	if !CanMap {
		t.Skip("no mapping on this system")
	}
	page := os.Getpagesize()
	for _, align := range []uintptr{1, 4096, 1 << 16, 1 << 25} {
		r, err := Map(uintptr(2*page+1), align)
		if err != nil {
			t.Fatal(err)
		}
		if uintptr(r.Start)%align != 0 || r.Size != uintptr(3*page) {
			t.Fatalf("Map(align %d) = %+v", align, r)
		}
		r.KeepPagesSmall()
		memory := unsafe.Slice((*byte)(r.Start), r.Size)
		for i := range memory {
			memory[i]++
		}
		middle, size := unsafe.Add(r.Start, page), uintptr(page)
		if err := errors.Join(Decommit(middle, size), Commit(middle, size)); err != nil {
			t.Fatal(err)
		}
		ones := bytes.Repeat([]byte{1}, page)
		if !bytes.Equal(memory[:page], ones) || !bytes.Equal(memory[2*page:], ones) {
			t.Error("Decommit changed its neighbours, or Map did not zero them")
		}
		if memory[page] != 0 {
			t.Error("Decommit kept the page")
		}
		r.Unmap()
	}
}
