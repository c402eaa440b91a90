package exclusivity

import (
	"cmp"
	"slices"
	"weak"

	"github.com/swiftrt/swiftrt/internal/goroutine"
	"github.com/swiftrt/swiftrt/internal/inline"
)

// An AccessSet holds open accesses, as Swift's AccessSet does for a thread.
//
// [Current] returns the calling goroutine's. The zero value is an empty set that
// belongs to no goroutine and that only [BeginIn] and [BeginAt] add to, for a task
// that moves between goroutines, say. A set is not safe for concurrent use, and must
// not be copied after first use.
type AccessSet struct {
	_ noCopy

	// stack[:depth] holds the open accesses, oldest first, among entries that have
	// closed since. The rest are spare. Ending an access only closes its entry, and
	// the next access takes the top entry again if it can.
	stack []*entry
	depth int
	top   *entry // stack[depth-1], or nil

	older *index // what the stack had no room for, or nil
	// lastIndex is older, or the empty index that it last was. The next deep
	// recursion uses that memory again, unless the collector has taken it.
	lastIndex weak.Pointer[index]

	owner goroutine.Owner // zero, unless this is a goroutine's set
}

// noCopy makes go vet report copies.
type noCopy struct{}

func (*noCopy) Lock()   {}
func (*noCopy) Unlock() {}

// maxStack bounds the accesses that are searched one by one.
const maxStack = 16

// indexed is set in the serial of an entry that is in an index, so that ending its
// access takes the slow path.
const indexed = 1 << 63

// An entry holds one access after another.
type entry struct {
	use            // its variable is nil when the entry is closed
	serial uint64  // how many accesses have left this entry
	words  wordSet // the variable's
	below  wordSet // covers every older open access, so that most new ones need no search

	set   *AccessSet // these two never change, so any goroutine may read them
	owner goroutine.Owner

	site     goroutine.Site // zero if BeginAt began the access
	position Position       // what BeginAt was given; stale unless site is zero

	older, newer *entry // in an index
}

func (e *entry) isOpen() bool { return e.variable != nil }

func (e *entry) close() { e.variable, e.serial = nil, e.serial+1 }

// covered covers e's access and every older one.
func (e *entry) covered() wordSet {
	if e.isOpen() {
		return e.below | e.words
	}
	return e.below
}

// open begins an access to the variable that the pointer v points at. The caller
// fills in the entry's site.
func (s *AccessSet) open(v any, size uintptr, span wordSet, kind Kind) (a Access) {
	inlinePart(func() {
		start := address(v)
		e, words := s.top, span.at(start)
		if e == nil || e.isOpen() || e.below&words != 0 || start == 0 {
			e = s.push(v, size, words, kind)
		}
		e.variable, e.size, e.words, e.kind = v, size, words, kind
		a = Access{e, e.serial}
	})
	return a
}

// push checks a new access, and returns a closed top entry for it.
func (s *AccessSet) push(v any, size uintptr, words wordSet, kind Kind) *entry {
	depth := s.openDepth()
	below := s.coveredAt(depth)
	if below&words != 0 || depth >= len(s.stack) || address(v) == 0 {
		return s.pushSlow(v, size, words, kind)
	}
	return s.setTop(depth, below)
}

func (s *AccessSet) pushSlow(v any, size uintptr, words wordSet, kind Kind) *entry {
	s.search(v, size, words, kind, nil)
	return s.pushChecked()
}

// pushChecked is push for an access that search has passed.
func (s *AccessSet) pushChecked() *entry {
	depth := s.openDepth()
	if depth == len(s.stack) {
		depth = s.makeRoom()
	}
	return s.setTop(depth, s.coveredAt(depth))
}

// openAt is open for an access whose position is given.
func (s *AccessSet) openAt(v any, size uintptr, span wordSet, kind Kind, at *Position) Access {
	if at == nil {
		at = &Position{}
	}
	words := span.at(address(v))
	s.search(v, size, words, kind, at)
	e := s.pushChecked()
	e.variable, e.size, e.words, e.kind = v, size, words, kind
	e.site, e.position = goroutine.Site{}, *at
	return Access{e, e.serial}
}

