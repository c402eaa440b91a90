//go:build !purego && !race

package percpu

import _ "unsafe" // for go:linkname

// Pin holds the goroutine on its P and returns that P's index. The runtime has
// promised to keep this symbol and its twin (go.dev/issue/67401).
//
//go:linkname Pin runtime.procPin
func Pin() int

//go:linkname procUnpin runtime.procUnpin
func procUnpin()

// Unpin gives up the index that Pin returned.
func Unpin(int) { procUnpin() }
