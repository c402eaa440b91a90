package refcount

import "fmt"

// A State is a stage of the life cycle in the package comment.
type State uint8

// The states, after Dead in the order that an object passes through them.
const (
	Dead State = iota
	Live
	Deiniting
	Deinited
	Freed
)

// String returns the state's name in lower case.
func (s State) String() string {
	if s > Freed {
		return fmt.Sprintf("State(%d)", uint8(s))
	}
	return [...]string{"dead", "live", "deiniting", "deinited", "freed"}[s]
}

// A Snapshot is an object's counts at one moment. It is a plain value, which refers
// to nothing. The zero value is that of a dead object.
type Snapshot struct {
	State State
	// Bits holds the strong and unowned counts. It is zero once the object is freed.
	Bits Bits
	// Weak is what swift_weakRetainCount gives: the weak references, and one for
	// all the unowned references.
	Weak int64
	// HasSideTable is false while the counts are inline.
	HasSideTable bool
}

// Snapshot returns the counts. Like [SideTable.Snapshot], it never says Deinited.
func (c *Inline) Snapshot() Snapshot {
	b := c.word.settled()
	if b.isForwarded() {
		return c.SideTable().Snapshot()
	}
	return snapshot(b, false, int64(min(b.Unowned(), 1)))
}

func snapshot(b Bits, side bool, weak int64) Snapshot {
	switch {
	case !b.IsDeiniting():
		return Snapshot{Live, b, weak, side}
	case b.Unowned() > 0:
		return Snapshot{Deiniting, b, weak, side}
	case weak > 0:
		return Snapshot{Freed, 0, weak, side}
	}
	return Snapshot{}
}

// String gives the state, the word with its fields, and any side table's count.
func (s Snapshot) String() string {
	text := s.State.String()
	if s.Bits != 0 {
		text += " " + s.Bits.String()
	}
	if s.HasSideTable {
		text += fmt.Sprintf(" side table weak=%d", s.Weak)
	}
	return text
}
