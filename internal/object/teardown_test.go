package object_test

import (
	"fmt"
	"runtime/debug"
	"testing"

	"github.com/swiftrt/swiftrt/heapobject"
	"github.com/swiftrt/swiftrt/internal/object"
	"github.com/swiftrt/swiftrt/internal/race"
	"github.com/swiftrt/swiftrt/internal/testutil"
)

// A fork has no Deinit, and two links, so the teardown's stack grows with its depth.
type fork struct {
	Left, Right heapobject.Ref[fork]
	Note        heapobject.Ref[note]
}

type note struct{ tell func() }

func (n *note) Deinit() { n.tell() }

func TestOrderOfNestedFields(t *testing.T) {
	for _, depth := range []int{1, 2, 17, 100} {
		var log testutil.Log
		var want []string
		var top heapobject.Ref[fork]
		for i := range depth {
			name := fmt.Sprint(i)
			top = heapobject.New(fork{Left: top.Move(), Note: heapobject.New(note{func() { log.Add(name) }})})
			want = append(want, name)
		}
		top.Release()
		log.Want(t, want...)
	}
}

// spine returns a chain of n forks, of which the deepest holds a note.
func spine(n int, tell func()) heapobject.Ref[fork] {
	top := heapobject.New(fork{Note: heapobject.New(note{tell})})
	for range n - 1 {
		top = heapobject.New(fork{Left: top.Move()})
	}
	return top
}

func TestRecursionIsBounded(t *testing.T) {
	defer debug.SetMaxStack(debug.SetMaxStack(1 << 20))
	reached := false
	top := spine(50_000, func() { reached = true })
	if top.Release(); !reached {
		t.Error("the teardown did not reach the end")
	}
}

func TestDeadObjectsReturnToTheirOwnPools(t *testing.T) {
	type (
		small struct {
			_ heapobject.Recycled
			_ [1]int
		}
		large struct {
			_ heapobject.Recycled
			_ [9]int
		}
		pair struct {
			small heapobject.Ref[small]
			large heapobject.Ref[large]
		}
	)
	testutil.Steady(t)
	const n = 2000 // more than a P keeps
	var pairs [n]pair
	smalls, larges := map[*object.Header]bool{}, map[*object.Header]bool{}
	for i := range pairs {
		pairs[i] = pair{heapobject.New(small{}), heapobject.New(large{})}
		smalls[headerOf(pairs[i].small)], larges[headerOf(pairs[i].large)] = true, true
	}
	heapobject.Destroy(&pairs)

	reused := 0
	for h := range nextInstances[small](n) {
		if larges[h] {
			t.Fatal("a small object has a large one's memory")
		} else if smalls[h] {
			reused++
		}
	}
	// Without pinning, a goroutine may change caches and leave some behind.
	if !race.Enabled && reused < n/2 {
		t.Errorf("%d of %d objects were reused", reused, n)
	}
}

func TestIdleTeardownKeepsNothingLarge(t *testing.T) {
	testutil.Steady(t)
	for _, depth := range []int{100, 5000} {
		top := spine(depth, func() {})
		top.Release()
		if frames, bases := object.IdleStack(); frames > object.MaxIdle || bases > 0 {
			t.Errorf("after a depth of %d, it has %d frames, of which %d point at something", depth, frames, bases)
		}
	}
}