// check is open for an access that is not tracked.
func (s *AccessSet) check(v any, size uintptr, span wordSet, kind Kind) {
	inlinePart(func() {
		start := address(v)
		if words := span.at(start); start == 0 || s.top != nil && s.top.covered()&words != 0 {
			s.checkSlow(v, size, words, kind)
		}
	})
}

func (s *AccessSet) checkSlow(v any, size uintptr, words wordSet, kind Kind) {
	s.search(v, size, words, kind, nil)
	if depth := s.openDepth(); depth < s.depth {
		s.setTop(depth, s.coveredAt(depth)) // forget the words of closed entries, for the next check's sake
	}
}

// openDepth is the depth without the closed entries at the top.
func (s *AccessSet) openDepth() int {
	depth := s.depth
	for depth > 0 && !s.stack[depth-1].isOpen() {
		depth--
	}
	return depth
}

// coveredAt covers the accesses that are older than stack[i].
func (s *AccessSet) coveredAt(i int) wordSet {
	switch {
	case i > 0:
		return s.stack[i-1].covered()
	case s.older != nil:
		return s.older.words
	}
	return 0
}

func (s *AccessSet) setTop(i int, below wordSet) *entry {
	e := s.stack[i]
	e.below, s.top, s.depth = below, e, i+1
	return e
}

// makeRoom moves the closed entries of a full stack to its end, and returns how
// many stay open. If that is over half, it grows the stack or empties it.
func (s *AccessSet) makeRoom() (depth int) {
	for i, e := range s.stack {
		if e.isOpen() {
			s.stack[i], s.stack[depth] = s.stack[depth], e
			e.below = s.coveredAt(depth)
			depth++
		}
	}
	switch n := len(s.stack); {
	case 2*depth < n:
	case n < maxStack:
		s.stack = s.appendEntries(s.stack, max(n, 1))
	default:
		s.moveToIndex(s.stack[:depth])
		return 0
	}
	return depth
}

// appendEntries appends n new, closed entries to list.
func (s *AccessSet) appendEntries(list []*entry, n int) []*entry {
	entries := make([]entry, n)
	list = slices.Grow(list, n)
	for i := range entries {
		entries[i].set, entries[i].owner = s, cmp.Or(s.owner, goroutine.Nobody)
		list = append(list, &entries[i])
	}
	return list
}

// moveToIndex replaces the open entries in a part of the stack with closed ones.
func (s *AccessSet) moveToIndex(open []*entry) {
	if s.older == nil {
		s.older = s.lastIndex.Value()
	}
	if s.older == nil {
		s.older = new(index)
		s.lastIndex = weak.Make(s.older)
	}
	x := s.older
	if len(x.spare) < len(open) {
		x.spare = s.appendEntries(x.spare, maxStack)
	}
	for _, e := range open {
		x.add(e)
	}
	keep := len(x.spare) - len(open)
	copy(open, x.spare[keep:])
	x.spare = x.spare[:keep]
}

// search panics if an access to the variable that v points at may not begin. The
// message cites at for that access, or the calling line if at is nil.
func (s *AccessSet) search(v any, size uintptr, words wordSet, kind Kind, at *Position) {
	if address(v) == 0 {
		panic(nilVariable(v))
	}
	for i := s.depth - 1; i >= 0; i-- {
		if e := s.stack[i]; e.isOpen() && e.clashes(address(v), size, kind) && e.conflicts(v, size, kind) {
			panic(conflict(e, v, kind, at))
		}
	}
	if s.older != nil && s.older.words&words != 0 {
		if e := s.older.conflict(v, size, kind); e != nil {
			panic(conflict(e, v, kind, at))
		}
	}
}

// End is [Access.End] for a caller that has the set at hand, and so does not ask
// which goroutine is calling. It panics with [ErrWrongSet] if a is another set's.
func (s *AccessSet) End(a Access) {
	inline.Body(func() {
		if e := a.entry; e != nil && e.set == s && e.serial == a.serial {
			e.close()
		} else {
			s.endSlow(a)
		}
	})
}

func (s *AccessSet) endSlow(a Access) {
	switch e := a.entry; {
	case e == nil:
		panic(neverBegun())
	case e.set != s:
		panic(wrongSet())
	case e.serial == a.serial:
		e.close()
	case e.serial == a.serial|indexed:
		s.older.remove(e)
		if s.older.newest == nil {
			s.older = nil
		}
	default:
		panic(alreadyEnded())
	}
}
