package alloc

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"go.uber.org/atomic"
	"golang.org/x/sync/errgroup"

	"github.com/swiftrt/swiftrt/internal/testutil"
)

// A marked block has its own mark in every 16 bytes of each end, and once in
// every 4 KiB between, so that a block which overlaps it spoils one.
type marked struct {
	bytes []byte
	mask  int
	mark  byte
}

func (m marked) each(f func(*byte)) {
	for i := 0; i < len(m.bytes); i += 16 {
		if i >= 4096 && i+8192 < len(m.bytes) {
			i += 4096 - 16
		}
		f(&m.bytes[i])
	}
	if len(m.bytes) > 0 {
		f(&m.bytes[len(m.bytes)-1])
	}
}

func newMarked(r *rand.Rand) (marked, error) {
	size, mask := r.IntN(1<<r.IntN(15)), 1<<r.IntN(8)-1
	switch r.IntN(400) {
	case 0:
		size = r.IntN(1 << (20 + r.IntN(5)))
	case 1, 2, 3, 4:
		size = r.IntN(1 << (15 + r.IntN(6)))
	case 5, 6:
		mask = 1<<r.IntN(25) - 1
	case 7, 8, 9, 10:
		mask = DefaultAlignMask
	}
	p, err := SlowAlloc(size, mask)
	if err != nil {
		return marked{}, err
	}
	if uintptr(p)&uintptr(max(mask, 15)) != 0 {
		return marked{}, fmt.Errorf("SlowAlloc(%d, %#x) = %p", size, mask, p)
	}
	m := marked{unsafe.Slice((*byte)(p), size), mask, byte(r.Uint32())}
	m.each(func(b *byte) { *b = m.mark })
	return m, nil
}

func (m marked) free() (err error) {
	m.each(func(b *byte) {
		if *b != m.mark {
			err = fmt.Errorf("the block of %d bytes at %p was overwritten", len(m.bytes), m.bytes)
		}
	})
	SlowDealloc(unsafe.Pointer(unsafe.SliceData(m.bytes)), len(m.bytes), m.mask)
	return err
}

func TestBlocksAreAlignedAndNeverOverlap(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		wantNoLeak(t)
		swap := make(chan marked, 64)
		var group errgroup.Group
		for seed := range uint64(16) {
			group.Go(func() error { return churn(rand.New(rand.NewPCG(seed, 1)), swap) })
		}
		err := group.Wait()
		close(swap)
		for m := range swap {
			err = errors.Join(err, m.free())
		}
		if err != nil {
			t.Error(err)
		}
	})
}

// churn allocates and frees in waves, and swaps some blocks with its peers.
func churn(r *rand.Rand, swap chan marked) (err error) {
	var live []marked
	steps := testutil.Scale(12_000)
	for step := 0; err == nil && (step < steps || len(live) > 0); step++ {
		if growing := step/1000%2 == 0; step < steps && (len(live) == 0 || growing == (r.IntN(4) > 0)) {
			var m marked
			m, err = newMarked(r)
			live = append(live, m)
			continue
		}
		i := len(live) - 1
		if r.IntN(2) == 0 {
			i = r.IntN(len(live))
		}
		m := live[i]
		live = slices.Delete(live, i, i+1)
		select {
		case swap <- m:
		case other := <-swap:
			err = errors.Join(m.free(), other.free())
		}
	}
	return err
}

// With one class, a P is often taking a slot from the very block that another
// goroutine is freeing.
func TestBlocksOfOneSizeChangeHands(t *testing.T) {
	testutil.EachProcs(t, func(t *testing.T) {
		wantNoLeak(t)
		var shelf [4]atomic.Pointer[[2]int]
		var group errgroup.Group
		for id := range 8 {
			group.Go(func() error {
				for i := range testutil.Scale(200_000) {
					p, err := SlowAlloc(16, 15)
					if err != nil {
						return err
					}
					block := (*[2]int)(p)
					if *block = [2]int{id, i}; i%3 == 0 {
						block = shelf[i%len(shelf)].Swap(block)
					} else if SlowDealloc(mustAlloc(t, 16, 15), 16, 15); *block != [2]int{id, i} {
						return fmt.Errorf("%p has two owners", block)
					}
					SlowDealloc(unsafe.Pointer(block), 16, 15)
				}
				return nil
			})
		}
		if err := group.Wait(); err != nil {
			t.Error(err)
		}
		for i := range shelf {
			SlowDealloc(unsafe.Pointer(shelf[i].Load()), 16, 15)
		}
	})
}
